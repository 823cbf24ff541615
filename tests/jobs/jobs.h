/* SPDX-License-Identifier: MIT */
/* Running programs/worker.c in various company, and joining what it leaves. */
#ifndef TESTS_JOBS_H
#define TESTS_JOBS_H

#include <glob.h>

#include "support/json_details.h"
#include "support/test.h"

#define PROF "'" BUILD_DIR "/bin/prof'"
#define WORKER "'" BUILD_DIR "/tests/jobs/worker'"

/* Leaves the text in all.txt. */
static inline json_t *joined(const char *inputs)
{
	assert_success(run_shell(PROF " report %s -o all.json -o all.txt", inputs));
	return load_profile("all.json");
}

static inline void assert_refused(const char *inputs, const char *message)
{
	assert_contains(assert_status(run_shell(PROF " report %s", inputs), 2)->err, message);
}

static inline void assert_shape(const json_t *profile, size_t runs, uint64_t ranks, uint64_t calls)
{
	assert_int_equal(length_of(profile, "runs"), runs);
	assert_int_equal(count_of(profile, "ranks"), ranks);
	assert_int_equal(calls_in(profile, "main", "solve"), calls);
	assert_problems(profile, "");
}

static inline void assert_compares_two_runs(const char *inputs)
{
	const struct run *run = assert_success(run_shell(PROF " diff %s --vs %s", inputs, inputs));

	assert_string_equal(run->err, "");
	assert_contains(run->out, "2 old runs against 2 new runs");
}

struct files {
	size_t count;
	double elapsed_s, longest_s;   /* the sum, and the most */
	double wall_s, longest_wall_s; /* of "solve" */
};

static inline struct files files_like(const char *pattern)
{
	struct files all = {0};
	glob_t found = {0};

	glob(pattern, 0, NULL, &found);
	for (; all.count < found.gl_pathc; all.count++) {
		json_t *profile = load_profile(found.gl_pathv[all.count]);
		json_t *row = find_event_row(profile, "main", "solve");
		double elapsed_s = real_of(profile, "elapsed_s"),
		       wall_s = row ? real_of(row, "wall_s") : 0;

		all.elapsed_s += elapsed_s;
		all.wall_s += wall_s;
		all.longest_s = elapsed_s > all.longest_s ? elapsed_s : all.longest_s;
		all.longest_wall_s = wall_s > all.longest_wall_s ? wall_s : all.longest_wall_s;
	}
	globfree(&found);
	return all;
}

#endif
