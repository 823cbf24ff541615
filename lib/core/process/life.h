/* SPDX-License-Identifier: MIT */
/* The life of prof in a process: loading, starting, pausing, resetting, forking and ending. */
#ifndef PROFI_LIFE_H
#define PROFI_LIFE_H

#include "core/state/module.h"

/* Called in the elected copy, when it is loaded, in the child of a fork, and at exit. */
void profi_load(void);
void profi_after_fork(void);
void profi_exit(void);

/* 0, or -ENOTSUP if prof is disabled. The caller holds a guard. */
int profi_ensure_started(void);

/* If prof starts later, the run is taken to begin now; the settings stay open. Needs the lock. */
void profi_mark_origin(void);

/* The first writes the setting's files, so that the exit need not; the second, the given outputs.
 */
int profi_write_merged_files(struct profi_profile *profile);
int profi_write_report(struct profi_profile *profile, const char *outputs, bool is_merged);

/* modules.c. The first offer for a role holds it, and is what every later one gets back. */
const void *profi_claim(const char *role, const void *offer);
int profi_has_started(void);
void profi_module_problem(enum profi_problem_kind kind, const char *name, const char *why);

int profi_init(int *argc, char ***argv);
int profi_finalize(void);
int profi_report(const char *outputs);
int profi_pause(void);
int profi_resume(void);
int profi_reset(void);

#endif
