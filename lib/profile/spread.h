/* SPDX-License-Identifier: MIT */
/* Each rank's time in something. In a large job, neighbours share a bin that keeps its extremes. */
#ifndef PROFI_SPREAD_H
#define PROFI_SPREAD_H

#include <stdint.h>

enum {
	PROFI_SPREAD_BINS = 1024,
	PROFI_SPREAD_MOST_SHIFT = 22,
};

struct profi_times_of_ranks {
	uint64_t sum_ns, least_ns, most_ns;
};

struct profi_rank_bin {
	uint32_t ranks;   /* whose figures it holds; if 0, the rest means nothing */
	uint32_t busiest; /* the one with the most work */
	uint32_t host;    /* that one's, among the strings; only the run's spread has any */
	struct profi_times_of_ranks time, work; /* work is the time outside MPI */
};

/* A rank's bin is its number shifted right. Only the bins from first on are here. */
struct profi_spread {
	uint32_t shift, first, count;
	struct profi_rank_bin bins[];
};

/* Both give NULL without memory. */
struct profi_spread *profi_spread_new(uint32_t shift, uint32_t first, uint32_t count);
struct profi_spread *profi_spread_of_rank(uint32_t rank, uint64_t job_ranks, uint64_t time_ns,
					  uint64_t work_ns);

/* Either may be NULL. Of two processes of one rank, the longer counts. 0 or -ENOMEM. */
int profi_spread_merge(struct profi_spread **into, const struct profi_spread *from);

void profi_rank_bin_merge(struct profi_rank_bin *into, const struct profi_rank_bin *from);

/* All its bins as one. */
struct profi_rank_bin profi_spread_total(const struct profi_spread *spread);

/* NULL if the spread is, or has nothing for the rank. */
const struct profi_rank_bin *profi_spread_find(const struct profi_spread *spread, uint32_t rank);

#endif
