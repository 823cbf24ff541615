/* SPDX-License-Identifier: MIT */
/* TAU's timers from C and Fortran, with the installed archive and module. */
#include "link/outside.h"
#include "support/json_details.h"

#define TIMERS "cc" STRICT "'" SOURCE_DIR "/tests/tau/programs/timers.c' "

static void assert_timers_ran(const char *command)
{
	json_t *profile = profile_of(command);

	assert_tree(profile, "main", "outer(own(inner))");
	assert_int_equal(calls_in(profile, "main", "inner"), 4);
	assert_string_equal(text_of(event_row(profile, "main", "outer"), "class"), "tau");
}

TEST(c_links_the_archive_in_any_order_or_preloads_the_module)
{
	install_prof();
	assert_true(file_exists("prefix/lib/libprof-perfstubs.a"));
	assert_true(file_exists("prefix/lib/prof/libprof-perfstubs.so"));
	assert_builds(TIMERS "-c");
	assert_builds("cc -Lprefix/lib timers.o -lprof-tau -lprof -pthread -ldl");
	assert_timers_ran("./a.out");
	assert_builds("cc -Lprefix/lib timers.o -lprof -lprof-tau -pthread -ldl");
	assert_timers_ran("./a.out");

	/* It stands for TAU's own library, which has no package. */
	write_file("tau.c",
		   "void Tau_start(const char *name) {} void Tau_stop(const char *name) {}");
	assert_builds("cc -fPIC -shared tau.c -o libTAU.so && "
		      "cc -Lprefix/lib timers.o ./libTAU.so -lprof -pthread -ldl");
	assert_timers_ran("LD_PRELOAD=prefix/lib/prof/libprof-tau.so ./a.out");
}

TEST(unmatched_timers_and_numbered_names_are_listed)
{
	json_t *profile;

	assert_builds(TIMERS "-I'" SOURCE_DIR "/include' '" BUILD_DIR
			     "/libprof-tau.a' -pthread -ldl");
	assert_success(run_shell("PROF_OUTPUT=run.json ./a.out wrong"));
	profile = load_profile("run.json");
	assert_int_equal(calls_in(profile, "main", "step #"), 50);
	assert_problems(profile,
			"left_open:never stopped=1 name_limit:step #=1 stray_stop:never started=1");
}

TEST(the_fortran_example_drops_the_blanks_after_a_name)
{
	json_t *profile;

	require_program("gfortran");
	assert_builds("gfortran '" SOURCE_DIR "/examples/tau_timers.f90' -L'" BUILD_DIR
		      "' -lprof-tau -pthread -ldl");
	profile = profile_of("./a.out");
	assert_tree(profile, "main", "solve(relax)");
	assert_int_equal(calls_in(profile, "main", "relax"), 20);
}
