/* SPDX-License-Identifier: MIT */
#include "model/profiles.h"

#include <math.h>
#include <prof.h>

#include "model/random.h"
#include "profile/by_rank.h"
#include "profile/series.h"

enum {
	BITS = 54, /* past a double's digits, and too few for a sum to overflow */
	MAX_BINS = 6,
	CROWD = 200, /* two of which have more names than a series keeps */
};

static const char *const names[] = {"a",    "main",         "",    "\"q\"\\x41\n",
				    "\xff", "\xef\xbf\xbd", "\xfe"};
static const char *const stages[] = {"main", "a", "\xc3"};

/* Often small, so that there are ties. */
static uint64_t random_count(uint64_t *random)
{
	return random_size(random, one_in(random, 2) ? 2 : BITS);
}

static double random_real(uint64_t *random)
{
	return (double)random_count(random) / 7;
}

static uint32_t random_flags(uint64_t *random)
{
	return one_in(random, 4) ? random_below(random, 2 * PROF_INFO_PARTIAL) : 0;
}

/* Going by the table, it covers a new metric too. */
static void fill_sums(uint64_t *random, union profi_value *values, int count, unsigned place)
{
	for (int id = 0; id < count; id++) {
		const struct profi_metric *metric = &profi_metrics[id];

		if (!(metric->places & place) || metric->needs != PROFI_NOTHING ||
		    id == PROFI_RANKS || id == PROFI_MPI_WAIT ||
		    (metric->rule != PROFI_RULE_SUM && metric->rule != PROFI_RULE_QUADRATURE) ||
		    one_in(random, 3))
			continue;
		if (metric->unit == PROFI_UNIT_COUNT || metric->unit == PROFI_UNIT_NS)
			values[id].count = random_count(random);
		else
			values[id].real = random_real(random);
	}
}

static void fill_calls(uint64_t *random, struct profi_row *row)
{
	union profi_value *values = row->values;

	values[PROFI_CALLS].count = random_below(random, 4);
	if (!values[PROFI_CALLS].count) {
		values[PROFI_TIME].count = values[PROFI_FLOPS].count = 0;
		return;
	}
	values[PROFI_MIN].count = random_count(random);
	values[PROFI_MAX].count = values[PROFI_MIN].count + random_count(random);
	values[PROFI_STDDEV].real = random_real(random) / 1e9;
	values[PROFI_FLOPS_STDDEV].real = random_real(random);
	for (uint64_t i = 0; i < values[PROFI_CALLS].count; i++)
		assert_int_equal(profi_histogram_add(&row->durations_ns, random_count(random), 1),
				 0);
	if (one_in(random, 2)) {
		values[PROFI_MEMORY_PEAK].count = 1 + random_count(random);
		values[PROFI_MEMORY_GROWTH].real = (double)random_size(random, 30) - 4096;
	}
}

static struct profi_row *add_row(uint64_t *random, struct profi_profile *profile,
				 enum profi_row_kind kind, const char *stage, const char *name)
{
	static const unsigned places[] = {[PROFI_ROW_EVENT] = PROFI_IN_EVENT,
					  [PROFI_ROW_STAGE] = PROFI_IN_STAGE,
					  [PROFI_ROW_OUTSIDE] = PROFI_IN_TOTALS};
	struct profi_row *row = profi_profile_row(profile, kind, stage, name);

	assert_non_null(row);
	for (unsigned threads = 1 + random_below(random, 2); threads; threads--) {
		struct profi_row thread = {
			.flags = kind == PROFI_ROW_OUTSIDE ? 0 : random_flags(random)};

		fill_sums(random, thread.values, PROFI_STORED_METRICS, places[kind]);
		if (kind == PROFI_ROW_EVENT)
			fill_calls(random, &thread);
		if (kind == PROFI_ROW_STAGE)
			thread.values[PROFI_FIRST].count = random_count(random);
		thread.values[PROFI_OVERLAP_TIME].count = random_count(random);
		profi_row_seal_thread(&thread);
		assert_int_equal(profi_row_merge(row, &thread), 0);
		profi_row_free(&thread);
	}
	return row;
}

static void add_event(uint64_t *random, struct profi_profile *profile, const char *stage,
		      const char *name)
{
	struct profi_row *row = add_row(random, profile, PROFI_ROW_EVENT, stage, name);
	uint64_t calls = row->values[PROFI_CALLS].count;
	const char *counter = RANDOM_ITEM(random, names);
	struct profi_counter_sum sum = {.value = random_count(random)};

	if (calls > row->values[PROFI_THREADS].count) {
		struct profi_course course = {0};

		profi_course_add(
			&course, random_count(random), random_count(random),
			(struct profi_course_bin){calls * PROFI_CALL_PARTS, random_count(random)});
		assert_int_equal(profi_course_merge(&row->course, &course), 0);
	}
	if (one_in(random, 2))
		row->class_name = profi_strings_get(&profile->strings, RANDOM_ITEM(random, names));
	if (one_in(random, 2))
		return;
	assert_int_equal(profi_profile_list_counter(profile, counter), 0);
	sum.calls = random_below(random, calls + 1);
	if (sum.calls)
		assert_int_equal(profi_profile_add_counter(profile, stage, name, counter, sum), 0);
	if (profi_row_has_partial_counter(profile, row))
		row->flags |= PROF_INFO_ESTIMATED;
}

static void add_branch(uint64_t *random, struct profi_profile *profile, const char *stage)
{
	uint32_t parent = PROFI_NONE;

	do {
		struct profi_path *path =
			profi_profile_path(profile, stage, RANDOM_ITEM(random, names), parent);

		assert_non_null(path);
		parent = (uint32_t)(path - (struct profi_path *)profile->paths.items);
		path->flags = random_flags(random);
		path->flags |= one_in(random, 4) ? PROFI_PATH_WORKERS : 0;
		fill_sums(random, path->values, PROFI_TREE_METRICS, PROFI_IN_TREE);
		path->values[PROFI_MAX_THREAD].count = random_count(random);
		path->values[PROFI_OVERLAP_TIME].count = random_count(random);
		profi_seal_wall(path->values, &path->flags);
	} while (!one_in(random, 2));
}

static void add_stage(uint64_t *random, struct profi_profile *profile, const char *stage)
{
	add_row(random, profile, PROFI_ROW_STAGE, stage, NULL);
	if (one_in(random, 2))
		add_row(random, profile, PROFI_ROW_OUTSIDE, stage, NULL);
	for (size_t i = 0; i < LENGTH(names); i++)
		if (one_in(random, 3))
			add_event(random, profile, stage, names[i]);
	while (!one_in(random, 3))
		add_branch(random, profile, stage);
}

static void add_notes(uint64_t *random, struct profi_profile *profile, uint32_t rank)
{
	const char *kind = one_in(random, 2) ? "overlap" : "unfinished";
	const char *name = RANDOM_ITEM(random, names), *text = RANDOM_ITEM(random, names);
	uint32_t peer = one_in(random, 4) ? PROFI_NONE : random_below(random, 3);
	uint64_t count = 1 + random_count(random), bytes = random_count(random);

	assert_int_equal(profi_profile_add_problem(profile, kind, name, text, count), 0);
	assert_int_equal(profi_profile_add_metadata(profile, name, text, rank), 0);
	assert_int_equal(profi_profile_add_peak(profile, name, bytes), 0);
	assert_int_equal(profi_profile_add_peer(profile, rank, peer, count, bytes), 0);
	assert_int_equal(profi_histogram_add(&profile->message_bytes, bytes, count), 0);
}

static void add_track(uint64_t *random, struct profi_profile *profile, struct profi_series *series,
		      uint32_t kind, const char *name)
{
	struct profi_track track = {.kind = kind, .peak = -(double)INFINITY};
	struct profi_axis axis = series->axis;

	/* Whole values, since the rounding of a sum with both signs has no bound. */
	if (series->samples && !one_in(random, 8))
		profi_track_add(&track, axis.shift, axis.first_ns, axis.last_ns,
				(double)random_below(random, 100) -
					(kind == PROFI_TRACK_GAUGE ? 50 : 0));
	assert_int_equal(profi_series_add_track(profile, series, name, &track, axis.shift), 0);
}

static void add_series(uint64_t *random, struct profi_profile *profile, const uint32_t id[3])
{
	struct profi_axis axis = {20 + random_below(random, 4), UINT64_MAX, 0};
	struct profi_series *series;

	if (!one_in(random, 8)) {
		axis.last_ns = 1 + random_below(random, (size_t)MAX_BINS << axis.shift);
		axis.first_ns = random_below(random, axis.last_ns);
	}
	series = profi_profile_series(profile, id, &axis);
	assert_non_null(series);
	series->samples = axis.last_ns ? 1 + random_count(random) : 0;
	while (!one_in(random, 4)) {
		uint32_t kind = random_below(random, PROFI_TRACK_KINDS);
		bool is_named = profi_track_kind_has_names(kind) && !one_in(random, 4);

		add_track(random, profile, series, kind,
			  is_named ? RANDOM_ITEM(random, names) : NULL);
	}
	for (int left = one_in(random, 12) ? CROWD : 0; left; left--) {
		char name[16];

		snprintf(name, sizeof name, "%u", random_below(random, (size_t)5 * CROWD));
		add_track(random, profile, series, PROFI_TRACK_EVENT, name);
	}
}

struct profi_profile random_profile(uint64_t *random, uint32_t run, uint32_t rank)
{
	const uint32_t id[3] = {run % 2, UINT32_MAX - run, 7};
	struct profi_profile profile = {0};
	struct profi_run *figures = profi_profile_run(&profile, id);

	assert_non_null(figures);
	figures->ranks = 1;
	figures->threads = 1 + random_below(random, 4);
	figures->elapsed_ns = random_count(random);
	figures->paused_ns = random_count(random);
	figures->overhead_ns = random_count(random);
	for (size_t i = 0; i < LENGTH(stages); i++)
		if (!one_in(random, 3))
			add_stage(random, &profile, stages[i]);
	for (uint32_t i = 0; i < profile.rows.count; i++)
		profi_row_seal_rank((struct profi_row *)profile.rows.items + i, rank);
	assert_int_equal(profi_profile_seal_part(&profile, rank, 2000 * (uint64_t)(run % 2)), 0);
	while (!one_in(random, 3))
		add_notes(random, &profile, rank);
	if (!one_in(random, 3))
		add_series(random, &profile, id);
	return profile;
}
