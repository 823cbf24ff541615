/* SPDX-License-Identifier: MIT */
/* What a START means, where inline code cannot make it. All of it runs on the log's thread. */
#ifndef PROFI_START_H
#define PROFI_START_H

#include <string.h>

#include "core/record/log.h"

/* Those with a result give the event, or 0 for a name that is refused. */
prof_event_t profi_start(struct prof_impl_log *self, prof_event_t event, const char *file,
			 int line);
prof_event_t profi_start_name(struct prof_impl_log *self, const char *name, const char *file,
			      int line);

/* Finds or registers it, and counts the latter as overhead. NULL, and a problem, if it is refused.
 */
struct profi_name *profi_event_named(struct profi_log *log, const char *name, const char *file,
				     int line);

bool profi_is_named_at_length(struct profi_log *log, const struct profi_name *event,
			      const char *name);

/*
 * Either may be NULL. Only a long name counts as overhead: a short one is compared while the clock
 * is being read, and to time that would cost more than it does.
 */
static inline bool profi_is_named(struct profi_log *log, const struct profi_name *event,
				  const char *name)
{
	const uint32_t longest_short = 128;

	if (!event || !name)
		return false;
	return PROF_IMPL_LIKELY(event->length <= longest_short)
		       ? strcmp(event->text, name) == 0
		       : profi_is_named_at_length(log, event, name);
}

#endif
