/* SPDX-License-Identifier: MIT */
/* Building OpenMP programs, and reading their profiles. */
#ifndef TESTS_OMPT_H
#define TESTS_OMPT_H

#include <unistd.h>

#include "mpi/launch.h"

#define PROGRAMS "'" SOURCE_DIR "/tests/ompt/programs'/"
#define TOOL "OMP_TOOL_LIBRARIES='" BUILD_DIR "/prof/libprof-ompt.so' "
#define ASK "-Wl,-u,ompt_start_tool "
#define COMPILE "-fopenmp -D_GNU_SOURCE -I'" SOURCE_DIR "/include' -L'" BUILD_DIR "' "

static inline void build(const char *compiler, const char *source, const char *options)
{
	require_command(compiler);
	assert_quiet(run_shell("%s " COMPILE PROGRAMS "%s -o app %s", compiler, source, options));
}

static inline json_t *profile_of(const char *command)
{
	assert_success(run_shell("PROF_OUTPUT=p.json KMP_BLOCKTIME=0 KMP_TEAMS_THREAD_LIMIT=4 %s",
				 command));
	return load_profile("p.json");
}

static inline json_t *clean_profile_of(const char *command)
{
	json_t *profile = profile_of(command);

	assert_problems(profile, "");
	return profile;
}

/* The name of the construct whose line holds the comment. */
static inline const char *name_at(const char *start, const char *source, const char *comment)
{
	const struct run *run =
		run_shell("grep -n 'pragma.*/\\* %s ' " PROGRAMS "%s", comment, source);

	return format("%s (%s:%ld)", start, source, strtol(assert_success(run)->out, NULL, 10));
}

/* The sum of a count over the events whose names begin so. */
static inline uint64_t total_of(const json_t *profile, const char *start, const char *key)
{
	const json_t *rows = member(profile, "events");
	uint64_t sum = 0;

	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!strncmp(text_of(json_array_get(rows, i), "name"), start, strlen(start)))
			sum += count_of(json_array_get(rows, i), key);
	return sum;
}

#define assert_all_calls(profile, start, expected) \
	assert_int_equal(total_of(profile, start, "calls"), expected)

#endif
