/* SPDX-License-Identifier: MIT */
/* The life of prof in a process: loading, starting, pausing, resetting, forking and ending. */
#ifndef PROFI_LIFE_H
#define PROFI_LIFE_H

/* Called in the elected copy, when it is loaded, in the child of a fork, and at exit. */
void profi_load(void);
void profi_after_fork(void);
void profi_exit(void);

/* 0, or -ENOTSUP if prof is disabled. The caller holds a guard. */
int profi_ensure_started(void);

int profi_init(int *argc, char ***argv);
int profi_finalize(void);
int profi_report(const char *outputs);
int profi_pause(void);
int profi_resume(void);
int profi_reset(void);

#endif
