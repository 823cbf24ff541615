/* SPDX-License-Identifier: MIT */
/* The one order in which every format lists a profile, whatever order its tables are in. */
#ifndef PROFI_ORDER_H
#define PROFI_ORDER_H

#include "analysis/ratios.h"
#include "analysis/spots.h"

/* Of a stage, or of the run, from profi_shares_find(). Wall times, summed over ranks. */
struct profi_times {
	double whole_ns;       /* inside events or not */
	double mpi_ns;         /* in which a thread was in MPI */
	double mpi_overlap_ns; /* of threads that were in the same MPI function at once */
	bool mpi_may_be_less;  /* threads may also have been in different ones at once */
};

struct profi_stage_view {
	const char *name;
	const struct profi_row *total; /* both are all zero if the profile has no such row */
	const struct profi_row *outside;
	struct profi_times times;
	uint64_t ranks; /* that could have been in it */
	uint32_t first_event;
	uint32_t end_event;
	uint32_t first_node;
	uint32_t end_node;
};

/* A path at its place in a depth-first walk. */
struct profi_place {
	uint32_t path;
	uint32_t parent; /* a position among the nodes, or PROFI_NONE */
	uint32_t depth;  /* 0 for a root */
};

struct profi_order {
	const struct profi_profile *profile;
	struct profi_stage_view *stages; /* by program, then first entry, then name */
	uint32_t stage_count;
	uint32_t event_count;
	uint32_t *events;          /* by stage, then the sorting (longest first), then name */
	struct profi_place *nodes; /* one for each path; siblings are ordered as events are */
	uint32_t *problems;        /* by kind, then most frequent first, then name */
	uint32_t *metadata;        /* by key */
	uint32_t *counters;        /* their names among the strings, by name */
	struct profi_run *runs;    /* by id */
	struct profi_peer *peers;  /* by sender, then receiver; the entry for the rest is last */
	struct profi_peak *peaks;  /* highest first, then by name */
	struct profi_spot_list spots[PROFI_SPOT_KINDS];
	bool threads_are_ranks;    /* there are several ranks, and no row has two threads of one */
	bool lacks_wall;           /* some row was stored without a wall time */
	bool goes_by_wall;         /* shares do, since sums over threads would differ */
	struct profi_times times;  /* of all stages */
	uint64_t *own_walls_ns;    /* by row; NULL unless it goes by wall */
	uint64_t *mpi_overlaps_ns; /* by row, of the MPI calls in it; NULL if there is none */
	struct profi_run summary;
	struct profi_row totals; /* summed in the order of stages, so that it rounds one way */
	struct profi_ratio ratios[PROFI_MOST_RATIOS];
	uint32_t ratio_count;
};

/* The order points into the profile. It needs freeing only after a success. */
int profi_order_build(struct profi_order *order, const struct profi_profile *profile);
void profi_order_free(struct profi_order *order);

/* The default order goes by wall time, or by the sum over threads where none was stored. */
static inline uint64_t profi_order_length_ns(const union profi_value *values, uint32_t flags)
{
	return values[flags & PROFI_LACKS_WALL ? PROFI_TIME : PROFI_WALL].count;
}

/* The same, summed over ranks. */
static inline uint64_t profi_wall_sum_ns(const union profi_value *values, uint32_t flags)
{
	return values[flags & PROFI_LACKS_WALL ? PROFI_TIME : PROFI_RANK_TIME].count;
}

/* By the profile's sorting, a heavier path comes before its siblings. */
uint64_t profi_order_weigh(const struct profi_profile *profile, const struct profi_path *path);

static inline const struct profi_row *profi_order_event(const struct profi_order *order, uint32_t i)
{
	return (const struct profi_row *)order->profile->rows.items + order->events[i];
}

static inline const struct profi_path *profi_order_path(const struct profi_order *order, uint32_t i)
{
	return (const struct profi_path *)order->profile->paths.items + order->nodes[i].path;
}

static inline const struct profi_problem *profi_order_problem(const struct profi_order *order,
							      uint32_t i)
{
	return (const struct profi_problem *)order->profile->problems.items + order->problems[i];
}

static inline const struct profi_metadata *profi_order_metadata(const struct profi_order *order,
								uint32_t i)
{
	return (const struct profi_metadata *)order->profile->metadata.items + order->metadata[i];
}

/* Sorted rows lie all over memory. A walk calls these at each step, to load those soon due. */
void profi_order_prefetch_event(const struct profi_order *order, uint32_t i);
void profi_order_prefetch_path(const struct profi_order *order, uint32_t i);

#endif
