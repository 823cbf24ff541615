/* SPDX-License-Identifier: MIT */
/* Whole programs, linked as users link them. */
#include "mpi/launch.h"
#include "support/leaks.h"

#define PROGRAMS "'" SOURCE_DIR "/tests/papi/programs'/"
#define EXAMPLE "'" SOURCE_DIR "/examples/papi_pages.c'"
#define COMPILE "cc " SANITIZER_FLAGS " -I'" SOURCE_DIR "/include' -L'" BUILD_DIR "' "
#define FAULTS "perf::PAGE-FAULTS"

static void require_papi(void)
{
	if (run_shell("cc -E -include papi.h -x c /dev/null >/dev/null")->status != 0)
		skip_for_lack_of("PAPI");
}

static void require_faults(void)
{
	require_papi();
	require_command("papi_command_line");
	if (!strstr(run_shell("papi_command_line " FAULTS)->out, "Successfully added")) {
		print_message("PAPI cannot count " FAULTS " on this machine\n");
		skip();
	}
}

static json_t *counter_in(const json_t *profile, const char *event, const char *counter)
{
	return member(member(event_row(profile, "main", event), "counters"), counter);
}

TEST(the_example_needs_only_prof)
{
	const struct run *run;
	json_int_t faults;

	require_faults();
	assert_quiet(run_shell(COMPILE EXAMPLE " -lprof -o app"));
	run = assert_success(run_shell("PROF_OUTPUT=run.json ./app"));
	faults = json_integer_value(counter_in(load_profile("run.json"), "first touch", FAULTS));
	/* 32 MiB, in pages of any size from 4 KiB to 2 MiB. A sanitizer shadows an eighth. */
	assert_in_range(faults, 16, SANITIZED ? 9350 : 8300);
	assert_contains(run->out, format("first touch: %lld page faults", faults));
	assert_string_equal(run->err, "");
}

TEST(libpapi_is_loaded_only_when_asked_for)
{
	require_papi();
	assert_quiet(run_shell(COMPILE EXAMPLE " -lprof -o app"));
	assert_contains(assert_success(run_shell("LD_DEBUG=files ./app"))->err, "libpapi.so");
	assert_lacks(assert_success(run_shell("LD_DEBUG=files ./app --prof-papi="))->err,
		     "libpapi.so");
}

/* A sanitizer needs dynamic linking. */
#if !SANITIZED
TEST(a_static_program_links_quietly_and_says_why_it_has_no_counters)
{
	const struct run *run;

	require_papi();
	assert_quiet(run_shell(COMPILE "-static " EXAMPLE " -lprof -o app"));
	run = assert_success(run_shell("./app"));
	assert_contains(warnings(run), "statically linked");
	assert_contains(run->out, "were not counted");
}
#endif

TEST(a_build_without_papi_says_so)
{
	assert_quiet(run_shell(COMPILE "-D_GNU_SOURCE -I'" SOURCE_DIR "/lib' " EXAMPLE
				       " '" SOURCE_DIR
				       "/lib/modules/papi/absent.c' -lprof -o app"));
	assert_contains(warnings(assert_success(run_shell("./app"))), "built without PAPI");
}

TEST(a_libpapi_of_another_minor_version_serves)
{
	require_faults();
	write_file("papi.h", "#include_next <papi.h>\n"
			     "enum { INSTALLED = PAPI_VERSION };\n"
			     "#undef PAPI_VERSION\n"
			     "#define PAPI_VERSION (INSTALLED + 0x10000)\n");
	assert_quiet(run_shell(COMPILE "-D_GNU_SOURCE -I. -I'" SOURCE_DIR "/lib' " EXAMPLE
				       " '" SOURCE_DIR
				       "/lib/modules/papi/library.c' -lprof -o app"));
	assert_string_equal(warnings(assert_success(run_shell("./app"))), "");
}

TEST(the_high_level_calls_have_papi_to_themselves)
{
	const struct run *run;

	require_faults();
	assert_quiet(run_shell(COMPILE PROGRAMS "high_level.c -lprof -lpapi -o app"));
	run = run_shell(WHOLE_STACKS "PAPI_EVENTS=" FAULTS " PROF_PAPI=" FAULTS
				     " PROF_OUTPUT=run.json ./app");
	assert_contains(warnings(assert_success(run)), "the program uses PAPI_hl_region_");
	assert_true(json_is_null(counter_in(load_profile("run.json"), "a", FAULTS)));
	assert_contains(run_shell("cat papi_hl_output/*")->out, FAULTS);
}

TEST(a_constructor_may_start_prof_while_another_thread_loads_papi)
{
	json_t *profile;

	require_faults();
	assert_quiet(run_shell("cc -DPLUGIN -fPIC -shared " PROGRAMS "constructor.c -o plugin.so"));
	assert_quiet(run_shell(COMPILE "-D_GNU_SOURCE -pthread -rdynamic " PROGRAMS
				       "constructor.c -lprof -o app"));
	assert_quiet(run_shell("PROF_PAPI=" FAULTS " PROF_OUTPUT=run.json ./app"));
	assert_true(json_is_integer(counter_in(load_profile("run.json"), "constructor", FAULTS)));

	assert_success(run_shell("PROF_PAPI=" FAULTS " PROF_OUTPUT=run.json ./app late"));
	profile = load_profile("run.json");
	assert_contains(read_file("run.json"), "PAPI was not ready at the start");
	assert_true(json_is_null(counter_in(profile, "constructor", FAULTS)));
	assert_true(json_is_integer(counter_in(profile, "main", FAULTS)));
}

TEST(papi_loads_nothing_under_the_lock_that_a_constructor_needs)
{
	require_faults();
	assert_quiet(run_shell(COMPILE "-D_GNU_SOURCE -pthread -rdynamic " PROGRAMS
				       "loading.c -lprof -o app"));
	assert_success(
		run_shell("PROF_PAPI=" FAULTS ",rocm_smi:::NUMDevices PROF_OUTPUT=none ./app"));
}

TEST(counters_do_not_fail_a_child_that_is_checked_for_leaks)
{
	require_faults();
	assert_quiet(run_shell(COMPILE "-fsanitize=address " PROGRAMS "forking.c -lprof -o app"));
	assert_quiet(run_shell("PROF_PAPI=" FAULTS " PROF_OUTPUT=none ./app"));
}

TEST(ranks_add_their_counts)
{
	const struct mpi *mpi = strcmp(mpich.build, BUILD_DIR) == 0 ? &mpich : &openmpi;
	json_t *profile;

	require_papi();
	require_command(mpi->cc);
	assert_quiet(mpi_compile(mpi, "mpicc",
				 SANITIZER_FLAGS " " PROGRAMS "ranks.c -lprof -lsde -o ranks"));
	profile = mpi_profile(mpi, 2, WHOLE_STACKS "PROF_PAPI=sde:::test::work ./ranks");
	assert_int_equal(json_integer_value(counter_in(profile, "a", "sde:::test::work")), 300);
}
