/* SPDX-License-Identifier: MIT */
/* A team works for whoever opened it, with no option, and beside other tools. */
#include "teams.h"

#define ON_LIBOMP "-l:libomp.so.5 "

static void check_rate(void)
{
	json_t *profile = assert_credited("./app", "rate", 4);
	json_t *kernel = event_row(profile, "main", "kernel");

	assert_tree(profile, "main", "rate(kernel)");
	assert_int_equal(count_of(kernel, "calls"), 4);
	assert_int_equal(count_of(kernel, "threads"), 4);
	assert_real_equal(real_of(kernel, "flops"), 4);
	assert_true(real_of(kernel, "wall_s") >= 0.039);
	assert_true(real_of(kernel, "wall_s") <=
		    1.01 * real_of(event_row(profile, "main", "rate"), "wall_s"));
}

/* The regions of the case are of 3 threads, and too few for any to go untimed. */
static void check_team_times(void)
{
	json_t *profile = profile_of("./app plain"), *event = event_row(profile, "main", "plain");
	const json_t *around[] = {stage_row(profile, "main"), totals(profile)};
	static const char *const keys[] = {"team_time_s", "team_threads_s", "team_work_s"};
	json_t *efficiency = member(profile, "efficiency");

	for (size_t i = 0; i < LENGTH(keys); i++) {
		assert_true(real_of(event, keys[i]) > 0);
		for (size_t j = 0; j < LENGTH(around); j++)
			assert_near(real_of(around[j], keys[i]), real_of(event, keys[i]), 1e-3);
	}
	assert_true(real_of(event, "team_time_s") <= real_of(event, "time_s"));
	assert_true(real_of(event, "team_work_s") <= real_of(event, "team_threads_s"));
	assert_near(real_of(event, "team_threads_s"), 3 * real_of(event, "team_time_s"), 1e-3);
	assert_true(real_of(efficiency, "thread_coverage") <= 1);
	assert_true(real_of(efficiency, "thread_balance") <= 1);
	assert_null(json_object_get(event_row(profile, "main", "kernel"), "team_time_s"));
}

static void check_barriers(const char *compiler, const char *libraries)
{
	json_t *profile;

	build(compiler, format("-O2 -fopenmp " PROGRAMS "barriers.c -o late -lprof %s", libraries));
	profile = profile_of("PROF_CLOCK=monotonic ./late");
	assert_near(real_of(event_row(profile, "main", "sweeps"), "team_threads_s"), 1.6, 1e-6);
	assert_near(real_of(event_row(profile, "main", "sweeps"), "team_work_s"), 0.7, 1e-6);
	assert_near(real_of(member(profile, "efficiency"), "thread_balance"), 0.4375, 1e-3);
}

static void check_all(const char *compiler, const char *libraries)
{
	json_t *profile;

	build(compiler, format("-O2 -fopenmp " TEAM "-o app -lprof %s", libraries));
	assert_all_credited("./app", false);
	check_rate();
	check_team_times();
	check_barriers(compiler, libraries);
	assert_credited("./app", "by_hand", 3);
	assert_credited("./app", "keeps_errno", 3);
	assert_tree(profile_of("./app no_event"), "main", "kernel");
	profile = profile_of("./app other_thread");
	assert_real_equal(flops_of(profile, "other_thread"), 0);
	assert_real_equal(real_of(totals(profile), "flops"), 30);
	assert_quiet(run_shell("PROF_ENABLE=0 ./app forms"));
}

TEST(gccs_teams_work_for_whoever_opened_them)
{
	check_all("gcc", "");
}

HEAVY_TEST(clangs_teams_work_for_whoever_opened_them)
{
	check_all("clang", "");
}

HEAVY_TEST(gccs_teams_do_so_on_libomp)
{
	check_all("gcc", ON_LIBOMP);
}

HEAVY_TEST(gfortrans_teams_do_so)
{
	build("gfortran",
	      "-fopenmp -I'" BUILD_DIR "/lib/fortran' " PROGRAMS "team.f90 -o app -lprof");
	assert_team_works("./app");
}

TEST(the_calls_of_older_compilers_are_followed)
{
	build("gcc", "-O2 -fopenmp " PROGRAMS "split.c -o app -lprof");
	assert_tree(assert_credited("./app", "split", 9203), "main", "split");
	assert_occurs(list_tree(assert_credited(RUN "./app", "split", 9203), "main"),
		      "omp imbalance", 3);
}

TEST(memory_does_not_grow_with_regions)
{
	static const char *const commands[] = {"./app many", RUN "./app many"};

	build("gcc", "-O2 -fopenmp " TEAM "-o app -lprof");
	for (size_t i = 0; i < LENGTH(commands); i++) {
		long few = run_app(format("ROUNDS=100 %s", commands[i]))->peak_kib;

		assert_true(run_app(format("ROUNDS=30000 %s", commands[i]))->peak_kib < few + 800);
	}
}

HEAVY_TEST(nothing_counts_twice_beside_profs_own_ompt_tool)
{
	build("clang", "-O2 -fopenmp " TEAM "-o app -lprof");
	assert_all_credited(RUN "./app", true);
	build("gcc", "-O2 -fopenmp " TEAM "-o app -Wl,-u,ompt_start_tool -lprof " ON_LIBOMP);
	assert_all_credited("./app", true);
	assert_all_credited(RUN "./app", true);
}

static void check_other_tool(const char *compiler, const char *options, const char *command)
{
	build(compiler, format("-g -fopenmp -fPIE -pie " TEAM "-o app -lprof %s", options));
	assert_team_works(command);
	write_file("offsets", run_app(format("%s plain", command))->out);
	assert_string_equal(run_shell("addr2line -f -e app <offsets | grep -v :")->out,
			    "plain\nplain\nplain\nplain\n");
}

HEAVY_TEST(another_ompt_tool_gets_the_programs_addresses)
{
	build("clang", "-fPIC -c " PROGRAMS "tool.c");
	build("clang", "-shared tool.o -o tool.so");
	check_other_tool("clang", "", "OMP_TOOL_LIBRARIES=./tool.so ./app");
	check_other_tool("clang", "tool.o", "./app");
	check_other_tool("gcc", ON_LIBOMP, "OMP_TOOL_LIBRARIES=./tool.so ./app");
	check_other_tool("gcc", ON_LIBOMP, RUN "env OMP_TOOL_LIBRARIES=./tool.so ./app");
}

TEST(another_wrapper_of_libgomp_sees_each_region)
{
	json_t *profile;

	build("gcc", "-fPIC -shared " PROGRAMS "wrapper.c -o wrapper.so -ldl");
	build("gcc", "-fopenmp " TEAM "-o app -lprof");
	assert_team_works("LD_PRELOAD=./wrapper.so ./app");
	assert_string_equal(run_app("LD_PRELOAD=./wrapper.so ./app plain")->out, "....");
	assert_string_equal(run_app("LD_PRELOAD=./wrapper.so " RUN "./app plain")->out, "....");
	profile = assert_credited("LD_PRELOAD=./wrapper.so " RUN "./app", "plain", 12);
	assert_occurs(list_tree(profile, "main"), "omp parallel plain", 1);
}
