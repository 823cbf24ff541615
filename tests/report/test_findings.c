/* SPDX-License-Identifier: MIT */
/* What the text report finds worth acting on, and when it keeps quiet. */
#include "report/words.h"

/* On one line, or "" if there is no such section. */
static const char *findings_of(const struct profi_profile *profile)
{
	const char *section = strstr(words_of(profile), "\nFindings\n");
	char *line = format("%s", section ? section + strlen("\nFindings\n") : "");

	for (char *end = line; (end = strchr(end, '\n'));)
		*end = ' ';
	return line;
}

static struct profi_run *run_of(struct profi_profile *profile)
{
	return profile->runs.items;
}

/* What one rank spent in an event. */
struct part {
	const char *name;
	uint64_t ms, self_ms, mpi_ms;
};

static void add_part(struct profi_profile *p, uint32_t rank, struct part part)
{
	enum profi_row_kind kind = part.name ? PROFI_ROW_EVENT : PROFI_ROW_STAGE;
	struct profi_row *row = profi_profile_row(p, kind, "main", part.name);
	struct profi_row own = {0};

	assert_non_null(row);
	fill_values(own.values, (struct calls){.ns = part.ms * MS});
	own.values[PROFI_SELF].count = part.self_ms * MS;
	own.values[PROFI_MPI_TIME].count = part.mpi_ms * MS;
	profi_row_seal_rank(&own, rank);
	profi_values_merge(row->values, own.values, PROFI_STORED_METRICS);
	if (part.name && strncmp(part.name, "MPI_", 4) == 0)
		row->class_name = profi_strings_get(&p->strings, "MPI");
}

/* Four ranks run physics{forces} and then exchange{MPI_Barrier}, where they wait for the last. */
static struct profi_profile *job(const uint64_t forces_ms[4])
{
	struct profi_profile *p = new_profile(SECOND, 4);

	run_of(p)->ranks = 4;
	for (uint32_t rank = 0; rank < 4; rank++) {
		uint64_t ms = forces_ms[rank], wait_ms = 950 - ms;

		add_part(p, rank, (struct part){NULL, 1000, 0, wait_ms});
		add_part(p, rank, (struct part){"physics", ms + 40, 40, 0});
		if (ms)
			add_part(p, rank, (struct part){"forces", ms, ms, 0});
		add_part(p, rank, (struct part){"exchange", wait_ms + 10, 10, wait_ms});
		add_part(p, rank, (struct part){"MPI_Barrier", wait_ms, wait_ms, wait_ms});
	}
	return p;
}

TEST(the_hottest_event_goes_by_self_time)
{
	assert_string_equal(
		findings_of(solver_profile(1)),
		"\"spmv\" in stage \"solve\" is the hottest event: 50.0% of all time is "
		"its own, 1.00 s in 1,000 calls. ");
}

TEST(a_close_runner_up_is_named_after_the_hottest)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	add_calls(p, "main", ROOT, "a", .ns = 406 * MS);
	add_calls(p, "main", ROOT, "b", .ns = 417 * MS);
	add_calls(p, "main", ROOT, "c", .ns = 100 * MS);
	assert_string_equal(
		findings_of(p),
		"\"b\" is the hottest event: 41.7% of all time is its own, 417 ms in 1 call. "
		"\"a\" is close behind: 40.6% of all time is its own, 406 ms in 1 call. ");
}

TEST(nothing_is_found_where_nothing_stands_out)
{
	struct profi_profile *alone = new_profile(SECOND, 1);
	struct profi_profile *small = new_profile(SECOND, 1), *brief = new_profile(MS, 1);

	add_calls(alone, "main", ROOT, "a", .ns = SECOND);
	add_calls(small, "main", ROOT, "a", .ns = 100 * MS);
	add_calls(small, "main", ROOT, "b", .ns = MS);
	add_calls(brief, "main", ROOT, "a", .ns = 900 * US);
	add_calls(brief, "main", ROOT, "b", .ns = US);
	assert_string_equal(findings_of(alone), "");
	assert_string_equal(findings_of(small), "");
	assert_string_equal(findings_of(brief), "");
}

TEST(an_imbalance_names_its_cause_and_not_the_wait_or_the_caller)
{
	assert_string_equal(
		findings_of(job((uint64_t[]){100, 100, 900, 100})),
		"\"forces\" is imbalanced: rank 2 takes 900 ms against a mean of 300 ms, "
		"and the mean rank spends 650 ms in MPI. Even shares would save up to "
		"60.0% of the run. ");
}

TEST(work_on_one_rank_that_the_others_wait_for_is_an_imbalance)
{
	assert_contains(findings_of(job((uint64_t[]){0, 800, 0, 0})),
			"\"forces\" is imbalanced: rank 1 takes 800 ms against a mean of 200 ms");
}

TEST(an_imbalanced_event_is_not_named_again_as_the_hottest)
{
	assert_occurs(findings_of(job((uint64_t[]){600, 600, 900, 600})), "\"forces\"", 1);
}

TEST(even_ranks_and_merged_runs_show_no_imbalance)
{
	struct profi_profile *runs = job((uint64_t[]){100, 100, 900, 100});

	assert_non_null(profi_profile_run(runs, (uint32_t[]){2, 0, 0}));
	assert_lacks(findings_of(runs), "imbalanced");
	assert_lacks(findings_of(job((uint64_t[]){880, 900, 870, 890})), "imbalanced");
}

TEST(an_event_too_short_to_time_is_found_if_timing_it_costs_something)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	add_calls(p, "main", ROOT, "tiny", .ns = 600 * MS, .count = 10000000);
	add_calls(p, "main", ROOT, "rare", .ns = 40, .count = 2);
	run_of(p)->overhead_ns = 250 * MS;
	assert_string_equal(findings_of(p),
			    "\"tiny\" is too short to time well: 10,000,000 calls of 60 ns each, "
			    "whose timing takes about 25.0% of the run. Time the loop around it "
			    "instead. ");
	run_of(p)->elapsed_ns = 100 * SECOND;
	assert_string_equal(findings_of(p), "");
}

TEST(names_in_findings_stay_text)
{
	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		struct profi_profile *p = new_profile(SECOND, 1);

		add_stage(p, hostile_names[i], 0, .ns = 900 * MS, .self_ns = 1);
		add_calls(p, hostile_names[i], ROOT, hostile_names[i], .ns = 900 * MS);
		add_calls(p, "main", ROOT, "b", .ns = MS);
		assert_contains(findings_of(p), "is the hottest event");
	}
}
