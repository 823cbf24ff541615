/* SPDX-License-Identifier: MIT */
#include "analysis/shares.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/own_time.h"
#include "base/heap.h"

/* Over the longest thread. Two teams, one after the other, would have 2. */
#define MOST_TEAM_WALL 1.5

static uint64_t overlap_ns(const union profi_value *values, uint32_t flags)
{
	return profi_since(values[PROFI_TIME].count, profi_wall_sum_ns(values, flags));
}

/* Only the primary thread's call holds its last wait. The row "omp imbalance" has the truth. */
static bool is_openmp_region(const char *name)
{
	return strncmp(name, "omp parallel", strlen("omp parallel")) == 0 ||
	       strncmp(name, "omp teams", strlen("omp teams")) == 0;
}

/* A thread that lasted is not slow for having more time than those that came and went. */
static bool took_turns(const struct profi_order *order, const union profi_value *values)
{
	const char *most = profi_profile_find_metadata(order->profile, "threads_at_once");

	return most && (double)values[PROFI_THREADS].count >
			       (double)strtoull(most, NULL, 10) * (double)order->summary.ranks;
}

double profi_thread_imbalance(const struct profi_order *order, const char *name,
			      const union profi_value *values, uint32_t flags)
{
	double time = (double)values[PROFI_TIME].count, wall = (double)values[PROFI_WALL].count;
	double longest = (double)values[PROFI_MAX_THREAD].count;
	double others = time - longest * (double)order->summary.ranks;
	double overlap = (double)overlap_ns(values, flags);

	/* A wall time below the longest thread's is that of calls which overlap on one thread. */
	if (values[PROFI_THREADS].count < 2 || wall < longest || wall > MOST_TEAM_WALL * longest ||
	    overlap == 0 || 2 * overlap < others || (name && is_openmp_region(name)) ||
	    took_turns(order, values))
		return 0;
	return longest * (double)values[PROFI_THREADS].count / time;
}

uint64_t profi_mpi_overlap_ns(const struct profi_profile *profile, const struct profi_row *row)
{
	return profi_is_mpi_call(profile, row) ? overlap_ns(row->values, row->flags) : 0;
}

/* With one thread to a rank, self times add up to the wall time, even where events span stages. */
static bool needs_wall(const struct profi_order *order)
{
	const struct profi_row *rows = order->profile->rows.items;
	bool threaded = order->summary.threads > order->summary.ranks;

	for (uint32_t i = 0; i < order->profile->rows.count; i++)
		threaded |= rows[i].values[PROFI_THREADS].count > rows[i].values[PROFI_RANKS].count;
	return threaded && !order->lacks_wall;
}

static struct profi_times thread_times(const struct profi_order *order,
				       const struct profi_stage_view *stage)
{
	const union profi_value *total = stage->total->values;
	uint64_t ns = total[PROFI_SELF].count + total[PROFI_FILTERED].count;

	for (uint32_t i = stage->first_event; i < stage->end_event; i++)
		ns += profi_order_event(order, i)->values[PROFI_SELF].count;
	return (struct profi_times){.whole_ns = (double)ns,
				    .mpi_ns = (double)total[PROFI_MPI_TIME].count};
}

static void limit_times(struct profi_times *times, double most_ns)
{
	if (most_ns > 0 && times->whole_ns > most_ns)
		times->whole_ns = most_ns;
	if (times->mpi_ns > times->whole_ns) {
		times->mpi_ns = times->whole_ns;
		times->mpi_may_be_less = true;
	}
}

/* Only each MPI function's wall time is known, so threads in different ones count twice. */
static struct profi_times wall_times(const struct profi_order *order,
				     const struct profi_stage_view *stage)
{
	const union profi_value *total = stage->total->values;
	uint64_t whole = total[PROFI_RANK_TIME].count;
	uint64_t overlap = total[PROFI_FILTERED_OVERLAP].count;
	uint64_t longest_call = 0, mpi;
	struct profi_times times;

	for (uint32_t i = stage->first_event; i < stage->end_event; i++) {
		const struct profi_row *row = profi_order_event(order, i);

		/* An event may outlast the stage in which it started. */
		whole = profi_max(whole, profi_own_wall_ns(order, row));
		overlap += profi_mpi_overlap_ns(order->profile, row);
		if (profi_is_mpi_call(order->profile, row))
			longest_call = profi_max(longest_call, row->values[PROFI_RANK_TIME].count);
	}
	mpi = profi_since(total[PROFI_MPI_TIME].count, overlap);
	times = (struct profi_times){
		.whole_ns = total[PROFI_RANK_TIME].count ? (double)whole
							 : thread_times(order, stage).whole_ns,
		.mpi_ns = (double)mpi,
		.mpi_overlap_ns = (double)overlap,
		.mpi_may_be_less = overlap && profi_since(mpi, longest_call) > mpi / 100,
	};
	limit_times(&times, 0);
	return times;
}

static const struct profi_row *row_of_node(const struct profi_order *order, uint32_t node)
{
	const struct profi_path *path = profi_order_path(order, node);

	return profi_profile_event(order->profile, path->stage, path->name);
}

/* Hands the overlap of each MPI call to the events around it. */
static int find_mpi_overlaps(struct profi_order *order)
{
	const struct profi_row *rows = order->profile->rows.items;
	uint64_t *below = profi_calloc((size_t)order->profile->paths.count + 1, sizeof *below);

	order->mpi_overlaps_ns =
		below ? profi_calloc(order->profile->rows.count, sizeof *below) : NULL;
	for (uint32_t i = order->profile->paths.count; order->mpi_overlaps_ns && i--;) {
		const struct profi_path *path = profi_order_path(order, i);
		const struct profi_row *row = row_of_node(order, i);

		if (row && profi_is_mpi_call(order->profile, row))
			below[i] += overlap_ns(path->values, path->flags);
		else if (row)
			order->mpi_overlaps_ns[row - rows] += below[i];
		if (order->nodes[i].parent != PROFI_NONE)
			below[order->nodes[i].parent] += below[i];
	}
	profi_free(below);
	return order->mpi_overlaps_ns ? 0 : -ENOMEM;
}

int profi_shares_find(struct profi_order *order)
{
	struct profi_times *run = &order->times;

	order->goes_by_wall = needs_wall(order);
	order->own_walls_ns = order->goes_by_wall ? profi_own_walls_ns(order->profile) : NULL;
	if (order->goes_by_wall && !order->own_walls_ns)
		return -ENOMEM;
	for (uint32_t i = 0; i < order->stage_count; i++) {
		struct profi_stage_view *stage = &order->stages[i];

		stage->times =
			order->goes_by_wall ? wall_times(order, stage) : thread_times(order, stage);
		run->whole_ns += stage->times.whole_ns;
		run->mpi_ns += stage->times.mpi_ns;
		run->mpi_overlap_ns += stage->times.mpi_overlap_ns;
		run->mpi_may_be_less |= stage->times.mpi_may_be_less;
	}
	/* Threads may be in different stages at once. */
	if (order->goes_by_wall)
		limit_times(run, (double)order->summary.elapsed_ns * (double)order->summary.ranks);
	return run->mpi_overlap_ns > 0 ? find_mpi_overlaps(order) : 0;
}

uint64_t profi_event_mpi_ns(const struct profi_order *order, uint32_t event)
{
	const struct profi_row *row = profi_order_event(order, event);
	uint64_t ns = row->values[PROFI_MPI_TIME].count;

	if (order->mpi_overlaps_ns && !profi_is_mpi_call(order->profile, row)) {
		/* The tree no longer says which MPI calls were this event's. */
		if (order->profile->sorting.is_flat ||
		    order->totals.values[PROFI_FILTERED_OVERLAP].count)
			return 0;
		ns = profi_since(ns, order->mpi_overlaps_ns[order->events[event]]);
	}
	return profi_min(ns, profi_wall_sum_ns(row->values, row->flags));
}

double profi_event_mpi_share(const struct profi_order *order, uint32_t event)
{
	const struct profi_row *row = profi_order_event(order, event);
	uint64_t ns = profi_event_mpi_ns(order, event);

	return ns ? (double)ns / (double)profi_wall_sum_ns(row->values, row->flags) : 0;
}
