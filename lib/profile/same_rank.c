/* SPDX-License-Identifier: MIT */
/*
 * A profile does not say when its calls took place, only when its process did. So processes are put
 * in lanes, in each of which one follows another and wall times add. The longest lane is a lower
 * bound of a wall time, and is right for workers that do the same thing at once or in turns.
 */
#include "profile/same_rank.h"

#include <errno.h>
#include <prof.h>

#include "base/heap.h"
#include "base/sort.h"
#include "profile/spots.h"

static const struct profi_run *run_of(const struct profi_profile *part)
{
	return part->runs.items;
}

static int by_start(const void *left, const void *right)
{
	const struct profi_run *a = run_of(*(const struct profi_profile *const *)left);
	const struct profi_run *b = run_of(*(const struct profi_profile *const *)right);
	int order = profi_compare(a->start_date_ns, b->start_date_ns);

	return order ? order : profi_compare(a->pid, b->pid);
}

/* The time in which any was there. */
static uint64_t elapsed_ns(const struct profi_profile *const *parts, size_t count)
{
	uint64_t ns = 0, longest_ns = 0, end_ns = 0;

	for (size_t i = 0; i < count; i++) {
		const struct profi_run *run = run_of(parts[i]);

		ns += profi_since(run->end_date_ns, profi_max(run->start_date_ns, end_ns));
		end_ns = profi_max(end_ns, run->end_date_ns);
		longest_ns = profi_max(longest_ns, run->elapsed_ns);
	}
	return profi_max(ns, longest_ns);
}

static void add_walls(union profi_value *values, uint32_t flags)
{
	if (!(flags & PROFI_LACKS_WALL))
		values[PROFI_WALL].count =
			profi_max(values[PROFI_WALL].count, values[PROFI_RANK_TIME].count);
}

/* Merges the first part, and each that follows the last one taken. Takes them off the list. */
static int merge_lane(struct profi_profile *into, const struct profi_profile **parts, size_t *count)
{
	struct profi_profile lane = {0};
	struct profi_run sums = {0};
	size_t left = 0;
	int error = 0;

	for (size_t i = 0; i < *count && !error; i++) {
		const struct profi_run *run = run_of(parts[i]);

		if (run->start_date_ns < sums.end_date_ns) {
			parts[left++] = parts[i];
			continue;
		}
		sums.end_date_ns = run->end_date_ns;
		sums.paused_ns += run->paused_ns;
		sums.overhead_ns += run->overhead_ns;
		error = profi_profile_merge(&lane, parts[i]);
	}
	*count = left;
	PROFI_EACH_ITEM (struct profi_row, row, lane.rows)
		add_walls(row->values, row->flags);
	PROFI_EACH_ITEM (struct profi_path, path, lane.paths)
		add_walls(path->values, path->flags);
	PROFI_EACH_ITEM (struct profi_run, run, lane.runs) {
		run->paused_ns = sums.paused_ns;
		run->overhead_ns = sums.overhead_ns;
	}
	if (!error)
		error = profi_profile_merge(into, &lane);
	profi_profile_free(&lane);
	return error;
}

/* The merge has taken every lane for a rank. */
static void settle_wall(union profi_value *values, uint32_t *flags, const struct profi_run *run)
{
	uint64_t wall = values[PROFI_WALL].count, sum = values[PROFI_RANK_TIME].count;

	if (run->ranks == 1 && !(*flags & PROFI_LACKS_WALL) &&
	    profi_since(profi_min(sum, run->elapsed_ns), wall) > wall / 10)
		*flags |= PROF_INFO_BOUNDED;
	values[PROFI_RANK_TIME].count = profi_min(sum, wall * run->ranks);
}

static void settle_spots(const struct profi_table *spots, const struct profi_run *run)
{
	PROFI_EACH_ITEM (struct profi_spot, spot, *spots) {
		spot->figures.ranks = profi_min(spot->figures.ranks, run->ranks);
		if (spot->figures.ranks == 1)
			spot->figures.min_rank_ns = spot->figures.max_rank_ns = spot->figures.ns;
	}
}

static void settle(struct profi_profile *profile, const struct profi_run *run)
{
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows) {
		union profi_value *values = row->values;

		settle_wall(values, &row->flags, run);
		values[PROFI_RANKS].count = profi_min(values[PROFI_RANKS].count, run->ranks);
		values[PROFI_WORK].count =
			profi_min(values[PROFI_WORK].count, values[PROFI_RANK_TIME].count);
		if (values[PROFI_RANKS].count == 1) {
			values[PROFI_MIN_RANK] = values[PROFI_WALL];
			values[PROFI_MAX_WORK] = values[PROFI_WORK];
		}
	}
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		settle_wall(path->values, &path->flags, run);
	settle_spots(&profile->hot_spots, run);
	settle_spots(&profile->callers, run);
}

int profi_same_rank_merge(struct profi_profile *into, const struct profi_profile **parts,
			  size_t count)
{
	uint64_t ranks = 1, all_ns;
	void *spare = profi_malloc(count * sizeof(void *));
	int error = 0;

	if (!spare)
		return -ENOMEM;
	profi_sort((void *)parts, count, sizeof(void *), by_start, spare);
	profi_free(spare);
	all_ns = elapsed_ns(parts, count);
	for (size_t i = 0; i < count; i++)
		ranks = profi_max(ranks, run_of(parts[i])->ranks);
	/* Rows of several ranks do not say what each one took, so nothing can be added to that. */
	while (count && !error)
		error = ranks > 1 ? profi_profile_merge(into, parts[--count])
				  : merge_lane(into, parts, &count);
	PROFI_EACH_ITEM (struct profi_run, run, into->runs) {
		run->ranks = ranks;
		run->elapsed_ns = all_ns;
		run->pid = 0;
		settle(into, run);
	}
	return error;
}
