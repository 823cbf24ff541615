/* SPDX-License-Identifier: MIT */
/* Putting the ranks of a job on one time base, which is rank 0's CLOCK_MONOTONIC. */
#ifndef PROFI_TRACE_RANK_CLOCKS_H
#define PROFI_TRACE_RANK_CLOCKS_H

#include "profile/reduce.h"

struct profi_alignment {
	int64_t offset_ns;   /* added to this rank's clock */
	int64_t error_ns;    /* by how much that may be wrong */
	int64_t earliest_ns; /* the first beginning of any rank, on rank 0's clock */
};

/* Collective. A rank that has no beginning gives INT64_MAX. Without a link it is alone. */
struct profi_alignment profi_align_ranks(struct profi_link *link, int64_t begin_ns);

/* Takes a message of exactly this size. 0 or a negative errno value. */
int profi_link_receive_into(struct profi_link *link, uint32_t from, void *data, size_t size);

#endif
