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

struct profi_sampling {
	uint64_t period_ns; /* 0 for no samples */
	bool beats;         /* tells the observers a few times a second that the process lives */
	uint32_t wanted,
		unwanted; /* it counts threads with all the first marks, none of the second */
};

/* Once. */
int profi_sampler_prepare(const struct profi_sampling *sampling);

/* The series goes on from one start to the next. Starting returns 0 or a negative errno value. */
int profi_sampler_start(void);
void profi_sampler_stop(void);

/* In the child of a fork, which lacks the thread. A reset must follow. */
void profi_sampler_abandon(void);

void profi_sampler_reset(void);
int profi_sampler_collect(struct profi_profile *profile);

#endif
