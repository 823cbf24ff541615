/* SPDX-License-Identifier: MIT */
#include "core/snapshot/read_log.h"

#include <sched.h>
#include <string.h>

#include "core/record/device.h"
#include "core/record/wall.h"
#include "core/snapshot/durations.h"
#include "core/snapshot/overlap.h"
#include "core/state/observer.h"

enum {
	ATTEMPTS = 256,
	ATTEMPTS_PER_YIELD = 64,
};

/* Half of a 95% interval, in standard deviations. */
#define Z_95 1.96

struct profi_view profi_view_now(void)
{
	return (struct profi_view){&profi_registry, profi_now(),
				   profi_clock_ns_per_tick(&profi_registry.clock), NULL,
				   PROFI_WALL_OF_ROW};
}

uint64_t profi_view_ns(const struct profi_view *view, uint64_t ticks)
{
	return view->registry->clock.is_hardware
		       ? profi_ticks_to_ns((double)ticks, view->ns_per_tick)
		       : ticks;
}

#define METRIC_OF(metric, ...) PROFI_##metric,

static void set_value(union profi_value *values, enum profi_metric_id id, uint64_t amount,
		      const struct profi_view *view)
{
	if (profi_metrics[id].unit == PROFI_UNIT_REAL)
		values[id].real = (double)(int64_t)amount;
	else
		values[id].count = profi_metrics[id].unit == PROFI_UNIT_NS
					   ? profi_view_ns(view, amount)
					   : amount;
}

static void counts_to_values(const uint64_t *counts, const struct profi_view *view,
			     union profi_value *values)
{
	static const enum profi_metric_id metrics[] = {PROFI_COUNTED_METRICS(METRIC_OF)};

	for (unsigned id = 0; id < PROFI_COUNT_KINDS; id++)
		set_value(values, metrics[id], counts[id], view);
}

static void node_figures_to_values(const struct profi_node_figures *figures,
				   const struct profi_view *view, union profi_value *values)
{
	static const enum profi_metric_id metrics[] = {PROFI_NODE_METRICS(METRIC_OF)};

	for (unsigned id = 0; id < PROFI_NODE_KINDS; id++)
		set_value(values, metrics[id], (uint64_t)figures->values[id], view);
}

static bool read_open(const struct profi_log *log, const struct profi_node *node, unsigned counter,
		      uint64_t *amount)
{
	PROFI_EACH_OBSERVER (observer, read_open)
		if (observer->read_open(log, node, counter, amount))
			return true;
	return false;
}

struct profi_counter_sum profi_counter_of(const struct profi_view *view,
					  const struct profi_log *log,
					  const struct profi_node *node, unsigned counter,
					  bool is_cut)
{
	const struct profi_counter_sum *sums = PROFI_LOAD(profi_extras(node)->counters);
	struct profi_counter_sum sum = {0};
	uint64_t amount;

	if (profi_log_is_void(view, log))
		return sum;
	if (sums)
		sum = (struct profi_counter_sum){PROFI_LOAD(sums[counter].value),
						 PROFI_LOAD(sums[counter].calls)};
	if (is_cut && read_open(log, node, counter, &amount))
		sum = (struct profi_counter_sum){sum.value + amount, sum.calls + 1};
	return sum;
}

/* Those of an open call, if they come from a counter. */
static double open_flops(const struct profi_log *log, const struct profi_node *node)
{
	uint32_t counter = profi_registry.flops_counter;
	uint64_t amount;

	return counter && read_open(log, node, (unsigned)__builtin_ctz(counter), &amount)
		       ? (double)amount
		       : 0;
}

/* A node's figures at one moment. */
struct copy {
	struct profi_node node;
	struct profi_work work;
	double estimated_squares;
	struct profi_counts counts;
	struct profi_node_figures own;
	struct profi_estimate estimate;
	struct profi_sharing sharing; /* without walls if it has none */
};

static void copy_estimate(const struct profi_estimate *estimate, struct copy *copy)
{
	copy->estimate = (struct profi_estimate){0};
	if (!estimate)
		return;
	copy->estimate.gap = PROFI_LOAD(estimate->gap);
	copy->estimate.untimed_calls = PROFI_LOAD(estimate->untimed_calls);
	copy->estimate.hidden_ticks = PROFI_LOAD(estimate->hidden_ticks);
	copy->estimate.self_mean = PROFI_LOAD(estimate->self_mean);
	copy->estimate.variance = PROFI_LOAD(estimate->variance);
	copy->estimate.has_estimated_child = PROFI_LOAD(estimate->has_estimated_child);
}

static void copy_sharing(const struct profi_sharing *sharing, struct profi_sharing *copy)
{
	*copy = (struct profi_sharing){0};
	if (!sharing)
		return;
	for (enum profi_level_of_wall level = 0; level < PROFI_WALL_LEVELS; level++) {
		copy->walls[level] = sharing->walls[level];
		copy->overlaps[level].ticks = PROFI_LOAD(sharing->overlaps[level].ticks);
		copy->overlaps[level].doubt = PROFI_LOAD(sharing->overlaps[level].doubt);
	}
	copy->told_ticks = PROFI_LOAD(sharing->told_ticks);
	copy->since_ticks = PROFI_LOAD(sharing->since_ticks);
	copy->refused_ticks = PROFI_LOAD(sharing->refused_ticks);
	copy->may_overlap = PROFI_LOAD(sharing->may_overlap);
}

static void copy_work(const struct profi_work *work, struct profi_work *copy)
{
#define COPY(field) copy->field = PROFI_LOAD(work->field)
	COPY(flops.total);
	COPY(flops.calls);
	COPY(flops.first);
	COPY(flops.distances);
	COPY(flops.squares);
	COPY(bytes);
	COPY(zeroings_asked);
	COPY(zeroings_done);
	COPY(credit_zeroings);
	COPY(credit_flops);
#undef COPY
}

static void copy_fields(const struct profi_node *node, struct copy *copy)
{
	const struct profi_node_figures *own = PROFI_LOAD(profi_extras(node)->figures);
	const struct profi_counts *counts;

#define COPY(field) copy->node.field = PROFI_LOAD(node->field)
	COPY(head.sequence);
	COPY(head.start_ticks);
	COPY(head.child_ticks);
	COPY(head.total_ticks);
	COPY(head.self_ticks);
	COPY(head.min_ticks);
	COPY(head.max_ticks);
	COPY(head.squares[0]);
	COPY(head.squares[1]);
	COPY(head.near_first);
	COPY(head.latest);
	COPY(head.open_flops);
	COPY(head.open_bytes);
	COPY(head.skips);
	COPY(head.reentries);
	COPY(moved_ticks);
	COPY(is_partial);
	COPY(extras);
#undef COPY
	copy_work(profi_work(node), &copy->work);
	copy_sharing(PROFI_LOAD(profi_extras(node)->sharing), &copy->sharing);
	copy_estimate(PROFI_LOAD(profi_extras(node)->estimate), copy);
	for (int id = 0; id < PROFI_NODE_KINDS; id++)
		copy->own.values[id] = own ? PROFI_LOAD(own->values[id]) : 0;
	counts = PROFI_LOAD(profi_extras(node)->counts);
	for (int id = 0; id < PROFI_COUNT_KINDS; id++) {
		copy->counts.open[id] = counts ? PROFI_LOAD(counts->open[id]) : 0;
		copy->counts.total[id] = counts ? PROFI_LOAD(counts->total[id]) : 0;
	}
}

/* Copies the figures. False if the owner was never seen between two updates: it may have died. */
static bool copy_node(const struct profi_view *view, const struct profi_log *log,
		      const struct profi_node *node, struct copy *copy)
{
	if (profi_log_is_void(view, log)) {
		const struct profi_sharing *sharing = PROFI_LOAD(profi_extras(node)->sharing);

		*copy = (struct copy){0};
		if (sharing)
			memcpy(copy->sharing.walls, sharing->walls, sizeof sharing->walls);
		if (PROFI_LOAD(node->head.start_ticks))
			copy->node.head.start_ticks = view->registry->begin_ticks;
		return true;
	}
	for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
		copy_fields(node, copy);
		if (profi_extras(node)->is_torn)
			break;
		if (copy->node.head.sequence % 2 == 0 &&
		    copy->node.head.sequence == PROFI_LOAD(node->head.sequence))
			return true;
		if (attempt % ATTEMPTS_PER_YIELD == 0)
			sched_yield();
	}
	return false;
}

static double ticks_stddev(const struct copy *copy, double calls)
{
	const struct prof_impl_node *head = &copy->node.head;
	double squares = (double)head->squares[1] * 0x1p64 + (double)head->squares[0] +
			 copy->estimated_squares;
	double mean = (double)head->total_ticks / calls;
	double stddev = profi_sqrt(squares / calls - mean * mean);
	/* No set of calls spreads further than this, so equal calls give 0 whatever the rounding.
	 */
	double most = (double)profi_since(head->max_ticks, head->min_ticks) / 2;

	return stddev < most ? stddev : most;
}

/* The calls that logged nothing are a second group, whose every value is 0. */
static double flops_stddev(const struct profi_flops *sums, double all_calls)
{
	double calls = (double)sums->calls, share = calls / all_calls;
	double offset = prof_impl_real(sums->distances) / calls;
	double variance = prof_impl_real(sums->squares) / calls - offset * offset;
	double mean = prof_impl_real(sums->first) + offset;

	return profi_sqrt(share * variance + share * (1 - share) * mean * mean);
}

/*
 * The calls since the last burst are taken to be like the recent ones. The interval allows for
 * chance, and for a quarter of a pair's cost, by which the correction for the timer may be out.
 */
static void add_estimates(struct copy *copy, const struct profi_view *view, struct profi_row *row)
{
	const struct profi_estimate *estimate = &copy->estimate;
	uint64_t latest = profi_since(estimate->gap, copy->node.head.skips);
	uint64_t untimed = estimate->untimed_calls + latest;
	double mean = prof_impl_real(estimate->self_mean), pending = (double)latest;
	double doubt = (double)untimed * view->registry->pair_ticks / 4;
	double variance = prof_impl_real(estimate->variance);
	struct prof_impl_node *head = &copy->node.head;

	copy->estimated_squares = pending * mean * mean;
	if (untimed || estimate->has_estimated_child)
		row->flags |= PROF_INFO_ESTIMATED;
	if (!untimed)
		return;
	head->total_ticks += profi_whole(pending * mean);
	head->self_ticks += profi_whole(pending * mean);
	if (estimate->untimed_calls)
		variance *= (double)untimed / (double)estimate->untimed_calls;
	else
		variance = pending * mean * pending * mean;
	row->values[PROFI_UNTIMED_CALLS].count = untimed;
	row->values[PROFI_TIME_ERROR].real =
		profi_sqrt(Z_95 * Z_95 * variance + doubt * doubt) * view->ns_per_tick / 1e9;
}

static int fill_finished(const struct profi_node *node, const struct copy *figures,
			 const struct profi_view *view, struct profi_row *row)
{
	const struct profi_node *copy = &figures->node;
	const struct prof_impl_node *head = &copy->head;
	const struct profi_work *work = &figures->work;
	union profi_value *values = row->values;
	uint64_t calls = head->sequence / 2;

	values[PROFI_REENTRIES].count = head->reentries;
	values[PROFI_BYTES].count = work->bytes;
	counts_to_values(figures->counts.total, view, values);
	if (work->credit_zeroings == work->zeroings_asked)
		values[PROFI_FLOPS].real = prof_impl_real(work->credit_flops);
	if (!calls)
		return 0;
	values[PROFI_CALLS].count = calls;
	values[PROFI_TIME].count = profi_view_ns(view, head->total_ticks);
	values[PROFI_SELF].count = profi_view_ns(view, head->self_ticks);
	values[PROFI_MIN].count = profi_view_ns(view, head->min_ticks);
	values[PROFI_MAX].count = profi_view_ns(view, head->max_ticks);
	values[PROFI_STDDEV].real = ticks_stddev(figures, (double)calls) * view->ns_per_tick / 1e9;
	node_figures_to_values(&figures->own, view, values);
	if (work->flops.calls && work->zeroings_done == work->zeroings_asked) {
		values[PROFI_FLOPS].real += prof_impl_real(work->flops.total);
		values[PROFI_FLOPS_STDDEV].real = flops_stddev(&work->flops, (double)calls);
	}
	return profi_read_durations(node, copy, view->ns_per_tick, &row->durations_ns);
}

/* The MPI module charges a call's time as it ends, so that of an open one is added here. */
static uint64_t open_mpi_ticks(const struct profi_node *node, const struct profi_view *view)
{
	const struct profi_name *class_name = node->event->class_name;
	uint64_t start = PROFI_LOAD(node->head.start_ticks);

	if (!class_name || strcmp(class_name->text, "MPI") != 0 ||
	    strncmp(node->event->text, "MPI_", strlen("MPI_")) != 0 || !start ||
	    PROFI_LOAD(node->head.skips) || PROFI_LOAD(node->head.sequence) % 2)
		return 0;
	return profi_since(view->now_ticks, profi_max(start, view->registry->begin_ticks));
}

static int fill_open(const struct copy *figures, const struct profi_view *view,
		     struct profi_cut *cut, struct profi_row *row)
{
	const struct profi_node *copy = &figures->node;
	uint64_t covered = copy->head.child_ticks + cut->covered_ticks;
	/* A torn copy may have an untimed call's start without its skips. */
	bool is_untimed = copy->head.skips || copy->head.start_ticks < view->registry->begin_ticks;
	uint64_t end = is_untimed ? 0 : view->now_ticks;
	uint64_t ticks = profi_max(profi_since(end, copy->head.start_ticks), covered);
	union profi_value *values = row->values;

	if (copy->head.skips)
		row->flags |= PROF_INFO_ESTIMATED;
	cut->covered_ticks = profi_covered_ticks(copy, view->now_ticks);
	cut->flops += prof_impl_real(copy->head.open_flops);
	cut->bytes += copy->head.open_bytes;
	for (int id = 0; id < PROFI_COUNT_KINDS; id++)
		cut->counts[id] += figures->counts.open[id];
	counts_to_values(cut->counts, view, values);
	values[PROFI_CALLS].count = 1;
	values[PROFI_TIME].count = profi_view_ns(view, ticks);
	values[PROFI_MIN] = values[PROFI_MAX] = values[PROFI_TIME];
	values[PROFI_SELF].count = profi_view_ns(view, ticks - covered);
	cut->self_ns = values[PROFI_SELF].count;
	cut->calls = 1;
	values[PROFI_FLOPS].real = cut->flops;
	values[PROFI_BYTES].count = cut->bytes;
	return profi_histogram_add(&row->durations_ns, values[PROFI_TIME].count, 1);
}

/* The ticks are those of the open call, or 0 if that is not to count. */
static void add_overlap(const struct profi_log *log, const struct copy *copy,
			const struct profi_view *view, uint64_t open_ticks, struct profi_row *row,
			union profi_value *path)
{
	const struct profi_sharing *sharing = &copy->sharing;
	uint64_t start = profi_since(view->now_ticks, open_ticks);
	const struct profi_piece pieces[] = {
		profi_wall_untold(sharing, copy->node.head.total_ticks,
				  profi_min(start, profi_max(PROFI_LOAD(log->head.stop_ticks),
							     sharing->since_ticks))),
		{start, view->now_ticks, open_ticks}};
	union profi_value *targets[PROFI_WALL_LEVELS] = {[PROFI_WALL_OF_PATH] = path};

	row->flags |= (sharing->may_overlap ? PROFI_MAY_OVERLAP : 0) |
		      (view->registry->lacks_overlaps ? PROFI_LACKS_WALL : 0);
	targets[view->row_level] = row->values;
	for (enum profi_level_of_wall level = 0; level < PROFI_WALL_LEVELS; level++) {
		struct profi_overlap overlap;

		if (!targets[level] || !sharing->walls[level])
			continue;
		overlap = profi_overlap_of(view->walls, sharing, level, pieces);
		targets[level][PROFI_OVERLAP_TIME].count += profi_view_ns(view, overlap.ticks);
		/* It is modular, and may be below 0 for one node. */
		targets[level][PROFI_OVERLAP_DOUBT].count +=
			(int64_t)overlap.doubt < 0 ? -profi_view_ns(view, -overlap.doubt)
						   : profi_view_ns(view, overlap.doubt);
	}
}

/* Merges the part unless filling it failed, and frees it. */
static int add_part(struct profi_row *row, struct profi_row *part, int error)
{
	if (!error)
		return profi_row_absorb(row, part);
	profi_row_free(part);
	return error;
}

int profi_read_node(const struct profi_log *log, const struct profi_node *node,
		    const struct profi_view *view, struct profi_cut *cut, struct profi_row *row,
		    union profi_value *path)
{
	struct profi_row finished = {0}, open = {0};
	struct copy copy;
	uint64_t start;
	bool is_cut;
	int error;

	if (!copy_node(view, log, node, &copy))
		row->flags |= PROF_INFO_TORN;
	if (copy.node.head.start_ticks)
		row->flags |= PROF_INFO_OPEN;
	if (copy.node.is_partial)
		row->flags |= PROF_INFO_PARTIAL;
	if (!profi_log_is_void(view, log))
		profi_device_to_values(PROFI_LOAD(profi_extras(node)->device), row->values);
	add_estimates(&copy, view, &finished);
	copy.node.head.self_ticks =
		profi_since(copy.node.head.self_ticks, copy.estimate.hidden_ticks);
	error = add_part(row, &finished, fill_finished(node, &copy, view, &finished));
	/* A call that was being recorded may be in the figures already, and in those below. */
	start = copy.node.head.start_ticks;
	is_cut = cut && start && copy.node.head.sequence % 2 == 0;
	add_overlap(log, &copy, view,
		    is_cut && !copy.node.head.skips && start >= view->registry->begin_ticks
			    ? profi_since(view->now_ticks, start)
			    : 0,
		    row, path);
	if (cut)
		cut->calls = cut->self_ns = cut->mpi_ns = 0;
	if (error || !is_cut)
		return error;
	cut->counts[PROFI_COUNT_MPI_TIME] += open_mpi_ticks(node, view);
	cut->mpi_ns = profi_view_ns(view, open_mpi_ticks(node, view));
	error = fill_open(&copy, view, cut, &open);
	open.values[PROFI_FLOPS].real += open_flops(log, node);
	return add_part(row, &open, error);
}

/* For how long an open call has covered the stage's root. */
static uint64_t open_ticks(const struct profi_log *log, const struct profi_stage_log *stage,
			   const struct profi_view *view)
{
	const struct profi_node *node = profi_top(log);
	struct copy copy;

	if (PROFI_LOAD(log->head.stage) != &stage->head)
		return 0;
	for (uint32_t steps = 0; node->event && steps < PROFI_MAX_NODES; steps++) {
		const struct profi_node *below = profi_below(node);

		if (!below->event) {
			copy_node(view, log, node, &copy);
			return copy.node.head.start_ticks
				       ? profi_covered_ticks(&copy.node, view->now_ticks)
				       : 0;
		}
		node = below;
	}
	return 0;
}

static uint64_t open_mpi_ticks_in(const struct profi_log *log, const struct profi_stage_log *stage,
				  const struct profi_view *view)
{
	const struct profi_node *node = profi_top(log);
	uint64_t ticks = 0;

	for (uint32_t steps = 0; node->event && !ticks && steps < PROFI_MAX_DEPTH;
	     steps++, node = profi_below(node))
		if (node->stage == &stage->head)
			ticks = open_mpi_ticks(node, view);
	return ticks;
}

/* A thread that only followed another into the stage leaves it to that one to say when. */
static uint64_t first_ns(uint64_t ticks, const struct profi_view *view)
{
	return profi_view_ns(
		view, profi_since(ticks ? ticks : view->now_ticks, view->registry->begin_ticks));
}

bool profi_read_stage(const struct profi_log *log, const struct profi_stage_log *stage,
		      const struct profi_view *view, struct profi_row *total,
		      struct profi_row *outside)
{
	union profi_value *values = total->values;
	uint64_t covered, visit = 0;
	struct copy root;

	if (!copy_node(view, log, &stage->root, &root))
		total->flags |= PROF_INFO_TORN;
	covered = root.node.head.child_ticks + open_ticks(log, stage, view);
	if (root.node.head.start_ticks)
		visit = profi_since(view->now_ticks, root.node.head.start_ticks);
	total->kind = PROFI_ROW_STAGE;
	values[PROFI_TIME].count = profi_view_ns(view, root.node.head.total_ticks + visit);
	values[PROFI_SELF].count =
		profi_view_ns(view, root.node.head.self_ticks + profi_since(visit, covered));
	add_overlap(log, &root, view, visit, total, NULL);
	if (root.estimate.has_estimated_child)
		total->flags |= PROF_INFO_ESTIMATED;
	root.counts.total[PROFI_COUNT_MPI_TIME] += open_mpi_ticks_in(log, stage, view);
	counts_to_values(root.counts.total, view, values);
	outside->kind = PROFI_ROW_OUTSIDE;
	counts_to_values(root.counts.open, view, outside->values);
	outside->values[PROFI_FLOPS].real = prof_impl_real(root.node.head.open_flops);
	outside->values[PROFI_BYTES].count = root.node.head.open_bytes;
	if (!profi_log_is_void(view, log)) {
		covered += PROFI_LOAD(stage->covered_ticks);
		profi_device_to_values(PROFI_LOAD(stage->device), values);
		profi_device_to_values(PROFI_LOAD(profi_extras(&stage->root)->device),
				       outside->values);
		values[PROFI_CALLS].count = PROFI_LOAD(stage->pushes);
		values[PROFI_FLOPS].real = prof_impl_real(PROFI_LOAD(stage->head.flops));
		values[PROFI_BYTES].count = PROFI_LOAD(stage->head.bytes);
		values[PROFI_FIRST].count = first_ns(PROFI_LOAD(stage->first_ticks), view);
	} else {
		values[PROFI_FIRST].count = first_ns(root.node.head.start_ticks, view);
	}
	return root.node.head.start_ticks || root.node.head.total_ticks || covered ||
	       profi_row_has_work(total) || values[PROFI_CALLS].count;
}
