/* SPDX-License-Identifier: MIT */
/* The life of prof in a process: loading, starting, pausing, resetting and forking. */
#ifndef PROFI_LIFE_H
#define PROFI_LIFE_H

#include "core/state/settings.h"

extern struct profi_setting profi_enable_setting PROF_IMPL_HIDDEN;
extern struct profi_setting profi_clock_setting PROF_IMPL_HIDDEN;

/* Called in the elected copy, when it is loaded and in the child of a fork. */
void profi_load(void);
void profi_after_fork(void);

/* 0, or -ENOTSUP if prof is disabled. The caller holds a guard. */
int profi_ensure_started(void);
int profi_has_started(void);

/* For the last report of a process that was only sampled: no service starts. False if disabled. */
bool profi_start_to_report(void);

/* If prof starts later, the run is taken to begin now; the settings stay open. Needs the lock. */
void profi_mark_origin(void);

/* The same for a module, without the lock, unless the run has begun earlier. */
void profi_begin_by_now(void);

/* Sets the calling thread's log, starting prof if need be. -ENOTSUP if it is disabled. */
int profi_attach(struct prof_impl_log **self);

/* For modules: NULL if there is none. It starts prof, so that the environment has been read. */
const char *profi_setting_named(const char *name);

int profi_pause(void);
int profi_resume(void);
int profi_reset(void);

#endif
