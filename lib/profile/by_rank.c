/* SPDX-License-Identifier: MIT */
/*
 * Ranks cannot agree beforehand on which events lead. So each offers many, and a merge drops the
 * shortest only when it must. One that leads in the end may then lack ranks on which it was short.
 */
#include "profile/by_rank.h"

#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "profile/wait_pairs.h"
#include "profile/waits.h"

enum {
	MOST_OFFERED = 256, /* rows, and as many paths */
	MOST_KEPT = 32,
	MOST_BINS = MOST_KEPT * PROFI_SPREAD_BINS,
};

/* All items are offered first, and then asked about in turn. */
struct leaders {
	uint32_t room, count;
	uint32_t ties;                  /* with the least of them, that have been admitted */
	uint64_t weights[MOST_OFFERED]; /* descending */
};

static void offer(struct leaders *leaders, uint64_t weight)
{
	uint32_t at = leaders->count;

	if (at == leaders->room && weight <= leaders->weights[--at])
		return;
	leaders->count = at + 1;
	for (; at && leaders->weights[at - 1] < weight; at--)
		leaders->weights[at] = leaders->weights[at - 1];
	leaders->weights[at] = weight;
}

static bool admits(struct leaders *leaders, uint64_t weight)
{
	if (!weight || !leaders->count)
		return false;
	if (weight != leaders->weights[leaders->count - 1])
		return weight > leaders->weights[leaders->count - 1];
	return leaders->ties < leaders->count &&
	       leaders->weights[leaders->count - ++leaders->ties] == weight;
}

static uint64_t wall_ns(const union profi_value *values)
{
	return values[PROFI_WALL].count;
}

static bool is_mpi_path(const struct profi_profile *profile, const struct profi_path *path)
{
	const struct profi_row *row = profi_profile_event(profile, path->stage, path->name);

	return row && profi_is_mpi_call(profile, row);
}

void profi_profile_find_work(struct profi_profile *profile)
{
	double wall = 0, time = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows) {
		if (row->values[PROFI_MPI_TIME].count && profi_is_mpi_call(profile, row)) {
			wall += (double)wall_ns(row->values);
			time += (double)row->values[PROFI_TIME].count;
		}
	}
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows) {
		uint64_t mpi_ns = row->values[PROFI_MPI_TIME].count;

		if (mpi_ns && wall < time && !profi_is_mpi_call(profile, row))
			mpi_ns = profi_whole((double)mpi_ns * wall / time);
		row->values[PROFI_WORK].count = profi_since(wall_ns(row->values), mpi_ns);
		row->values[PROFI_MAX_WORK] = row->values[PROFI_WORK];
		row->flags &= ~PROFI_LACKS_WORK;
	}
}

uint64_t profi_stage_init_ns(const struct profi_profile *profile, const char *stage)
{
	static const char *const names[] = {"MPI_Init", "MPI_Init_thread"};
	const struct profi_row *last =
		profi_profile_find_row(profile, PROFI_ROW_EVENT, stage, "MPI_Finalize");
	uint64_t ns = 0;

	for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
		const struct profi_row *row =
			profi_profile_find_row(profile, PROFI_ROW_EVENT, stage, names[i]);

		ns = profi_max(ns, row ? wall_ns(row->values) : 0);
	}
	/* The rank that came to the end last waited for no other. */
	return ns + (last && last->values[PROFI_CALLS].count ? last->values[PROFI_MIN].count : 0);
}

static int spread_run(struct profi_profile *profile, uint32_t rank, uint64_t job_ranks)
{
	const struct profi_run run = profi_profile_summary(profile);
	const char *host = profi_profile_find_metadata(profile, "host");
	uint64_t ns = profi_since(run.elapsed_ns, run.paused_ns), mpi_ns = 0, init_ns = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows) {
		if (row->kind != PROFI_ROW_STAGE || !row->values[PROFI_MPI_TIME].count)
			continue;
		mpi_ns += profi_since(wall_ns(row->values), row->values[PROFI_WORK].count);
		init_ns += profi_stage_init_ns(profile, profi_text(profile, row->stage));
	}
	profile->spread = profi_spread_of_rank(rank, job_ranks, profi_since(ns, init_ns),
					       profi_since(ns, profi_max(mpi_ns, init_ns)));
	if (profile->spread && host)
		profile->spread->bins->host = profi_strings_find(&profile->strings, host);
	return profile->spread ? 0 : -ENOMEM;
}

static int spread_rows(struct profi_profile *profile, uint32_t rank, uint64_t job_ranks)
{
	struct leaders leaders = {.room = MOST_OFFERED};

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		offer(&leaders, wall_ns(row->values));
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows) {
		if (!admits(&leaders, wall_ns(row->values)))
			continue;
		row->spread = profi_spread_of_rank(rank, job_ranks, wall_ns(row->values),
						   row->values[PROFI_WORK].count);
		if (!row->spread)
			return -ENOMEM;
	}
	return 0;
}

static int spread_paths(struct profi_profile *profile, uint32_t rank, uint64_t job_ranks)
{
	uint64_t *mpi_ns = profi_calloc((size_t)profile->paths.count + 1, sizeof *mpi_ns);
	struct profi_path *paths = profile->paths.items;
	struct leaders leaders = {.room = MOST_OFFERED};
	int error = mpi_ns ? 0 : -ENOMEM;

	for (uint32_t i = 0; i < profile->paths.count; i++)
		offer(&leaders, wall_ns(paths[i].values));
	for (uint32_t i = profile->paths.count; !error && i--;) {
		uint64_t ns = wall_ns(paths[i].values);

		if (is_mpi_path(profile, &paths[i]))
			mpi_ns[i] = ns;
		if (paths[i].parent != PROFI_NONE)
			mpi_ns[paths[i].parent] += mpi_ns[i];
		if (!admits(&leaders, ns))
			continue;
		paths[i].spread =
			profi_spread_of_rank(rank, job_ranks, ns, profi_since(ns, mpi_ns[i]));
		error = paths[i].spread ? 0 : -ENOMEM;
	}
	profi_free(mpi_ns);
	return error;
}

#define DROP(pointer) (profi_free(pointer), (void)((pointer) = NULL))

/* One call on each thread has no course. */
static uint64_t course_weight(const struct profi_row *row)
{
	return row->course && row->values[PROFI_CALLS].count > row->values[PROFI_THREADS].count
		       ? wall_ns(row->values)
		       : 0;
}

static void trim_courses(struct profi_profile *profile)
{
	struct leaders leaders = {.room = MOST_KEPT};

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		offer(&leaders, course_weight(row));
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows)
		if (row->course && !admits(&leaders, course_weight(row)))
			DROP(row->course);
}

static void trim_rows(struct profi_profile *profile, enum profi_row_kind kind, uint32_t room)
{
	struct leaders leaders = {.room = room};

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		if (row->spread && row->kind == kind)
			offer(&leaders, wall_ns(row->values));
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows)
		if (row->spread && row->kind == kind && !admits(&leaders, wall_ns(row->values)))
			DROP(row->spread);
}

/* An event's only path would say the same as its row. */
static uint64_t path_weight(const struct profi_profile *profile, const struct profi_path *path,
			    bool is_final)
{
	const struct profi_row *row = profi_profile_event(profile, path->stage, path->name);
	bool is_only = row && row->values[PROFI_CALLS].count == path->values[PROFI_CALLS].count;

	return is_only ? (is_final ? 0 : wall_ns(path->values) / MOST_OFFERED)
		       : wall_ns(path->values);
}

static void trim_paths(struct profi_profile *profile, uint32_t room, bool is_final)
{
	struct leaders leaders = {.room = room};

	PROFI_EACH_ITEM (const struct profi_path, path, profile->paths)
		if (path->spread)
			offer(&leaders, path_weight(profile, path, is_final));
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		if (path->spread && !admits(&leaders, path_weight(profile, path, is_final)))
			DROP(path->spread);
}

static void trim(struct profi_profile *profile, uint32_t room, bool is_final)
{
	trim_courses(profile);
	trim_rows(profile, PROFI_ROW_STAGE, room);
	trim_rows(profile, PROFI_ROW_EVENT, room);
	trim_paths(profile, room, is_final);
}

int profi_profile_seal_part(struct profi_profile *profile, uint32_t rank, uint64_t job_ranks)
{
	trim_courses(profile);
	if (job_ranks < 2 && rank == 0)
		return 0;
	return profi_waits_add_pairs(profile) || spread_run(profile, rank, job_ranks) ||
			       spread_rows(profile, rank, job_ranks) ||
			       spread_paths(profile, rank, job_ranks)
		       ? -ENOMEM
		       : 0;
}

void profi_profile_trim(struct profi_profile *profile)
{
	uint32_t bins = profile->spread ? profile->spread->count : 1;

	trim(profile, (uint32_t)profi_min(MOST_BINS / bins, MOST_OFFERED), false);
}

int profi_profile_settle(struct profi_profile *profile)
{
	const struct profi_run run = profi_profile_summary(profile);
	bool is_whole = run.ranks >= run.job_ranks;
	int error = run.ranks > 1 && profile->runs.count == 1 ? profi_waits_estimate(profile) : 0;

	/* Other files may yet bring the rest of the job. */
	if (!is_whole) {
		profi_profile_trim(profile);
		return error;
	}
	trim(profile, MOST_KEPT, true);
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		DROP(path->samples);
	return error;
}
