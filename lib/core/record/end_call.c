/* SPDX-License-Identifier: MIT */
#include "core/record/end_call.h"

#include "core/record/budget.h"
#include "core/record/cost.h"
#include "core/record/counts.h"
#include "core/record/edges.h"
#include "core/record/floats.h"
#include "core/record/progress.h"
#include "core/state/observer.h"

/* The square of a whole number is soon too long for a double. */
PROFI_IN_CALLER void add_distance(struct profi_flops *sums, double flops)
{
	PROFI_HOLD_FLOATS();
	double distance = flops - prof_impl_real(sums->first);

	prof_impl_add_real(&sums->distances, distance);
	prof_impl_add_real(&sums->squares, distance * distance);
}

PROFI_IN_CALLER void add_flops(struct profi_node *node, double flops)
{
	struct profi_flops *sums = &node->flops;
	uint32_t zeroings = PROFI_LOAD(node->zeroings_asked);

	if (PROF_IMPL_UNLIKELY(!sums->calls || zeroings != node->zeroings_done)) {
		PROF_IMPL_STORE(sums->total, 0);
		PROF_IMPL_STORE(sums->calls, 0);
		PROF_IMPL_STORE(sums->first, prof_impl_bits(flops));
		PROF_IMPL_STORE(sums->distances, 0);
		PROF_IMPL_STORE(sums->squares, 0);
		PROF_IMPL_STORE(node->zeroings_done, zeroings);
	}
	prof_impl_add(&sums->calls, 1);
	prof_impl_add_real(&sums->total, flops);
	if (PROF_IMPL_UNLIKELY(prof_impl_bits(flops) != sums->first))
		add_distance(sums, flops);
}

void profi_add_call_flops(struct profi_node *node, double flops)
{
	PROFI_HOLD_FLOATS();

	add_flops(node, flops);
}

/* Work is held by the innermost frame, and handed down when that ends. */
PROFI_IN_CALLER void hand_down_work(struct profi_node *node, double flops_above,
				    uint64_t bytes_above)
{
	struct profi_node *below = profi_node_of(node->head.below);
	double flops = prof_impl_real(node->head.open_flops);
	uint64_t bytes = node->head.open_bytes;

	if (PROF_IMPL_LIKELY(below->parent != NULL)) {
		below->head.key |= PROF_IMPL_KEY_WORK;
		prof_impl_add_real(&below->head.open_flops, flops);
		prof_impl_add(&below->head.open_bytes, bytes);
	}
	if (PROF_IMPL_LIKELY(prof_impl_bits(flops + flops_above)))
		add_flops(node, flops + flops_above);
	prof_impl_add(&node->bytes, bytes + bytes_above);
	PROF_IMPL_STORE(node->head.open_flops, 0);
	PROF_IMPL_STORE(node->head.open_bytes, 0);
}

void profi_hand_down_work(struct profi_node *node)
{
	node->head.key &= ~PROF_IMPL_KEY_WORK;
	hand_down_work(node, -0.0, 0);
}

__attribute__((noinline)) static int try_stop_with_work(struct prof_impl_log *self,
							prof_event_t event)
{
	struct prof_impl_node *head = self->top;
	struct profi_timing timing;

	if (PROF_IMPL_UNLIKELY(prof_impl_rounding_traps()) || !profi_time_call(self, head, &timing))
		return 0;
	/* Stored and not masked, so that the next call need not wait for this one's marks. */
	head->key = (uint32_t)event;
	prof_impl_add(&head->sequence, 1);
	hand_down_work(profi_node_of(head), -0.0,
		       0); /* unlike 0.0, adding it compiles to nothing */
	profi_pop_call(self, head, &timing);
	return 1;
}

/* The clock is read at once, as a burst's every tick counts many times. */
__attribute__((noinline)) static int stop_budgeted(struct prof_impl_log *self)
{
	struct profi_node *node = profi_node_of(self->top);
	uint64_t now = node->head.skips ? 0 : profi_time_for(node);
	uint64_t begun = profi_stretch_begin(profi_log_of(self));

	profi_end_call(profi_log_of(self), node, now);
	profi_stretch_end(profi_log_of(self), begun);
	return 1;
}

__attribute__((noinline)) static int try_stop_budgeted_or_observed(struct prof_impl_log *self,
								   prof_event_t event)
{
	struct prof_impl_node *head = self->top;
	uint32_t marks = head->key ^ (uint32_t)event;

	if (marks & PROF_IMPL_KEY_WORK && prof_impl_rounding_traps())
		return 0;
	if (PROF_IMPL_LIKELY(marks == (PROFI_KEY_ESTIMATED | PROF_IMPL_KEY_WORK) &&
			     profi_is_only_counted(head))) {
		head->key = (uint32_t)event | PROFI_KEY_ESTIMATED;
		prof_impl_add(&head->sequence, 1);
		hand_down_work(profi_node_of(head), -0.0, 0);
		profi_pop_untimed(self, head, 1);
		return 1;
	}
	marks &= ~PROF_IMPL_KEY_WORK;
	if (marks == PROFI_KEY_ESTIMATED || marks == PROFI_KEY_BUDGETED)
		return stop_budgeted(self);
	return marks & PROFI_KEY_OBSERVED && profi_observers.try_stop
		       ? profi_observers.try_stop(self, event)
		       : 0;
}

int profi_try_stop_marked(struct prof_impl_log *self, prof_event_t event)
{
	struct profi_node *node;

	if (self->top->key == (uint32_t)event + PROF_IMPL_KEY_WORK)
		return try_stop_with_work(self, event);
	node = profi_node_of(self->cache[event]);
	if (!node->open_reentries)
		return try_stop_budgeted_or_observed(self, event);
	prof_impl_add(&node->open_reentries, UINT64_MAX);
	return 1;
}

/* Takes a call out from under those that began after it, which then lie on the frame below. */
__attribute__((noinline)) static void unlink_overlapped(struct profi_log *log,
							struct profi_node *node, uint64_t now)
{
	struct profi_node *above = profi_top(log);
	uint64_t bytes = 0;
	double flops = 0;

	/* What they hold belongs to this call too, but they will hand it down themselves. */
	for (;; above = profi_below(above)) {
		flops += prof_impl_real(above->head.open_flops);
		bytes += above->head.open_bytes;
		if (above->head.key & PROFI_KEY_COUNTS)
			profi_counts_share(log, node, above);
		if (profi_below(above) == node)
			break;
	}
	prof_impl_add(&node->head.child_ticks, profi_covered_ticks(above, now));
	hand_down_work(node, flops, bytes);
	profi_node_move(above, profi_below(node), now);
	profi_budget_follow(log, above);
	log->has_overlapped = true;
}

/* The sequence is odd. */
static inline void leave_stack(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	if (node->head.key & PROFI_KEY_COUNTS)
		profi_counts_finish(log, node);
	if (log->head.top != &node->head) {
		unlink_overlapped(log, node, now);
		return;
	}
	if (node->head.key & PROF_IMPL_KEY_WORK)
		hand_down_work(node, 0, 0);
	PROF_IMPL_STORE(log->head.top, node->head.below);
}

static inline void clear_marks(struct profi_log *log, struct profi_node *node)
{
	if (node->head.key & PROFI_KEY_SLOW) {
		PROF_IMPL_STORE(node->moved_ticks, 0);
		PROF_IMPL_STORE(node->call_reentries, 0);
		PROF_IMPL_STORE(node->head.below, &node->parent->head);
		if ((node->is_folded || node->fallback || PROFI_LOAD(node->event->off) ||
		     profi_has_read_edges(node->event)) &&
		    log->head.cache[node->event->id] == &node->head)
			log->head.cache[node->event->id] = &profi_no_node.head;
	}
	if (node->head.key & PROFI_KEY_ESTIMATED && !node->head.skips)
		log->head.cache[node->event->id] = &profi_no_node.head;
	node->head.key = (uint32_t)node->event->id | (node->head.key & PROFI_KEYS_OF_BUDGET);
}

/* Only the outermost folded call of a stage does, as the others hand theirs down to it. */
__attribute__((noinline)) static void give_work_to_marker(const struct profi_node *node)
{
	const struct profi_node *below = profi_below(node);

	if (!node->marker || (below->is_folded && below->marker == node->marker))
		return;
	prof_impl_add_real(&node->marker->credit_flops, prof_impl_real(node->head.open_flops));
	prof_impl_add(&node->marker->bytes, node->head.open_bytes);
}

__attribute__((noinline)) static void give_call_to_marker(const struct profi_node *node,
							  uint64_t self_ticks)
{
	struct profi_node *marker = node->marker;

	if (!marker)
		return;
	prof_impl_add(&marker->head.sequence, 1);
	prof_impl_add(&marker->head.total_ticks, self_ticks);
	prof_impl_add(&marker->head.self_ticks, self_ticks);
	prof_impl_add(&marker->reentries, node->call_reentries);
	prof_impl_add(&marker->head.sequence, 1);
}

/* Gives the call's length. */
static uint64_t end_timed_call(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	struct prof_impl_node *head = &node->head, *below = head->below;
	uint64_t uncovered = profi_since(node->moved_ticks, head->start_ticks);
	uint64_t ticks = now - head->start_ticks;
	uint32_t bucket = profi_last_bucket(head);
	bool is_divided = node->moved_ticks || log->head.top != head;
	bool stepped_back, is_over_budget = false;
	uint64_t self_ticks;

	PROF_IMPL_STORE(log->head.stop_ticks, now);
	if (bucket >= profi_bucket_count(head) && head->sequence) {
		profi_widen_window(log, node, (uint32_t)(head->latest >> PROFI_BUCKET_SHIFT));
		bucket = profi_last_bucket(head);
	}
	prof_impl_add(&head->sequence, 1);
	if (PROF_IMPL_UNLIKELY(node->is_folded))
		give_work_to_marker(node);
	leave_stack(log, node, now);
	stepped_back = (int64_t)(ticks - head->child_ticks) < 0;
	if (stepped_back)
		ticks = head->child_ticks;
	if (bucket < profi_bucket_count(head))
		prof_impl_add(&profi_buckets(head)[bucket], 1);
	self_ticks = ticks - head->child_ticks;
	profi_add_call(head, ticks, self_ticks);
	if (PROF_IMPL_UNLIKELY(node->is_folded))
		give_call_to_marker(node, self_ticks);
	/* Before the budget takes its estimate from what is left of the frame below. */
	prof_impl_add(&below->child_ticks, profi_since(ticks, uncovered));
	if (PROF_IMPL_UNLIKELY(head->key & PROFI_KEYS_OF_BUDGET)) {
		if (is_divided)
			profi_budget_interrupt(node);
		else
			is_over_budget =
				profi_budget_note(log, node, profi_node_of(below),
						  (struct profi_timed_call){ticks, self_ticks});
	}
	if (head->total_ticks > PROFI_LOAD(head->due_ticks))
		profi_node_is_due(log, node, ticks, now);
	prof_impl_add(&head->sequence, 1);
	clear_marks(log, node);
	if (stepped_back)
		profi_problem(PROFI_CLOCK_BACKWARDS, node->event->text, NULL, 0,
			      "the clock stepped back during a call, whose time is too short");
	if (is_over_budget)
		profi_problem(
			PROFI_OVER_BUDGET, node->event->text, NULL, 0,
			"its calls are so short that to count them takes more than the budget");
	return ticks;
}

/* It is known to have lasted at least as long as what was timed inside it. */
__attribute__((noinline)) static void end_untimed_call(struct profi_log *log,
						       struct profi_node *node, uint64_t now)
{
	struct prof_impl_node *head = &node->head;
	bool is_divided = node->moved_ticks || log->head.top != head;
	uint64_t ticks = head->child_ticks;

	prof_impl_add(&head->sequence, 1);
	leave_stack(log, node, now);
	prof_impl_add(&head->total_ticks, ticks);
	if (!node->moved_ticks)
		prof_impl_add(&head->below->child_ticks, ticks);
	PROF_IMPL_STORE(head->child_ticks, 0);
	PROF_IMPL_STORE(head->start_ticks, 0);
	PROF_IMPL_STORE(head->skips, head->skips - 1);
	if (is_divided)
		profi_budget_interrupt(node);
	prof_impl_add(&head->sequence, 1);
	clear_marks(log, node);
}

__attribute__((noinline)) static void end_observed_call(struct profi_log *log,
							struct profi_node *node, uint64_t now)
{
	uint64_t start = node->head.start_ticks;
	bool is_aside = node->moved_ticks >= now;
	uint64_t ticks = end_timed_call(log, node, now);

	PROFI_TELL(end, (log, node, start, ticks, is_aside));
}

void profi_end_call(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	PROFI_HOLD_FLOATS();

	profi_before_leaving(log);
	if (PROF_IMPL_UNLIKELY(log->timeline))
		end_observed_call(log, node, now);
	else if (PROF_IMPL_UNLIKELY(node->head.skips))
		end_untimed_call(log, node, now);
	else
		end_timed_call(log, node, now);
}
