/* SPDX-License-Identifier: MIT */
/* One run's elapsed time, divided among the events that cause it. */
#ifndef PROFI_SCALE_SPLIT_H
#define PROFI_SCALE_SPLIT_H

#include "profile/profile.h"

enum profi_scale_cause {
	PROFI_SCALE_SERIAL,    /* work, and the wait for a rank that works alone */
	PROFI_SCALE_IMBALANCE, /* the wait for a rank or thread that has more of the work */
	PROFI_SCALE_WAITING,   /* the waiting in MPI that no event's work explains */
	PROFI_SCALE_TRANSFER,
	PROFI_SCALE_CAUSES,
};

/* Each is a mean over the run's ranks. */
struct profi_scale_parts {
	double ns[PROFI_SCALE_CAUSES];
};

struct profi_scale_charge {
	struct profi_scale_parts parts; /* a stage's are its time outside events */
	double overlap_ns; /* the work that a stage's events count twice, as they ran side by side
			    */
};

struct profi_scale_split {
	struct profi_scale_charge *rows; /* by position */
	double ended_ns;                 /* unexplained waiting of ranks that had ended already */
	bool lacks_wait;                 /* so waiting and transfer are known only as a sum */
};

/* Less overlaps, it adds up to the elapsed time. The caller frees the rows. False without memory.
 */
bool profi_scale_split(struct profi_scale_split *split, const struct profi_profile *run);

static inline double profi_scale_sum(struct profi_scale_parts parts)
{
	double sum = 0;

	for (int cause = 0; cause < PROFI_SCALE_CAUSES; cause++)
		sum += parts.ns[cause];
	return sum;
}

#endif
