/* SPDX-License-Identifier: MIT */
/* What a STOP means, where the usual steps do not serve. All of it runs on the log's thread. */
#ifndef PROFI_STOP_H
#define PROFI_STOP_H

#include "core/log/log.h"

void profi_stop(struct prof_impl_log *self, prof_event_t event, const char *file, int line);

/* Gives the event, or 0 for a name that is refused. */

/*
 * For modules: a STOP that first adds the charges, and the call's own time to one more count. The
 * event may be 0, for a call that has none.
 */
void profi_stop_counted(struct prof_impl_log *self, prof_event_t event,
			struct profi_charges *charges, enum profi_count time);

/* For the charges of the innermost call, which was made from there. NULL if it cannot be had. */
struct profi_caller *profi_new_caller(struct prof_impl_log *self, uintptr_t return_address);

/* For an orphan that starts again: ends it, and those left open with it, where their parent did. */
void profi_stop_skipped(struct profi_log *log, const struct profi_node *orphan);

/* The same for all orphans, once no STOP can come. */
void profi_stop_orphans(struct profi_log *log);

/* Ends every open call of a thread that is about to exit. */
void profi_stop_all(struct profi_log *log);

#endif
