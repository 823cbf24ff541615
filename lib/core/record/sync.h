/* SPDX-License-Identifier: MIT */
/* Setting a log up, and keeping it in step with the registry. */
#ifndef PROFI_SYNC_H
#define PROFI_SYNC_H

#include "core/log/log.h"

struct profi_log *profi_log_create(void);

/* Makes the log of a thread that is gone as good as new. Needs the lock. */
void profi_log_renew(struct profi_log *log);

/* Forgets all figures, and restarts what is open from the given moment. Needs the lock. */
void profi_log_clear(struct profi_log *log, uint64_t restart_ticks);

/* Closes all open calls without recording them, and excuses their STOPs. No next START is inline.
 */
void profi_log_abandon_calls(struct profi_log *log);

void profi_log_catch_up(struct profi_log *log);

/* The owner calls this first on every path through the library. */
static inline void profi_log_sync(struct profi_log *log)
{
	if (PROF_IMPL_UNLIKELY(prof_impl_gate(&log->head) != log->open_gate ||
			       PROFI_LOAD(profi_registry.notices) != log->notices))
		profi_log_catch_up(log);
}

#endif
