/* SPDX-License-Identifier: MIT */
#include "core/snapshot/unfinished.h"

#include <inttypes.h>

uint64_t profi_open_ns(const struct profi_view *view, const struct profi_log *log,
		       const struct profi_node *node)
{
	/* A call that is not timed began no earlier than the last STOP that was. */
	uint64_t start = PROFI_LOAD(node->head.skips) ? PROFI_LOAD(log->head.stop_ticks)
						      : PROFI_LOAD(node->head.start_ticks);

	return profi_view_ns(
		view, profi_since(view->now_ticks, profi_max(start, view->registry->begin_ticks)));
}

/* NULL if the thread is in no event. It may have stopped for good in the middle of a STOP. */
static const struct profi_node *innermost(const struct profi_log *log)
{
	const struct profi_node *node = profi_top(log);

	for (uint32_t steps = 0; node->event && steps < PROFI_MAX_DEPTH; steps++) {
		if (PROFI_LOAD(node->head.start_ticks))
			return node;
		node = profi_below(node);
	}
	return NULL;
}

struct profi_phrase profi_awaited(const struct profi_log *log)
{
	const struct profi_node *top = innermost(log);

	return top && log->partner.event && log->partner.event == top->event->id
		       ? profi_partner_text(&log->partner)
		       : (struct profi_phrase){""};
}

/* The problem is named for the event, so that many ranks in the same place make one line. */
static int note_thread(const struct profi_view *view, const struct profi_unfinished *process,
		       const struct profi_log *log, struct profi_profile *profile)
{
	const struct profi_node *top = PROFI_LOAD(log->exited) ? NULL : innermost(log);
	const struct profi_phrase awaited = profi_awaited(log);
	struct profi_phrase message;

	if (!top)
		return 0;
	message = profi_phrase_of(
		"thread %" PRIu64 " of rank %" PRIu32 " had been in it for %s%.3f s%s%s",
		log->thread_number, process->rank, process->is_lower_bound ? "at least " : "",
		(double)profi_open_ns(view, log, top) / 1e9, *awaited.text ? ": " : "",
		awaited.text);
	return profi_profile_add_problem(profile, PROFI_UNFINISHED, top->event->text, message.text,
					 1);
}

int profi_note_unfinished(const struct profi_view *view, const struct profi_unfinished *process,
			  struct profi_profile *profile)
{
	const struct profi_phrase message = profi_phrase_of(
		"rank %" PRIu32 " (pid %" PRIu32 ") %s%s", process->rank, process->pid,
		process->fate,
		process->is_lower_bound ? "; times end at its last sign of life" : "");
	int error = profi_profile_add_problem(profile, PROFI_UNFINISHED, "", message.text, 1);

	for (const struct profi_log *log = view->registry->logs; log && !error; log = log->next)
		error = note_thread(view, process, log, profile);
	return error;
}
