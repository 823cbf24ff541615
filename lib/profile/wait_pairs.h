/* SPDX-License-Identifier: MIT */
/* Exchanges that are made of a blocking call and a wait, either of which may do the transfer. */
#ifndef PROFI_WAIT_PAIRS_H
#define PROFI_WAIT_PAIRS_H

#include "profile/profile.h"

struct profi_wait_site {
	const struct profi_path *path;
	const struct profi_wait_sample *sample;
};

/* False for MPI_Wait and its kin. */
bool profi_is_blocking(const struct profi_profile *profile, const struct profi_path *path);

/* Finds a wait for large receives and as many MPI_Send beside it, or the other way round. */
bool profi_find_pair(const struct profi_profile *profile, const struct profi_path *wait,
		     uint32_t size_class, struct profi_wait_site halves[2]);

/* For one process, before it merges. 0 or -ENOMEM. */
int profi_waits_add_pairs(struct profi_profile *profile);

#endif
