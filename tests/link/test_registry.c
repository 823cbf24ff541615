/* SPDX-License-Identifier: MIT */
/* One registry and one report, however many copies of the archive a process holds. */
#include "outside.h"

#include <signal.h>

#define REPORT_MARK "Profile of " /* once in each text report */
#define SHARED " -fPIC -shared "
#define WITH_LIBRARY "-DWITH_LIBRARY -L. -lpart -Wl,-rpath,'$ORIGIN' "
#define WITH_COPY "-lprof"
#define WITHOUT_COPY "-DPROF_DISABLE"

/* Copies, not links: the loader would take one file under three names for one object. */
static void build_parts(const char *compiler)
{
	require_program(compiler);
	install_prof();
	assert_builds("%s" SHARED STRICT PROGRAMS "part.c -lprof-core -o libpart.so", compiler);
	assert_builds("cp libpart.so one.so && cp libpart.so two.so");
}

static void build_host(const char *compiler, const char *libraries)
{
	assert_builds("%s" STRICT PROGRAMS "host.c %s -o host", compiler, libraries);
}

/* The host uses each plug-in twice, once on each of its threads. */
static json_t *assert_one_registry(uint64_t library_calls, const char *still_loaded)
{
	const struct run *run = run_shell("PROF_OUTPUT=stderr,run.json ./host ./one.so ./two.so");
	json_t *profile;

	assert_string_equal(assert_success(run)->out, still_loaded);
	assert_occurs(run->err, REPORT_MARK, 1);
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_int_equal(calls_in(profile, "main", "library"), library_calls);
	assert_int_equal(calls_in(profile, "main", "./one.so"), 2);
	assert_int_equal(calls_in(profile, "main", "./two.so"), 2);
	assert_int_equal(calls_in(profile, "main", "shared"), 4 + library_calls);
	assert_int_equal(count_of(event_row(profile, "main", "shared"), "threads"), 2);
	/* It starts in one plug-in, stops in the other, and holds the flops of both. */
	assert_int_equal(calls_in(profile, "main", "crossing"), 2);
	assert_real_equal(real_of(event_row(profile, "main", "crossing"), "flops"), 4 * 5);
	return profile;
}

static void assert_four_copies_agree(const char *compiler, const char *host_flags)
{
	json_t *host;

	build_parts(compiler);
	build_host(format("%s %s", compiler, host_flags), WITH_LIBRARY WITH_COPY);
	host = event_row(assert_one_registry(1, ""), "main", "host");
	assert_int_equal(count_of(host, "calls"), 1);
	assert_real_equal(real_of(host, "flops"), 3 * 5);
}

TEST(a_program_a_library_and_two_plug_ins_share_one_registry)
{
	assert_four_copies_agree("cc -O2", "");
}

TEST(copies_built_by_clang_find_each_other)
{
	assert_four_copies_agree("clang -O2", "");
}

TEST(copies_find_each_other_after_unused_sections_are_dropped)
{
	assert_four_copies_agree("cc -ffunction-sections -fdata-sections -Wl,--gc-sections", "");
}

TEST(copies_that_bind_their_own_symbols_find_each_other)
{
	assert_four_copies_agree("cc -Wl,-Bsymbolic", "");
}

TEST(copies_find_a_program_that_is_not_position_independent)
{
	assert_four_copies_agree("cc -O2", "-fno-pie -no-pie");
}

TEST(copies_find_a_program_that_exports_its_symbols)
{
	assert_four_copies_agree("cc", "-rdynamic");
}

TEST(stripped_copies_find_each_other)
{
	build_parts("cc");
	build_host("cc", WITH_LIBRARY WITH_COPY);
	assert_builds("strip --strip-all host libpart.so one.so two.so");
	assert_int_equal(calls_in(assert_one_registry(1, ""), "main", "host"), 1);
}

TEST(a_library_serves_plug_ins_when_the_program_has_no_copy)
{
	build_parts("cc");
	build_host("cc", WITH_LIBRARY WITHOUT_COPY);
	assert_null(find_event_row(assert_one_registry(1, ""), "main", "host"));
}

TEST(the_first_plug_in_stays_loaded_when_nothing_else_has_a_copy)
{
	build_parts("cc");
	build_host("cc", WITHOUT_COPY);
	assert_one_registry(0, "./one.so\n");
	/* The sampler's thread goes on running in that plug-in's code. */
	setenv("PROF_SAMPLE_HZ", "10000", 1);
	setenv("PROF_TRACE", "trace.json", 1);
	setenv("PROF_LIVE", "live", 1);
	assert_one_registry(0, "./one.so\n");
	assert_contains(read_file("run.json"), "\"series\"");
}

static void build_cxx_plug_in(const char *compiler)
{
	assert_builds("%s -std=c++17" SHARED STRICT PROGRAMS "templates.cpp -lprof-core -o cxx.so",
		      compiler);
}

static void assert_cxx_plug_in_unloads(const char *compiler)
{
	json_t *profile;

	require_program(compiler);
	install_prof();
	build_host("cc", WITH_COPY);
	for (int level = 0; level <= 2; level += 2) {
		build_cxx_plug_in(format("%s -O%d", compiler, level));
		profile = profile_of("./host ./cxx.so >still-loaded");
		assert_string_equal(read_file("still-loaded"), "");
		assert_int_equal(calls_in(profile, "main", "in_inline_function"), 2);
		assert_int_equal(calls_in(profile, "main", "narrow"), 2);
		assert_int_equal(calls_in(profile, "main", "wide"), 2);
		assert_int_equal(calls_in(profile, "main", "in_member"), 4);
		assert_int_equal(calls_in(profile, "main", "in lambda"), 4);
	}
}

TEST(a_cxx_plug_in_built_by_gcc_unloads_and_its_names_survive)
{
	assert_cxx_plug_in_unloads("g++");
}

TEST(a_cxx_plug_in_built_by_clang_unloads_and_its_names_survive)
{
	assert_cxx_plug_in_unloads("clang++");
}

TEST(an_event_left_open_by_an_unloaded_plug_in_is_reported)
{
	const struct run *run;

	require_program("g++");
	install_prof();
	build_host("cc", WITH_COPY);
	build_cxx_plug_in("g++ -DFORGET_TO_STOP");
	run = assert_success(run_shell("PROF_OUTPUT=run.json ./host ./cxx.so"));
	assert_string_equal(run->out, "");
	assert_contains(warnings(run), "crossing");
	assert_int_equal(problem_count(load_profile("run.json"), "left_open", "crossing"), 2);
}

TEST(a_library_that_times_malloc_starts_prof_with_its_services)
{
	install_prof();
	assert_builds("cc" SHARED STRICT PROGRAMS "timed_malloc.c -lprof-core -o timed.so");
	build_host("cc", WITHOUT_COPY " -Wl,--no-as-needed ./timed.so");
	assert_true(count_of(event_row(profile_of("PROF_MEMORY=1 PROF_TRACE=trace.json "
						  "PROF_LIVE=live ./host"),
				       "main", "malloc"),
			     "memory_peak_bytes") > 0);
	assert_contains(read_file("trace.json"), "\"malloc\"");
	assert_contains(assert_success(run_shell("ls live"))->out, ".live");
}

TEST(a_plug_ins_handlers_find_the_default_action_and_can_restore_it)
{
	install_prof();
	assert_builds("cc -std=c99 -DPLUGIN -fPIC -shared " PROGRAMS "handlers.c -o plugin.so");
	assert_builds("cc" STRICT PROGRAMS "handlers.c -lprof -ldl");
	for (int i = 0; i < 2; i++) {
		assert_status(
			run_shell("rm -f run.json; PROF_OUTPUT=run.json ./a.out ./plugin.so %s",
				  i ? "chain" : "nothing"),
			128 + SIGTERM);
		assert_problems(load_profile("run.json"), "unfinished:=1 unfinished:host=1");
	}
}
