/* SPDX-License-Identifier: MIT */
/* Marking the profile of a process that has not come to its end, and saying where it was. */
#ifndef PROFI_UNFINISHED_H
#define PROFI_UNFINISHED_H

#include "core/snapshot/read_log.h"

struct profi_unfinished {
	uint32_t rank, pid;
	const char *fate;    /* of the process, such as "died" */
	bool is_lower_bound; /* the view's moment is only its last sign of life */
};

/* For how long a frame of the log's stack has been open. */
uint64_t profi_open_ns(const struct profi_view *view, const struct profi_log *log,
		       const struct profi_node *node);

/* Whom the thread's innermost call waits for; empty if it does not say. */
struct profi_phrase profi_awaited(const struct profi_log *log);

/* Adds a problem for the process, and one for each thread that is in an event. 0 or -ENOMEM. */
int profi_note_unfinished(const struct profi_view *view, const struct profi_unfinished *process,
			  struct profi_profile *profile);

#endif
