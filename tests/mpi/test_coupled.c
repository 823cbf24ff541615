/* SPDX-License-Identifier: MIT */
/* Jobs in which only some ranks have prof, or want to merge. Rank r logs 2 to the r flops. */
#include "build_once.h"

#define WITH " env PROF_OUTPUT=run.json ./coupled "

static void build_both(const struct mpi *mpi)
{
	mpi_build(mpi, "coupled", "-DPROF_DISABLE -ldl");
	assert_return_code(rename("coupled", "bare"), errno);
	build_once(mpi, "coupled");
}

static json_t *assert_ranks(const char *path, unsigned mask)
{
	json_t *profile = load_profile(path);

	assert_int_equal(count_of(profile, "ranks"), __builtin_popcount(mask));
	assert_real_equal(real_of(event_row(profile, "main", "work"), "flops"), mask);
	return profile;
}

static void assert_merged(unsigned mask, uint64_t missing, const char *names)
{
	assert_int_equal(problem_count(assert_ranks("run.json", mask), "rank_missing", NULL),
			 missing);
	assert_contains(read_file("run.json"), format("%s took no part", names));
}

MPI_TEST(a_program_without_prof_is_named_and_no_rank_sees_a_message)
{
	build_both(mpi);
	assert_quiet(mpi_launch(mpi, "-n 1" WITH "plain : -n 1 ./bare listening : -n 1" WITH
				     "listening"));
	assert_merged(0x5, 1, "rank 1 of 3");
}

MPI_TEST(without_prof_on_rank_0_the_first_that_has_it_writes_and_warns)
{
	const struct run *run;
	json_t *trace;

	build_both(mpi);
	run = mpi_launch(mpi, "-n 2 ./bare plain :"
			      " -n 1 env PROF_TRACE=trace.json" WITH "misused 2 :"
			      " -n 1 ./bare plain :"
			      " -n 1 env PROF_TRACE=trace.json" WITH "misused 2");
	assert_warnings(assert_success(run), 2);
	assert_contains(run->err, "stray_stop \"first\"");
	assert_contains(run->err, "stray_stop \"second\"");
	assert_merged(0x14, 3, "ranks 0-1,3 of 5");
	assert_string_equal(list_folder("."), "bare closed coupled run.json trace.json");
	trace = json_load_file("trace.json", 0, NULL);
	assert_non_null(trace);
	json_decref(trace);
	assert_occurs(read_file("trace.json"), "\"work\"", 2);
}

/* MPI_APPNUM is 0 on every rank, as under Slurm's --multi-prog. */
HEAVY_MPI_TEST(a_script_may_choose_each_ranks_program_and_settings)
{
	build_both(mpi);
	write_file("choose", "export PROF_OUTPUT=run.json\n"
			     "case $OMPI_COMM_WORLD_RANK$PMI_RANK in\n"
			     "0) PROF_MPI_MERGE=0 exec \"$@\" ;;\n"
			     "1) PROF_ENABLE=0 exec \"$@\" ;;\n"
			     "2) PROF_MPI_MERGE=1 exec \"$@\" ;;\n"
			     "3) exec ./bare plain ;;\n"
			     "esac\n");
	assert_quiet(mpi_launch(mpi, "-n 4 sh choose ./coupled plain"));
	assert_merged(0x4, 3, "ranks 0-1,3 of 4");
	assert_problems(assert_ranks("run.0.json", 0x1), "");
}

MPI_TEST_ON(the_wait_for_ranks_that_lack_prof_is_no_part_of_the_run, openmpi)
{
	build_both(mpi);
	assert_success(
		mpi_launch(mpi, "-n 1 env WORK_AT_CLOSING=1" WITH "plain : -n 1 ./bare plain"));
	assert_true(file_exists("closed"));
	assert_merged(0x1, 1, "rank 1 of 2");
}

MPI_TEST(the_others_are_reported_if_rank_0_is_disabled)
{
	build_once(mpi, "coupled");
	assert_quiet(mpi_launch(mpi, "-n 1 env PROF_ENABLE=0" WITH "plain : -n 2" WITH "plain"));
	assert_merged(0x6, 1, "rank 0 of 3");
}

MPI_TEST(one_rank_may_turn_the_merge_off_after_mpi_init)
{
	build_once(mpi, "coupled");
	assert_quiet(mpi_launch(mpi, "-n 3" WITH "opting_out 1"));
	assert_merged(0x5, 1, "rank 1 of 3");
	assert_problems(assert_ranks("run.1.json", 0x2), "");
	assert_quiet(run_shell("'" BUILD_DIR "/bin/prof' report run.json run.1.json -o all.json"));
	assert_problems(assert_ranks("all.json", 0x7), "");
}

/* Rank 0 arrives only once it has been marked absent, and rank 2 is slow to confirm. */
HEAVY_MPI_TEST(all_agree_about_ranks_that_are_slow_to_enrol)
{
	const struct run *run;

	build_once(mpi, "coupled");
	run = mpi_launch(mpi, "-n 1 env SLOW_TO_POST=arrived" WITH "plain : -n 1" WITH
			      "plain : -n 1 env SLOW_TO_POST=enrolled" WITH "plain");
	assert_warnings(assert_success(run), 1);
	assert_merged(0x6, 1, "rank 0 of 3");
	assert_problems(assert_ranks("run.0.json", 0x1), "uncounted:MPI_Finalize=1");
}

HEAVY_TEST(a_receive_that_is_left_pending_takes_no_message_of_open_mpis)
{
	require_command(openmpi.cc);
	build_both(&openmpi);
	assert_success(mpi_launch(&openmpi,
				  "-n 1" WITH "leaving : -n 2" WITH "plain : -n 1 ./bare plain"));
	assert_merged(0x6, 2, "ranks 0,3 of 4");
	assert_ranks("run.0.json", 0x1);
}

MPI_TEST(without_a_name_service_ranks_merge_only_on_the_users_word)
{
	const struct run *run;

	build_once(mpi, "coupled");
	write_file("script", "NO_NAME_SERVICE=1 PROF_OUTPUT=run.json exec ./coupled plain\n");
	run = assert_success(mpi_launch(mpi, "-n 2 sh script"));
	assert_warnings(run, 1);
	assert_contains(run->err, "PROF_MPI_MERGE=all");
	assert_string_equal(list_folder("."), "coupled run.0.json run.1.json script");
	assert_problems(assert_ranks("run.1.json", 0x2), "");

	assert_quiet(mpi_run(mpi, 2, "PROF_MPI_MERGE=all sh script"));
	assert_problems(assert_ranks("run.json", 0x3), "");
}

MPI_TEST_ON(the_roll_call_leaves_error_handlers_as_they_were, mpich)
{
	build_once(mpi, "coupled");
	assert_quiet(mpi_launch(mpi, "-n 2" WITH "erring"));
	assert_ranks("run.json", 0x3);
}

MPI_TEST_ON(a_script_that_is_called_run_is_not_taken_for_the_command, openmpi)
{
	build_both(mpi);
	write_file("run", "#!/bin/sh\ntest $OMPI_COMM_WORLD_RANK = 0 || exec ./bare plain\n"
			  "PROF_OUTPUT=run.json exec \"$@\"\n");
	assert_quiet(run_shell("chmod +x run"));
	assert_quiet(mpi_launch(mpi, "-n 2 ./run ./coupled plain"));
	assert_merged(0x1, 1, "rank 1 of 2");
}

MPI_TEST_ON(one_program_that_is_launched_directly_needs_no_name_service, openmpi)
{
	build_once(mpi, "coupled");
	assert_quiet(mpi_launch(
		mpi, "-x NO_NAME_SERVICE=1 -x PROF_OUTPUT=run.json -n 2 ./coupled plain"));
	assert_problems(assert_ranks("run.json", 0x3), "");
}
