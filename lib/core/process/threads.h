/* SPDX-License-Identifier: MIT */
/* Giving threads their logs, and taking the logs back. */
#ifndef PROFI_THREADS_H
#define PROFI_THREADS_H

#include "core/log/log.h"

/* At the start, with the lock. The main thread gets its log even if it never records. */
int profi_threads_start(void);

/* Sets the calling thread's log, once prof has started. The caller holds a guard. */
int profi_threads_attach(struct prof_impl_log **self);

/* That thread is prof's own, and gets no log even if it runs the program's code. 0 is none. */
void profi_threads_exclude(pid_t thread_id);

/* In the child of a fork: the calling thread is the main one now, and the only one. */
void profi_threads_after_fork(void);

/* Visits the logs of running threads, without the lock, which the visitor must not take either. */
void profi_threads_visit(void (*visit)(const struct profi_log *log, void *arg), void *arg);

/* In the child of a fork, where a visitor may have been left behind. */
void profi_threads_claim(void);

#endif
