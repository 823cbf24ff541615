/* SPDX-License-Identifier: MIT */
/*
 * An event's calls and time over the course of a run, in bins that double in width as the run goes
 * on. Moments count from the process's own beginning, in nanoseconds, or in a log in ticks.
 */
#ifndef PROFI_COURSE_H
#define PROFI_COURSE_H

#include <stdint.h>

enum {
	PROFI_COURSE_BINS = 64,
	PROFI_COURSE_MOST_SHIFT = 58,
	PROFI_CALL_PARTS = 1000, /* a call that spans bins is shared among them */
};

struct profi_course_bin {
	uint64_t call_parts, time;
};

/* All zero is empty. */
struct profi_course {
	uint32_t shift; /* a bin's width is 2 to this */
	struct profi_course_bin bins[PROFI_COURSE_BINS];
};

/* Spreads the amounts evenly from one moment to the other. Another thread may be reading. */
void profi_course_add(struct profi_course *course, uint64_t from, uint64_t to,
		      struct profi_course_bin amounts);

/* Either may be NULL, and the first is then allocated. 0 or -ENOMEM. */
int profi_course_merge(struct profi_course **into, const struct profi_course *from);

/* Up to the last bin that holds anything. */
uint32_t profi_course_length(const struct profi_course *course);

/* The bins from first to before end. */
struct profi_course_bin profi_course_sum(const struct profi_course *course, uint32_t first,
					 uint32_t end);

/* 0 if there are no calls. */
static inline double profi_time_per_call(struct profi_course_bin bin)
{
	return bin.call_parts ? (double)bin.time * PROFI_CALL_PARTS / (double)bin.call_parts : 0;
}

#endif
