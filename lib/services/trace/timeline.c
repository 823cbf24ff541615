/* SPDX-License-Identifier: MIT */
#include "services/trace/timeline.h"

#include "core/record/end_call.h"

/* Follows the call's record, and is paid for with it. Gives the number of records that it has
 * added. */
static inline uint64_t add_flop_total(const struct profi_log *log, struct profi_record *call)
{
	uint64_t total = profi_flop_total(log);

	if (total == log->timeline->last_flops) {
		log->timeline->credit += log->timeline->flops_cost;
		return 0;
	}
	log->timeline->last_flops = total;
	call[1] = (struct profi_record){call->start + call->value, total, 0, PROFI_RECORD_FLOPS, 0};
	return 1;
}

/* Fails, and records nothing, if the buffer or the credit needs attention. */
__attribute__((always_inline)) static inline bool try_stop(struct profi_log *log, uint32_t event,
							   bool has_work)
{
	struct profi_timeline *timeline = log->timeline;
	struct prof_impl_node *head = log->head.top;
	uint64_t cost = profi_node_of(head)->timeline_cost + (has_work ? timeline->flops_cost : 0);
	uint64_t count = timeline->count;
	bool is_kept = cost <= timeline->credit;
	bool is_usual = is_kept ? count < PROFI_RECORDS_PER_FLUSH
				: head->start_ticks > timeline->full_ticks;
	struct profi_timing timing;

	if (!is_usual || !profi_time_call(&log->head, head, &timing))
		return false;
	if (is_kept) {
		struct profi_record *call = &timeline->records[count];

		*call = (struct profi_record){head->start_ticks, timing.ticks, event,
					      PROFI_RECORD_CALL, 0};
		timeline->credit -= cost;
		timeline->slices++;
		count += has_work ? 1 + add_flop_total(log, call) : 1;
		PROF_IMPL_STORE(timeline->count, count);
	} else {
		prof_impl_add(&timeline->dropped, 1);
	}
	prof_impl_add(&head->sequence, 1);
	if (has_work)
		profi_hand_down_work(profi_node_of(head));
	profi_pop_call(&log->head, head, &timing);
	return true;
}

__attribute__((noinline)) static int try_stop_with_work(struct profi_log *log, uint32_t event)
{
	return log->head.top->key == (event | PROFI_KEY_OBSERVED | PROF_IMPL_KEY_WORK) &&
	       try_stop(log, event, true);
}

int profi_try_stop_traced(struct prof_impl_log *self, prof_event_t event)
{
	if (self->top->key != ((uint32_t)event | PROFI_KEY_OBSERVED))
		return try_stop_with_work(profi_log_of(self), (uint32_t)event);
	return try_stop(profi_log_of(self), (uint32_t)event, false);
}
