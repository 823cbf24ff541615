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
};

/*
 * Every rank calls it, and rank 0 ends with the whole, as one run. It is a binomial tree, in which
 * a rank sends once and receives at most log2(ranks) times. What is lost on the way is a problem.
 */
void profi_profile_reduce(struct profi_profile *profile, struct profi_link *link);

#endif
