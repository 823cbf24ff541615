/* SPDX-License-Identifier: MIT */
#include "core/timeline.h"

#include "core/record.h"

const struct profi_recorder *profi_recorder;

void profi_stop_traced(struct prof_impl_log *self, prof_event_t event, const char *file, int line)
{
	struct profi_timeline *timeline = profi_log_of(self)->timeline;
	struct prof_impl_node *head = self->top;
	uint64_t cost = profi_node_of(head)->timeline_cost, count = timeline->count;
	bool is_kept = cost <= timeline->credit;
	bool is_usual = is_kept ? count < PROFI_RECORDS_PER_FLUSH
				: head->start_ticks > timeline->full_ticks;
	struct prof_impl_ending ending;

	if (!is_usual || (uint32_t)event >= prof_impl_gate(self) ||
	    !prof_impl_time_call(self, head, &ending)) {
		profi_stop_in_general(profi_log_of(self), event, file, line);
		return;
	}
	if (is_kept) {
		timeline->records[count] = (struct profi_record){
			head->start_ticks, ending.ticks, (uint32_t)event, PROFI_RECORD_CALL, 0};
		timeline->credit -= cost;
		PROF_IMPL_STORE(timeline->count, count + 1);
	} else {
		prof_impl_add(&timeline->dropped, 1);
	}
	prof_impl_add(&head->sequence, 1);
	prof_impl_pop(self, head, &ending);
}

/* The stage keeps the time, as time outside events, so that stages still add up to the run. */
void profi_skip_time(struct profi_log *log, uint64_t ticks)
{
	for (struct profi_node *node = profi_top(log); node->event; node = profi_below(node)) {
		prof_impl_add(&node->head.start_ticks, ticks);
		if (node->moved_ticks)
			prof_impl_add(&node->moved_ticks, ticks);
	}
}
