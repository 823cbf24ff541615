/* SPDX-License-Identifier: MIT */
/* What a START means, where inline code cannot make it. All of it runs on the log's thread. */
#ifndef PROFI_START_H
#define PROFI_START_H

#include "core/record/log.h"

/* Those with a result give the event, or 0 for a name that is refused. */
prof_event_t profi_start(struct prof_impl_log *self, prof_event_t event, const char *file,
			 int line);
prof_event_t profi_start_name(struct prof_impl_log *self, const char *name, const char *file,
			      int line);

/*
 * For modules: a START on a worker. If it has no event open, the tree shows the call under the
 * context, which was another thread's top, and adds nothing there. That thread must still be alive.
 */
void profi_start_under(struct prof_impl_log *self, prof_event_t event,
		       const struct prof_impl_node *context);

/*
 * For modules: a whole call that ends now and took so many ticks of profi_read_clock(). Hooks are
 * not told. One that is aside is other threads' time: it has no self time, and takes none away.
 */
void profi_record_past(struct prof_impl_log *self, prof_event_t event, uint64_t ticks,
		       bool is_aside);
uint64_t profi_read_clock(void);

#endif
