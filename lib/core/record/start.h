/* SPDX-License-Identifier: MIT */
/* What a START means, where inline code cannot make it. All of it runs on the log's thread. */
#ifndef PROFI_START_H
#define PROFI_START_H

#include "core/log/log.h"

/* Those with a result give the event, or 0 for a name that is refused. */
prof_event_t profi_start(struct prof_impl_log *self, prof_event_t event, const char *file,
			 int line);

/* Finds or registers it, and counts the latter as overhead. NULL, and a problem, if it is refused.
 */
struct profi_name *profi_event_named(struct profi_log *log, const char *name, const char *file,
				     int line);

/* The same as a stretch of its own. 0 if the name is refused. */
prof_event_t profi_look_up(struct prof_impl_log *self, const char *name, const char *file,
			   int line);

#endif
