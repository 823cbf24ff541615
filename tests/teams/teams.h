/* SPDX-License-Identifier: MIT */
/* Building OpenMP programs, and what the profile of each case of programs/team.c must hold. */
#ifndef TESTS_TEAMS_H
#define TESTS_TEAMS_H

#include "support/json_details.h"

#define PROGRAMS "'" SOURCE_DIR "/tests/teams/programs'/"
#define TEAM PROGRAMS "team.c "
#define HOST PROGRAMS "host.c "
#define FLAGS " -D_GNU_SOURCE -I'" SOURCE_DIR "/include' -L'" BUILD_DIR "' "
#define RUN "'" BUILD_DIR "/bin/prof' run "

static inline void build(const char *compiler, const char *arguments)
{
	if (run_shell("command -v %s", compiler)->status != 0)
		skip_for_lack_of(compiler);
	assert_success(run_shell("%s" FLAGS "%s", compiler, arguments));
}

static inline const struct run *run_app(const char *command)
{
	return assert_success(run_shell("rm -f p.json; export PROF_OUTPUT=p.json KMP_BLOCKTIME=0 "
					"OMP_WAIT_POLICY=passive KMP_TEAMS_THREAD_LIMIT=4; %s",
					command));
}

static inline json_t *profile_of(const char *command)
{
	json_t *profile;

	assert_string_equal(run_app(command)->err, "");
	profile = load_profile("p.json");
	assert_problems(profile, "");
	return profile;
}

static inline double flops_of(const json_t *profile, const char *name)
{
	return real_of(event_row(profile, "main", name), "flops");
}

/* The case's event has all the flops, once. */
static inline json_t *assert_credited(const char *command, const char *name, double flops)
{
	json_t *profile = profile_of(format("%s %s", command, name));

	assert_real_equal(flops_of(profile, name), flops);
	assert_real_equal(real_of(totals(profile), "flops"), flops);
	assert_false(has_flag(event_row(profile, "main", name), "partial"));
	return profile;
}

static inline void assert_team_works(const char *command)
{
	assert_tree(assert_credited(command, "plain", 12), "main", "plain(kernel)");
}

/* Each case also checks its own results, and what a query gives once its regions have ended. */
static inline void assert_all_credited(const char *command, bool has_rows)
{
	static const struct {
		const char *name;
		double flops;
		const char *children;
	} cases[] = {
		{"plain", 12, "(kernel)"},
		{"forms", 700, "(kernel)"},
		{"orphans", 3, ""},
		{"nested", 6, "(middle(kernel))"},
		{"late_tasks", 30, "(kernel)"},
		{"variables", 12, ""},
		{"teams", 2, "(kernel)"},
		{"recursion", 120, ""},
		{"fibers", 2500, "(kernel)"},
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		json_t *profile = assert_credited(command, cases[i].name, cases[i].flops);

		if (!strcmp(cases[i].name, "fibers"))
			assert_int_equal(calls_in(profile, "main", "kernel"), 500);
		if (!has_rows)
			assert_tree(profile, "main",
				    format("%s%s", cases[i].name, cases[i].children));
	}
}

/* The name of the row of the construct whose line holds the comment. */
static inline const char *name_at(const char *start, const char *source, const char *comment)
{
	const struct run *run =
		run_shell("grep -n 'pragma.*/\\* %s ' " PROGRAMS "%s", comment, source);

	return format("%s (%s:%ld)", start, source, strtol(assert_success(run)->out, NULL, 10));
}

#endif
