/* SPDX-License-Identifier: MIT */
/* Recording from pure procedures, with any kinds, and from Fortran 77. */
#include "link/outside.h"

#ifndef FC
#define FC "gfortran"
#endif

#define SOURCES " '" SOURCE_DIR "/tests/fortran/programs'/"
#define EXAMPLES " '" SOURCE_DIR "/examples'/"

static void build(const char *flags, const char *source)
{
	require_program(FC);
	assert_success(run_shell(FC " -I'" BUILD_DIR "/lib/fortran' %s %s -L'" BUILD_DIR
				    "' -lprof -o app",
				 flags, source));
}

TEST(pure_calls_are_never_optimised_away)
{
	/* With its source, the optimiser sees into the module too. */
	static const char *const flags[] = {"-O0 -std=f2008 -Wall -Werror", "-O1", "-O2", "-O3",
					    ("-Ofast -flto '" SOURCE_DIR "/lib/fortran/prof.f90'")};
	static const char *const names[] = {"halve", "square", "handle", "span"};

	for (size_t i = 0; i < LENGTH(flags); i++) {
		json_t *profile;

		build(flags[i], SOURCES "pure.f90");
		profile = profile_of("./app");
		for (size_t n = 0; n < LENGTH(names); n++)
			assert_int_equal(calls_in(profile, "main", names[n]), 100);
		assert_int_equal(calls_in(profile, "stage", "key=value"), 100);
		assert_int_equal(count_of(event_row(profile, "main", "device"), "device_calls"),
				 100);
		assert_int_equal(count_of(event_row(profile, "main", "handle"), "bytes"), 800);
		assert_real_equal(real_of(totals(profile), "flops"), 400);
	}
}

TEST(the_advised_wrappers_record_though_their_result_is_unused)
{
	write_file("main.f90", "use timers\ni = timer_on('solve')\ncall timer_off('solve')\nend\n");
	build("-O2", SOURCES "timers.f90 main.f90");
	assert_int_equal(calls_in(profile_of("./app"), "main", "solve"), 1);
}

TEST(a_library_that_is_linked_first_keeps_its_own_routine)
{
	require_program(FC);
	write_file("own.f90", "subroutine prof_start(n)\nprint '(i0)', n\nend\n");
	write_file("main.f90",
		   "use prof, only: prof_init\ncall prof_init\ncall prof_start(7)\nend\n");
	assert_builds(FC " -c own.f90 && ar rc libown.a own.o");
	build("", "main.f90 libown.a");
	profile_of("./app >out");
	assert_string_equal(read_file("out"), "7\n");
}

TEST(the_module_builds_with_warnings_as_errors)
{
	require_program(FC);
	assert_builds(FC " -std=f2008 -Wall -Wextra -Werror -c '" BUILD_DIR
			 "/lib/fortran/prof.f90'");
}

TEST(every_kind_is_taken_whatever_the_defaults_are)
{
	static const char *const flags[] = {
		"",
		"-fdefault-integer-8 -fdefault-real-8",
		"-fdefault-real-16",
		"-finteger-4-integer-8 -freal-4-real-8",
		"-freal-8-real-4",
		"-freal-8-real-16",
	};

	for (size_t i = 0; i < LENGTH(flags); i++) {
		json_t *profile, *row;
		long logged;

		build(flags[i], SOURCES "kinds.F90");
		profile = profile_of("./app >out");
		logged = strtol(read_file("out"), NULL, 10);
		row = event_row(profile, "main", "kinds");
		assert_in_range(logged, 9, 12);
		assert_real_equal(real_of(row, "flops"), 3 * (double)logged);
		assert_int_equal(count_of(row, "bytes"), 3 * logged);
		assert_int_equal(calls_in(profile, "main", "span"), 1);
		assert_int_equal(calls_in(profile, "main", "off"), 0);
	}
}

TEST(what_does_not_fit_is_a_problem_and_no_trap)
{
	json_t *profile;

	build("-ffpe-trap=invalid,overflow,underflow", SOURCES "too_wide.f90");
	assert_success(run_shell("PROF_OUTPUT=run.json ./app"));
	profile = load_profile("run.json");
	assert_int_equal(problem_count(profile, "bad_handle", NULL), 1);
	assert_int_equal(problem_count(profile, "bad_bytes", NULL), 2);
	assert_int_equal(problem_count(profile, "bad_flops", NULL), 3);
	assert_real_equal(real_of(totals(profile), "flops"), 0);
}

TEST(an_amount_that_is_no_number_does_not_compile)
{
	require_program(FC);
	write_file("wrong.f90", "use prof\ncall prof_flops('many')\nend\n");
	assert_contains(run_shell(FC " -I'" BUILD_DIR "/lib/fortran' -c wrong.f90")->err,
			"no specific subroutine");
}

TEST(fortran_77_needs_no_module)
{
	static const char *const flags[] = {"-std=legacy", "-std=legacy -O2 -fdefault-integer-8"};

	for (size_t i = 0; i < LENGTH(flags); i++) {
		json_t *profile, *reals, *counts;
		const struct run *run;

		build(flags[i], SOURCES "no_module.f");
		run = assert_success(run_shell("PROF_OUTPUT=run.json ./app"));
		assert_warnings(run, 3);
		assert_occurs(run->err, "not a REAL*8", 3);
		profile = load_profile("run.json");
		reals = event_row(profile, "main", " two words");
		counts = event_row(profile, "main", repeated('x', 299));
		assert_real_equal(real_of(reals, "flops"), 2.5);
		assert_int_equal(count_of(reals, "bytes"), 2);
		assert_real_equal(real_of(counts, "flops"), 0x1p40);
		assert_int_equal(count_of(counts, "bytes"), UINT64_C(1) << 40);
		assert_int_equal(calls_in(profile, "stage", "key=a value"), 1);
		assert_int_equal(calls_in(profile, "main", ""), 1);
		assert_int_equal(problem_count(profile, "bad_flops", " two words"), 1);
		assert_int_equal(problem_count(profile, "bad_flops", repeated('x', 299)), 2);
		assert_int_equal(problem_count(profile, "bad_bytes", NULL), 2);
	}
}

TEST(the_examples_run)
{
	json_t *row;

	build("-O2 -Wall -Werror", EXAMPLES "relax.f90");
	row = event_row(profile_of("./app >out"), "main", "smooth");
	assert_int_equal(count_of(row, "calls"), 400);
	assert_real_equal(real_of(row, "flops"), 400 * 1996);

	build("-O2 -Wall -Werror", EXAMPLES "trapezoid.f");
	row = event_row(profile_of("./app >out"), "main", "panel");
	assert_string_equal(read_file("out"), "3.14159\n");
	assert_int_equal(count_of(row, "calls"), 1000);
	assert_real_equal(real_of(row, "flops"), 11000);
}
