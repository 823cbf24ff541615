/* SPDX-License-Identifier: MIT */
/* Merging the profiles of a group of ranks, over any means of sending bytes. */
#ifndef PROFI_REDUCE_H
#define PROFI_REDUCE_H

#include "profile/profile.h"

struct profi_link {
	uint32_t rank; /* within the group */
	uint32_t ranks;

	/* Each gives 0 or a negative errno value, and never leaves the other side waiting. */
	int (*send)(struct profi_link *link, uint32_t to, const void *data, size_t size);
	int (*receive)(struct profi_link *link, uint32_t from, void **data,
		       size_t *size);                                       /* malloc */
	int (*broadcast)(struct profi_link *link, void *data, size_t size); /* from rank 0 */

	/* For a job's last merge, which calls it first: finds the group, and sets the two numbers.
	 * False on a rank that is left out. */
	bool (*gather)(struct profi_link *link);

	/* What the job calls one of the group's ranks, in the same order. May be NULL. */
	uint32_t (*job_rank)(struct profi_link *link, uint32_t rank);
};

static inline uint32_t profi_link_job_rank(struct profi_link *link, uint64_t rank)
{
	return link->job_rank ? link->job_rank(link, (uint32_t)rank) : (uint32_t)rank;
}

/*
 * Every rank calls it, and rank 0 ends with the whole, as one run. It is a binomial tree, in which
 * a rank sends once and receives at most log2(ranks) times. What is lost on the way is a problem.
 */
void profi_profile_reduce(struct profi_profile *profile, struct profi_link *link);

#endif
