/* SPDX-License-Identifier: MIT */
/*
 * The thread that takes the samples. It never takes the registry's lock, and these calls all need
 * that lock.
 */
#ifndef PROFI_SAMPLER_THREAD_H
#define PROFI_SAMPLER_THREAD_H

#include "profile/profile.h"

/* In a log's marks, beside the program's: its thread has recorded, and it has ended. */
#define PROFI_MARK_ALIVE 0x40000000U
#define PROFI_MARK_ENDED 0x80000000U

/* Once. It will count the threads that have all the wanted marks, and none of the unwanted. */
int profi_sampler_prepare(uint64_t period_ns, uint32_t wanted, uint32_t unwanted);

/* The series goes on from one start to the next. Starting returns 0 or a negative errno value. */
int profi_sampler_start(void);
void profi_sampler_stop(void);

/* In the child of a fork, which lacks the thread. A reset must follow. */
void profi_sampler_abandon(void);

void profi_sampler_reset(void);
int profi_sampler_collect(struct profi_profile *profile);

#endif
