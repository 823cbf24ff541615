/* SPDX-License-Identifier: MIT */
#include "core/record/misuse.h"

#include <inttypes.h>

#include "base/escape.h"
#include "core/state/problems.h"

static bool is_open_on(const struct profi_log *log, const struct profi_name *event)
{
	for (const struct profi_node *node = profi_newest_node_of(log, event); node;
	     node = node->same_event)
		if (PROFI_LOAD(node->head.start_ticks))
			return true;
	return false;
}

static bool was_started_elsewhere(const struct profi_name *event)
{
	bool found = profi_problem_is_known(PROFI_LEFT_OPEN, event->text);

	profi_lock();
	for (const struct profi_log *log = profi_registry.logs; log && !found; log = log->next)
		found = is_open_on(log, event);
	profi_unlock();
	return found;
}

void profi_report_stray_stop(const struct profi_name *event, const char *file, int line)
{
	/* Only the first message is kept, so later ones need no search. */
	if (!profi_problem_is_known(PROFI_STRAY_STOP, event->text) && was_started_elsewhere(event))
		profi_problem(PROFI_STRAY_STOP, event->text, file, line,
			      "it was started on another thread, and only that thread can stop it; "
			      "this STOP is ignored");
	else
		profi_problem(PROFI_STRAY_STOP, event->text, file, line,
			      "a STOP without a START is ignored");
}

/* A program may well start an event in one function and stop it in another. */
static bool may_overlap(const struct profi_name *event)
{
	return profi_has_trait(event, PROFI_IS_FUNCTION | PROFI_INTERLEAVES);
}

void profi_report_overlap(const struct profi_log *log, const struct profi_node *node,
			  const char *file, int line)
{
	const struct profi_name *inner = profi_top(log)->event;
	char shown[128];

	if (may_overlap(node->event) || (inner && may_overlap(inner)))
		return;
	profi_problem(PROFI_OVERLAP, node->event->text, file, line,
		      "stopped while \"%s\", which started later, is still open; both are timed",
		      profi_printable(shown, sizeof shown, inner ? inner->text : ""));
}

static const char *file_of(const struct profi_node *node)
{
	const struct profi_name *file = profi_names_at(&profi_registry.texts, node->file);

	return file ? file->text : NULL;
}

void profi_report_skipped_stop(const struct profi_node *node)
{
	profi_problem(PROFI_LEFT_OPEN, node->event->text, file_of(node), node->line,
		      "a STOP was skipped, so the call ends where the one around it did; it was "
		      "first started here");
}

void profi_report_left_open(const struct profi_log *log, const char *what_ended,
			    bool only_reentered)
{
	uint32_t steps = 0;

	/* Bounded, since the owner may still be moving its frames. */
	for (const struct profi_node *node = profi_top(log); node->event && steps < PROFI_MAX_NODES;
	     node = profi_below(node), steps++) {
		const char *file = file_of(node);
		uint64_t reentries = profi_call_reentries(node);

		if (profi_has_trait(node->event, PROFI_IS_FUNCTION))
			continue;
		if (reentries)
			profi_problem(PROFI_LEFT_OPEN, node->event->text, file, node->line,
				      "still open when %s ended, after %" PRIu64
				      " re-entries: was a STOP skipped? It was first started here",
				      what_ended, reentries);
		else if (!only_reentered)
			profi_problem(PROFI_LEFT_OPEN, node->event->text, file, node->line,
				      "still open when %s ended, and closed there; it was first "
				      "started here",
				      what_ended);
	}
}
