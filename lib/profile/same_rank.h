/* SPDX-License-Identifier: MIT */
/* Processes that share a rank: a parent and its children, or the programs of one script. */
#ifndef PROFI_SAME_RANK_H
#define PROFI_SAME_RANK_H

#include "profile/profile.h"

/*
 * Merges them into an empty profile, in which they count like threads and are no ranks themselves.
 * Each part has one run, with its dates, and may hold other ranks too. It reorders the list.
 */
int profi_same_rank_merge(struct profi_profile *into, const struct profi_profile **parts,
			  size_t count);

#endif
