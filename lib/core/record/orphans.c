/* SPDX-License-Identifier: MIT */
/*
 * An orphan either overlaps its parent or has had its STOP skipped, and only what comes next tells
 * which. Until then it is timed as an overlap, and keeps what is needed to take that back: its
 * figures at its parent's end, and whose self time it has had since. The log's gate stays closed
 * meanwhile, so that what starts on an orphan gets a node of its own; see profi_parent().
 */
#include "core/record/orphans.h"

#include "core/log/changes.h"
#include "core/log/floats.h"
#include "core/record/budget.h"
#include "core/record/counts.h"
#include "core/record/end_call.h"
#include "core/state/problems.h"

struct work {
	double flops;
	uint64_t bytes;
};

/* What an orphan took from a call or a visit that has ended since. */
struct profi_debt {
	struct profi_debt *next;
	struct profi_node *creditor;
	uint64_t self_ticks;
	struct work outside; /* if the creditor is a stage's root */
};

struct profi_orphan {
	struct profi_orphan *next; /* further down the stack */
	struct profi_node *node;
	uint64_t group;
	struct figures {
		uint64_t ticks, self_ticks;
		struct work work;
		uint64_t counts[PROFI_COUNT_KINDS];
	} then;
	uint64_t settled_ticks; /* its self time, as far as that is in the above or in a debt */
	struct work unsettled;  /* logged since, while it was innermost */
	struct profi_debt *debts;
};

static struct profi_orphan *orphan_of(const struct profi_log *log, const struct profi_node *node)
{
	struct profi_orphan *orphan = log->orphans;

	while (orphan->node != node)
		orphan = orphan->next;
	return orphan;
}

static struct profi_node *fallback_of(const struct profi_orphan *orphan)
{
	while (orphan->next && orphan->next->node == profi_below(orphan->node) &&
	       orphan->next->group == orphan->group)
		orphan = orphan->next;
	return profi_below(orphan->node);
}

struct profi_node *profi_orphan_fallback(const struct profi_log *log, const struct profi_node *node)
{
	return fallback_of(orphan_of(log, node));
}

uint64_t profi_orphan_group(const struct profi_log *log, const struct profi_node *node)
{
	return orphan_of(log, node)->group;
}

/* NULL for the innermost. */
static struct profi_node *frame_above(const struct profi_log *log, const struct profi_node *node)
{
	struct profi_node *above = NULL;

	for (struct profi_node *at = profi_top(log); at != node; at = profi_below(at))
		above = at;
	return above;
}

static uint64_t self_ticks_of(const struct profi_node *node, const struct profi_node *above,
			      uint64_t now)
{
	if (node->head.skips)
		return 0;
	return profi_since(now, node->head.start_ticks + node->head.child_ticks +
					(above ? profi_covered_ticks(above, now) : 0));
}

static void add_work(struct work *sum, struct work work)
{
	sum->flops += work.flops;
	sum->bytes += work.bytes;
}

static void give_work(struct profi_node *node, struct work work)
{
	node->head.key |= PROF_IMPL_KEY_WORK;
	prof_impl_add_real(&node->head.open_flops, work.flops);
	prof_impl_add(&node->head.open_bytes, work.bytes);
}

static struct work open_work(const struct profi_node *node)
{
	return (struct work){prof_impl_real(node->head.open_flops), node->head.open_bytes};
}

static void forgive(struct profi_log *log, struct profi_orphan *orphan)
{
	for (struct profi_debt *debt; (debt = orphan->debts);) {
		orphan->debts = debt->next;
		debt->next = log->spare_debts;
		log->spare_debts = debt;
	}
	orphan->unsettled = (struct work){0};
}

/* NULL, and a problem, without memory. */
static struct profi_debt *debt_to(struct profi_log *log, struct profi_orphan *orphan,
				  struct profi_node *creditor)
{
	struct profi_debt *debt = orphan->debts;

	while (debt && debt->creditor != creditor)
		debt = debt->next;
	if (debt)
		return debt;
	debt = log->spare_debts ? log->spare_debts : profi_arena_take(&log->arena, sizeof *debt);
	if (!debt) {
		profi_problem_no_memory(orphan->node->event->text);
		return NULL;
	}
	log->spare_debts = debt->next;
	*debt = (struct profi_debt){.next = orphan->debts, .creditor = creditor};
	orphan->debts = debt;
	return debt;
}

/* As the frame that it would fall back on ends, or the visit to a stage if that is no call. */
static void settle(struct profi_log *log, struct profi_orphan *orphan, struct profi_node *frame,
		   uint64_t now)
{
	struct profi_node *creditor = frame->event ? frame : &profi_stage_of(log->head.stage)->root;
	uint64_t self_ticks = self_ticks_of(orphan->node, frame_above(log, orphan->node), now);
	struct profi_debt *debt = debt_to(log, orphan, creditor);

	/* The root of a stage that the thread only follows has no time of its own. */
	if (debt && creditor->head.start_ticks)
		debt->self_ticks += profi_since(self_ticks, orphan->settled_ticks);
	if (debt && !frame->parent)
		add_work(&debt->outside, orphan->unsettled);
	orphan->settled_ticks = self_ticks;
	orphan->unsettled = (struct work){0};
}

void profi_orphans_leave_stage(struct profi_log *log, uint64_t now)
{
	for (struct profi_orphan *orphan = log->orphans; orphan; orphan = orphan->next)
		if (!fallback_of(orphan)->event)
			settle(log, orphan, fallback_of(orphan), now);
}

/* Without memory the call stays an overlap. */
static void add_orphan(struct profi_log *log, struct profi_orphan **link, struct profi_node *node)
{
	struct profi_orphan *orphan = log->spare_orphans
					      ? log->spare_orphans
					      : profi_arena_take(&log->arena, sizeof *orphan);

	if (!orphan) {
		profi_problem_no_memory(node->event->text);
		return;
	}
	log->spare_orphans = orphan->next;
	orphan->next = *link;
	orphan->node = node;
	*link = orphan;
	node->is_orphan = true;
	profi_log_fall_behind(log);
}

/* From the figures of the frame above to the node's own. */
static void take_figures(struct figures *figures, const struct profi_node *node,
			 const struct profi_node *above, uint64_t now)
{
	figures->self_ticks = self_ticks_of(node, above, now);
	figures->ticks = figures->self_ticks + node->head.child_ticks +
			 (above ? profi_covered_ticks(above, now) : 0);
	add_work(&figures->work, open_work(node));
	for (unsigned id = 0; profi_extras(node)->counts && id < PROFI_COUNT_KINDS; id++)
		figures->counts[id] += profi_extras(node)->counts->open[id];
}

/* If an orphan gets its STOP, those that it holds were not left behind until now. */
void profi_orphans_adopt(struct profi_log *log, struct profi_node *ending, uint64_t now)
{
	PROFI_HOLD_FLOATS();
	uint64_t old_group = ending->is_orphan ? profi_orphan_group(log, ending) : 0;
	struct profi_orphan **link = &log->orphans;
	struct figures figures = {0};

	log->orphan_groups++;
	for (struct profi_node *above = NULL, *node = profi_top(log); node != ending;
	     above = node, node = profi_below(node)) {
		bool is_new = !node->is_orphan;

		take_figures(&figures, node, above, now);
		if (is_new)
			add_orphan(log, link, node);
		if (!node->is_orphan || !*link)
			continue;
		if (is_new || (*link)->group == old_group) {
			forgive(log, *link);
			(*link)->group = log->orphan_groups;
			(*link)->then = figures;
			(*link)->settled_ticks = figures.self_ticks;
		} else if (fallback_of(*link) == ending) {
			settle(log, *link, ending, now);
		}
		link = &(*link)->next;
	}
}

void profi_orphans_note_work(struct profi_log *log, double flops, uint64_t bytes)
{
	PROFI_HOLD_FLOATS();

	add_work(&log->orphans->unsettled, (struct work){flops, bytes});
}

void profi_orphans_restart(struct profi_log *log)
{
	for (struct profi_orphan *orphan = log->orphans; orphan; orphan = orphan->next) {
		forgive(log, orphan);
		orphan->then = (struct figures){0};
		orphan->settled_ticks = 0;
	}
}

void profi_orphan_release(struct profi_log *log, struct profi_node *node)
{
	struct profi_orphan **link = &log->orphans, *orphan;

	while ((*link)->node != node)
		link = &(*link)->next;
	orphan = *link;
	*link = orphan->next;
	forgive(log, orphan);
	orphan->next = log->spare_orphans;
	log->spare_orphans = orphan;
	node->is_orphan = false;
	profi_log_fall_behind(log);
}

/* Gives the frames below the time and the work that would have been their own. */
static void repay(struct profi_log *log, const struct profi_orphan *orphan, uint64_t self_ticks)
{
	struct profi_node *below = profi_below(orphan->node);

	for (const struct profi_debt *debt = orphan->debts; debt; debt = debt->next) {
		prof_impl_add(&debt->creditor->head.self_ticks, debt->self_ticks);
		if (!debt->creditor->parent)
			give_work(debt->creditor, debt->outside);
		profi_budget_inherit(log, debt->creditor, orphan->node);
		profi_touch(log, debt->creditor);
	}
	PROF_IMPL_STORE(below->head.child_ticks,
			profi_since(below->head.child_ticks,
				    profi_since(self_ticks, orphan->settled_ticks)));
	profi_budget_inherit(log, below, orphan->node);
	if (below->is_orphan && orphan->next)
		add_work(&orphan->next->unsettled, orphan->unsettled);
	give_work(below, below->parent ? open_work(orphan->node) : orphan->unsettled);
}

/* Under the lock, since it changes the tree for readers. */
static void mark_skipped(struct profi_log *log, struct profi_node *node)
{
	struct profi_exceptions *exceptions = profi_need_exceptions(log, node->event->id);

	if (exceptions)
		exceptions->was_skipped = true;
	profi_lock();
	PROF_IMPL_STORE(node->was_skipped, true);
	for (struct profi_node *above = profi_top(log); above != node; above = profi_below(above))
		PROF_IMPL_STORE(above->place, 0);
	profi_unlock();
}

static void take_off_stack(struct profi_log *log, const struct profi_orphan *orphan, uint64_t now)
{
	struct profi_node *node = orphan->node, *below = profi_below(node);
	struct profi_node *above = frame_above(log, node);

	prof_impl_add(&below->head.child_ticks, profi_covered_ticks(node, now));
	repay(log, orphan, self_ticks_of(node, above, now));
	if (above) {
		profi_node_move(above, below, now);
		profi_budget_follow(log, above);
	} else {
		PROF_IMPL_STORE(log->head.top, &below->head);
	}
}

/* It lies alone on the stage's root for an instant, where it hands nothing down. */
static void record(struct profi_log *log, struct profi_node *node, const struct figures *then)
{
	struct prof_impl_node *top = log->head.top;
	uint64_t end = node->head.start_ticks + then->ticks;

	profi_counts_finish_as(log, node, then->counts);
	node->head.key |= PROF_IMPL_KEY_WORK;
	PROF_IMPL_STORE(node->head.open_flops, prof_impl_bits(then->work.flops));
	PROF_IMPL_STORE(node->head.open_bytes, then->work.bytes);
	PROF_IMPL_STORE(node->head.child_ticks, then->ticks - then->self_ticks);
	profi_drop_reentries(node);
	profi_node_move(node, &profi_stage_of(log->head.stage)->root, end);
	PROF_IMPL_STORE(log->head.top, &node->head);
	profi_end_call(log, node, end);
	PROF_IMPL_STORE(log->head.top, top);
}

struct profi_node *profi_orphans_end_one(struct profi_log *log, uint64_t group)
{
	PROFI_HOLD_FLOATS();
	const struct profi_orphan *outermost = NULL;
	struct profi_node *node;
	uint64_t now;

	for (const struct profi_orphan *orphan = log->orphans; orphan; orphan = orphan->next)
		outermost = orphan->group == group ? orphan : outermost;
	if (!outermost)
		return NULL;
	node = outermost->node;
	mark_skipped(log, node);
	now = profi_now();
	take_off_stack(log, outermost, now);
	record(log, node, &outermost->then);
	PROF_IMPL_STORE(log->head.stop_ticks, now);
	profi_orphan_release(log, node);
	return node;
}
