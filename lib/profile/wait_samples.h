/* SPDX-License-Identifier: MIT */
/* The samples of MPI calls from which waits.c tells waiting from transfer. */
#ifndef PROFI_WAIT_SAMPLES_H
#define PROFI_WAIT_SAMPLES_H

#include <stdint.h>

/* What a call could not return without. The first two combine. */
enum profi_role {
	PROFI_ROLE_SEND = 1,
	PROFI_ROLE_RECEIVE = 2,
	PROFI_ROLE_EXCHANGE = 3,
	PROFI_ROLE_COLLECTIVE = 4,
	PROFI_ROLE_OPEN = 5, /* it had not returned */
	PROFI_ROLE_PAIR =
		6, /* a wait, and the blocking call that is the other half of its exchange */
	PROFI_ROLE_POLL = 7, /* it asked, and nothing was done */
	PROFI_ROLES,
};

/* By role, as JSON has them. */
#define PROFI_ROLE_KEYS "", "send", "receive", "exchange", "collective", "open", "pair", "poll"

enum {
	PROFI_SAMPLED_CALLS = 32,
	PROFI_SIZE_CLASSES = 16,
};

#define PROFI_NOT_SAMPLED UINT64_MAX

/* Class 0 is under 4 KiB, and each next one reaches 8 times as far. */
static inline uint32_t profi_size_class(uint64_t bytes)
{
	uint32_t size_class = bytes >> 12 ? (uint32_t)(54 - __builtin_clzll(bytes)) / 3 : 0;

	return size_class < PROFI_SIZE_CLASSES ? size_class : PROFI_SIZE_CLASSES - 1;
}

/* The calls of one path that have one role and size. Times are nanoseconds, or in a log ticks. */
struct profi_wait_sample {
	uint32_t role, size_class;
	uint64_t threads, calls, time;
	/* The first call and some later ones, which have the same numbers on all ranks. A merge
	 * keeps the shortest of each. */
	uint64_t lengths[PROFI_SAMPLED_CALLS];
};

struct profi_wait_samples {
	uint32_t count;
	struct profi_wait_sample items[]; /* by role, then size */
};

/* The first may point to NULL. 0 or -ENOMEM. */
int profi_wait_samples_add(struct profi_wait_samples **samples,
			   const struct profi_wait_sample *sample);
int profi_wait_samples_merge(struct profi_wait_samples **into,
			     const struct profi_wait_samples *from);

void profi_keep_shorter(struct profi_wait_sample *into, const struct profi_wait_sample *from);

#endif
