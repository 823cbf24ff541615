/* SPDX-License-Identifier: MIT */
/* The ways to load the tool or go without it, and names with less and less to go by. */
#include "ompt.h"

#define assert_counted_once(command) \
	assert_all_calls(clean_profile_of(command), "omp parallel main", 2)

TEST(a_program_that_does_not_ask_keeps_its_rows)
{
	build("clang", "plain.c", "-lprof");
	assert_tree(clean_profile_of("./app"), "main", "around");
	assert_contains(list_tree(clean_profile_of(TOOL "./app"), "main"),
			"around(omp parallel main+0x");
}

TEST(a_tool_that_is_both_linked_and_loaded_counts_once)
{
	build("clang", "plain.c", ASK "-lprof");
	assert_counted_once("./app");
	assert_counted_once(TOOL "./app");
	assert_counted_once("LD_PRELOAD='" BUILD_DIR "/prof/libprof-ompt.so' ./app");
	assert_problems(profile_of("OMP_TOOL=disabled ./app"), "uncounted:OMPT=1");
	assert_quiet(run_shell("PROF_ENABLE=0 ./app"));
}

TEST(a_program_without_prof_is_profiled_through_the_environment)
{
	build("clang", "plain.c", "-DPROF_DISABLE");
	assert_counted_once(TOOL "./app");
	build("gcc", "plain.c", "-DPROF_DISABLE");
	assert_counted_once("LD_PRELOAD=libomp.so.5 " TOOL "./app");
}

TEST(on_libgomp_the_report_says_that_ompt_was_not_active)
{
	json_t *profile;

	build("gcc", "constructs.c", "-lprof");
	profile = profile_of("./app callers");
	assert_problems(profile, "uncounted:OMPT=1");
	assert_all_calls(profile, "body", 12);
	assert_contains(assert_success(run_shell("./app callers"))->err, "OMPT was not active");
}

TEST(scopes_compile_away)
{
	build("gcc", "constructs.c", "-DPROF_DISABLE -Wall -Wextra");
	assert_quiet(run_shell("./app last_barrier"));
}

TEST(names_fall_back_to_the_symbol_and_then_the_object)
{
	build("clang", "plain.c", "-g " ASK "-lprof");
	assert_all_calls(clean_profile_of("./app"),
			 name_at("omp parallel main", "plain.c", "plain"), 2);
	assert_quiet(run_shell("strip -g app"));
	assert_all_calls(clean_profile_of("./app"), "omp parallel main+0x", 2);
	assert_quiet(run_shell("strip app"));
	assert_all_calls(clean_profile_of("./app"), "omp parallel app+0x", 2);
}

TEST(ranks_agree_on_names_and_leave_nothing_open)
{
	json_t *profile;

	require_command(openmpi.cc);
	assert_quiet(run_shell("%s -L'%s' " COMPILE PROGRAMS "plain.c -s -DWITH_MPI -o app " ASK
			       "-lprof -l:libomp.so.5",
			       openmpi.cc, openmpi.build));
	assert_warnings(
		assert_success(run_shell("PROF_OUTPUT=p.json %s mpirun.openmpi %s -n 2 ./app",
					 openmpi.launch_env, openmpi.launch_options)),
		0);
	profile = load_profile("p.json");
	assert_problems(profile, "");
	assert_all_calls(profile, "omp parallel app+0x", 4);
	assert_occurs(list_tree(profile, "main"), "omp parallel", 1);
}

TEST(the_example_shows_both_schedules)
{
	json_t *profile =
		clean_profile_of("OMP_NUM_THREADS=2 '" BUILD_DIR "/examples/ompt_balance'");

	assert_all_calls(profile, "halves: omp parallel", 10);
	assert_all_calls(profile, "small chunks: omp imbalance", 5);
	assert_all_calls(profile, "omp", 0);
}
