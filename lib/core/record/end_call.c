/* SPDX-License-Identifier: MIT */
#include "core/record/end_call.h"

#include "core/log/cache.h"
#include "core/log/floats.h"
#include "core/log/usual_stop.h"
#include "core/record/budget.h"
#include "core/record/cost.h"
#include "core/record/counts.h"
#include "core/record/edges.h"
#include "core/record/progress.h"
#include "core/state/observer.h"

void profi_add_call_work(struct profi_log *log, struct profi_node *node, double flops,
			 uint64_t bytes)
{
	PROFI_HOLD_FLOATS();
	struct profi_work *work =
		prof_impl_bits(flops) || bytes ? profi_node_need_work(&log->arena, node) : NULL;

	if (!work)
		return;
	if (prof_impl_bits(flops))
		profi_add_flops(work, prof_impl_bits(flops));
	prof_impl_add(&work->bytes, bytes);
}

static void end_work(struct profi_log *log, struct profi_node *node, double flops_above,
		     uint64_t bytes_above)
{
	profi_add_call_work(log, node, prof_impl_real(node->head.open_flops) + flops_above,
			    node->head.open_bytes + bytes_above);
	profi_pass_work_down(&node->head);
}

/* The clock is read at once, as a burst's every tick counts many times. */
__attribute__((noinline)) static const void *stop_budgeted(struct prof_impl_log *self)
{
	struct profi_node *node = profi_node_of(self->top);
	uint64_t now = node->head.skips ? 0 : profi_time_for(node);
	uint64_t begun = profi_stretch_begin(profi_log_of(self));

	profi_end_call(profi_log_of(self), node, now);
	profi_stretch_end(profi_log_of(self), begun);
	return node;
}

/* Of an event that need not be the innermost. */
static const void *try_stop_reentry(struct prof_impl_log *self, uint64_t key)
{
	struct profi_node *node = profi_cached(self, (prof_event_t)key);

	if (!node || !profi_open_reentries(node))
		return NULL;
	node->head.key = profi_without_reentry(node->head.key);
	return node;
}

const void *profi_try_stop_marked(struct prof_impl_log *self, uint64_t key)
{
	struct profi_node *node = profi_node_of(self->top);
	uint64_t marks = node->head.key ^ key, others = marks & ~(uint64_t)PROF_IMPL_KEY_WORK;

	if (others == PROFI_KEY_OBSERVED && profi_observers.try_stop)
		return marks == others || profi_can_end_work(node) ? profi_observers.try_stop(self)
								   : NULL;
	if (others != PROFI_KEY_ESTIMATED && others != PROFI_KEY_BUDGETED)
		return try_stop_reentry(self, key);
	if (marks != others && !profi_can_end_work(node))
		return NULL;
	if (marks != (PROFI_KEY_ESTIMATED | PROF_IMPL_KEY_WORK) ||
	    !profi_is_only_counted(&node->head))
		return stop_budgeted(self);
	node->head.key = key | PROFI_KEY_ESTIMATED;
	prof_impl_add(&node->head.sequence, 1);
	profi_end_work(node);
	profi_pop_untimed(self, &node->head, 1);
	return node;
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
	end_work(log, node, flops, bytes);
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
		end_work(log, node, 0, 0);
	PROF_IMPL_STORE(log->head.top, node->head.below);
}

static inline void clear_marks(struct profi_log *log, struct profi_node *node)
{
	if (node->head.key & PROFI_KEY_SLOW) {
		PROF_IMPL_STORE(node->moved_ticks, 0);
		PROF_IMPL_STORE(node->head.below, &node->parent->head);
	}
	if (profi_call_reentries(node) && profi_node_need_extras(&log->arena, node))
		PROF_IMPL_STORE(PROFI_LOAD(node->extras)->earlier_reentries, node->head.reentries);
	node->head.key = (uint32_t)node->event->id | (node->head.key & PROFI_KEYS_OF_BUDGET);
	profi_retag(node);
	profi_touch(log, node);
}

/* Only the outermost folded call of a stage does, as the others hand theirs down to it. */
__attribute__((noinline)) static void give_work_to_marker(struct profi_log *log,
							  const struct profi_node *node)
{
	const struct profi_node *below = profi_below(node);
	struct profi_node *marker = profi_extras(node)->marker;
	struct profi_work *work;

	if (!marker || (below->is_folded && profi_extras(below)->marker == marker))
		return;
	work = profi_node_need_work(&log->arena, marker);
	if (work) {
		prof_impl_add_real(&work->credit_flops, prof_impl_real(node->head.open_flops));
		prof_impl_add(&work->bytes, node->head.open_bytes);
	}
}

__attribute__((noinline)) static void
give_call_to_marker(struct profi_log *log, const struct profi_node *node, uint64_t self_ticks)
{
	struct profi_node *marker = profi_extras(node)->marker;

	if (!marker)
		return;
	prof_impl_add(&marker->head.sequence, 1);
	prof_impl_add(&marker->head.total_ticks, self_ticks);
	prof_impl_add(&marker->head.self_ticks, self_ticks);
	prof_impl_add(&marker->head.reentries, profi_call_reentries(node));
	prof_impl_add(&marker->head.sequence, 1);
	profi_touch(log, marker);
}

/* Gives the call's length. */
static uint64_t end_timed_call(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	struct prof_impl_node *head = &node->head, *below = head->below;
	uint64_t uncovered = profi_since(node->moved_ticks, head->start_ticks);
	uint64_t ticks = now - head->start_ticks;
	bool is_divided = node->moved_ticks || log->head.top != head;
	bool stepped_back, is_over_budget = false;
	uint64_t self_ticks;

	PROF_IMPL_STORE(log->head.stop_ticks, now);
	prof_impl_add(&head->sequence, 1);
	if (PROF_IMPL_UNLIKELY(node->is_folded))
		give_work_to_marker(log, node);
	leave_stack(log, node, now);
	stepped_back = (int64_t)(ticks - head->child_ticks) < 0;
	if (stepped_back)
		ticks = head->child_ticks;
	profi_buckets_file_latest(log, node, ticks);
	self_ticks = ticks - head->child_ticks;
	profi_add_call(head, ticks, self_ticks);
	if (PROF_IMPL_UNLIKELY(node->is_folded))
		give_call_to_marker(log, node, self_ticks);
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
	PROF_IMPL_STORE(head->skips, (uint16_t)(head->skips - 1));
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
