/* SPDX-License-Identifier: MIT */
/*
 * The threads that are sampled. There is no thread of prof's own: the C and C++ libraries slow down
 * once a process has a second, and some system calls then fail. Each call takes the lock of
 * base/elf/code.h itself, and does nothing unless sampling has begun.
 */
#ifndef PROFI_HOTSPOTS_THREADS_H
#define PROFI_HOTSPOTS_THREADS_H

#include "core/log/log.h"

/* Samples every thread with this period from now on; with 0, none. Earlier samples are dropped. */
void profi_sampling_begin(uint64_t period_ns);
uint64_t profi_sampling_period_ns(void);

/* In the child of a fork, which has inherited no event and no timer. */
void profi_sampling_after_fork(void);

/* The calling thread has just begun, or records in this log. */
void profi_sampling_add_new_thread(void);
void profi_sampling_bind(struct profi_log *log);
void profi_sampling_unbind(struct profi_log *log);

/* For those that began unseen, as in a library's constructor. */
void profi_sampling_find_threads(void);

/* Charges the samples that wait: those of the log's own thread, or with NULL those of all. */
void profi_sampling_settle(struct profi_log *log);
void profi_sampling_restart(void);

/*
 * For a report: settles all, and keeps the lock until the second call. Gives the threads that could
 * not be sampled, and sets why.
 */
uint64_t profi_sampling_hold(int *error);
void profi_sampling_release(void);

#endif
