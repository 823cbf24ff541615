/* SPDX-License-Identifier: MIT */
/* Installing prof in the scratch folder, and building against it there as a user would. */
#ifndef TESTS_OUTSIDE_H
#define TESTS_OUTSIDE_H

#include "support/test.h"

#define MAKE "make -s -C '" SOURCE_DIR "' BUILD='" BUILD_DIR "' DESTDIR="
#define PROGRAMS "'" SOURCE_DIR "/tests/link/programs'/"

/* -I and not -isystem, which would hide the warnings that prof's headers cause. */
#define STRICT " -Wall -Wextra -Wpedantic -Wshadow -Werror -Iprefix/include -Lprefix/lib "

#define assert_builds(...) assert_quiet(run_shell(__VA_ARGS__))

/* Takes a command line, and looks for its first word. */
static inline void require_program(const char *command)
{
	const char *name = format("%.*s", (int)strcspn(command, " "), command);

	if (run_shell("command -v %s", name)->status != 0)
		skip_for_lack_of(name);
}

static inline void install_prof(void)
{
	assert_success(run_shell(MAKE " install PREFIX=\"$PWD/prefix\""));
}

/* Runs a program that must succeed and warn of nothing, and gives its profile. */
static inline json_t *profile_of(const char *command)
{
	const struct run *run = run_shell("rm -f run.json; PROF_OUTPUT=run.json %s", command);
	json_t *profile;

	assert_string_equal(assert_success(run)->err, "");
	profile = load_profile("run.json");
	assert_problems(profile, "");
	return profile;
}

/* For programs/host.c, linked with part.c as a library. */
static inline void assert_host_and_library_ran(const char *command)
{
	json_t *profile = profile_of(command);

	assert_int_equal(calls_in(profile, "main", "library"), 1);
	assert_real_equal(real_of(event_row(profile, "main", "host"), "flops"), 5);
}

#endif
