/* SPDX-License-Identifier: MIT */
#include "services/trace/timeline.h"

#include "core/log/usual_stop.h"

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
PROFI_IN_CALLER const void *try_stop(struct profi_log *log, bool has_work)
{
	struct profi_timeline *timeline = log->timeline;
	struct prof_impl_node *head = log->head.top;
	uint64_t cost = PROFI_LOAD(profi_node_of(head)->extras)->timeline_cost +
			(has_work ? timeline->flops_cost : 0);
	uint64_t count = timeline->count;
	bool is_kept = cost <= timeline->credit;
	bool is_usual = is_kept ? count < PROFI_RECORDS_PER_FLUSH
				: head->start_ticks > timeline->full_ticks;
	struct profi_timing timing;

	if (!is_usual || !profi_time_call(&log->head, head, &timing))
		return NULL;
	if (is_kept) {
		struct profi_record *call = &timeline->records[count];

		*call = (struct profi_record){head->start_ticks, timing.ticks,
					      (uint32_t)head->key & PROFI_KEY_EVENT,
					      PROFI_RECORD_CALL, 0};
		timeline->credit -= cost;
		timeline->slices++;
		count += has_work ? 1 + add_flop_total(log, call) : 1;
		PROF_IMPL_STORE(timeline->count, count);
	} else {
		prof_impl_add(&timeline->dropped, 1);
	}
	if (has_work) {
		head->key -= PROF_IMPL_KEY_WORK;
		profi_end_work(profi_node_of(head));
	}
	return profi_pop_call(&log->head, head, &timing);
}

__attribute__((noinline)) static const void *try_stop_with_work(struct profi_log *log)
{
	return try_stop(log, true);
}

const void *profi_try_stop_traced(struct prof_impl_log *self)
{
	if (self->top->key & PROF_IMPL_KEY_WORK)
		return try_stop_with_work(profi_log_of(self));
	return try_stop(profi_log_of(self), false);
}
