/* SPDX-License-Identifier: MIT */
/* use prof, from an installed prefix. */
#include "link/outside.h"

#ifndef FC
#define FC "gfortran"
#endif

#define FORTRAN FC " -std=f2008 -Wall -Wextra -Werror -Lprefix/lib "
#define SOURCES "'" SOURCE_DIR "/tests/fortran/programs'/"

static void build(const char *arguments)
{
	require_program(FC);
	install_prof();
	assert_builds(FORTRAN "%s -lprof -o app", arguments);
}

static void assert_every_call_is_counted(void)
{
	const char *once[] = {" two words",
			      "two",
			      "",
			      "level=3",
			      "switched",
			      "classed",
			      repeated('x', 255),
			      repeated('x', 256),
			      repeated('x', 257)};
	json_t *profile = profile_of("./app");

	for (size_t i = 0; i < LENGTH(once); i++)
		assert_int_equal(calls_in(profile, "main", once[i]), 1);
	assert_int_equal(calls_in(profile, "main", "warm-up"), 0);
	assert_int_equal(calls_in(profile, "solve", "work"), 3);
	assert_real_equal(real_of(totals(profile), "flops"), 3 * (0x1p40 + 1.75));
	assert_real_equal(real_of(event_row(profile, "main", "kernel"), "device_time_s"), 2e-6);
	assert_real_equal(real_of(event_row(profile, "main", "kernel"), "device_flops"), 5);
	assert_contains(keep(json_dumps(member(profile, "metadata"), 0), free),
			"\"mesh\", \"value\": \" fine\"");
	assert_int_equal(calls_in(load_profile("early.json"), "solve", "work"), 3);
}

TEST(every_call_works_with_the_installed_module)
{
	build("-Iprefix/include " SOURCES "every_call.f90");
	assert_every_call_is_counted();
}

TEST(the_installed_module_serves_wide_default_integers)
{
	build("-Iprefix/include -fdefault-integer-8 " SOURCES "every_call.f90");
	assert_every_call_is_counted();
}

TEST(the_installed_source_builds_with_the_program_and_its_options)
{
	build("-fcheck=all -fdefault-integer-8 prefix/include/prof.f90 " SOURCES "every_call.f90");
	assert_every_call_is_counted();
}

TEST(bad_input_is_counted_and_harms_nothing)
{
	const struct run *run;
	json_t *profile;

	build("-Iprefix/include -ffpe-trap=invalid " SOURCES "misuse.f90");
	run = assert_success(run_shell("PROF_OUTPUT=run.json ./app"));
	profile = load_profile("run.json");
	assert_string_equal(run->out, format("%d 0 %d 0\n", -EINVAL, -ENOENT));
	assert_int_equal(problem_count(profile, "stray_stop", "never started"), 1);
	assert_int_equal(problem_count(profile, "bad_bytes", NULL), 3);
	assert_int_equal(count_of(event_row(profile, "main", "work"), "bytes"), 5);
}

TEST(threads_share_no_buffer)
{
	json_t *profile;

	build("-Iprefix/include -fopenmp " SOURCES "threads.f90");
	profile = profile_of("OMP_WAIT_POLICY=passive ./app");
	for (size_t thread = 1; thread <= 4; thread++)
		assert_int_equal(calls_in(profile, "main", repeated('t', 100 * thread)), 20000);
}

TEST(the_example_runs)
{
	json_t *row;

	build("-O2 -Iprefix/include '" SOURCE_DIR "/examples/heat.f90'");
	row = event_row(profile_of("./app >out"), "solve", "stencil");
	assert_contains(read_file("out"), "heat in the rod: 1.000000\n500 steps at ");
	assert_int_equal(count_of(row, "calls"), 500);
	assert_real_equal(real_of(row, "flops"), 2e7);
}

static const char *extract(const char *script, const char *file)
{
	return assert_success(run_shell("sed -nE '%s' '" SOURCE_DIR "/%s'", script, file))->out;
}

TEST(the_derived_type_and_the_constants_are_those_of_the_header)
{
	const char *members = extract("/^struct prof_perf_info/,/^}/{/[{}]/d;s/;.*//;"
				      "s/^\tuint64_t/integer(c_int64_t) ::/;"
				      "s/^\tdouble/real(c_double) ::/;p;}",
				      "include/prof.h");
	const char *constants =
		extract("s/^#define (PROF_(STAGE|INFO|THREAD)_[A-Z]+) \\(?(-?[0-9]+).*/"
			"\\1 = \\3/p",
			"include/prof.h");

	assert_contains(members, "real(c_double) :: time_s\n");
	assert_string_equal(extract("/^  type, bind.* prof_perf_info/,/end type/s/^    //p",
				    "lib/fortran/prof.f90"),
			    members);
	assert_contains(constants, "PROF_STAGE_ALL = -2\n");
	assert_string_equal(extract("s/.*public :: (PROF_.*)/\\1/p", "lib/fortran/prof.f90"),
			    constants);
}

TEST(the_module_needs_no_fortran_library_and_exports_nothing)
{
	require_program(FC);
	assert_builds("cc -shared -Wl,-z,defs '" BUILD_DIR "/lib/fortran/prof.o' -L'" BUILD_DIR
		      "' -lprof-core -lpthread -ldl -o module.so");
	assert_contains(run_shell("nm module.so")->out, "__prof_MOD_prof_start");
	assert_lacks(assert_success(run_shell("nm -D module.so"))->out, "_MOD_");
}

TEST(without_a_compiler_the_module_is_left_out_and_its_source_installed)
{
	const struct run *run =
		run_shell(MAKE " FC=no-such-fortran install PREFIX=\"$PWD/prefix\"");

	assert_contains(assert_success(run)->out,
			"Left out Fortran: the compiler 'no-such-fortran' was not found");
	assert_true(file_exists("prefix/include/prof.f90"));
	assert_false(file_exists("prefix/include/prof.mod"));
}
