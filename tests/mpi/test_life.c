/* SPDX-License-Identifier: MIT */
/* Beginning and ending a job, and ranks whose settings differ. */
#include "build_once.h"
#include "spy.h"

static void assert_work(const json_t *profile, uint64_t ranks, double flops)
{
	json_t *row = event_row(profile, "main", "work");

	assert_int_equal(count_of(row, "ranks"), ranks);
	assert_int_equal(count_of(row, "messages_sent"), ranks);
	assert_int_equal(count_of(row, "messages_received"), ranks);
	assert_real_equal(real_of(row, "flops"), flops);
}

MPI_TEST(prof_finalize_may_come_before_after_or_never)
{
	static const char *const acts[] = {"first", "before", "after", "never"};

	build_with_spy(mpi, "life");
	for (size_t i = 0; i < LENGTH(acts); i++) {
		const char *calls;

		assert_work(mpi_profile(mpi, 3, format("./life %s", acts[i])), 3, 6);
		calls = spied_calls();
		assert_contains(calls, "PMPI_Send");
		assert_lacks(calls, "after the end");
		assert_string_equal(list_folder("."), "life run.json");
	}
}

MPI_TEST(a_timer_around_main_is_cut_at_the_merge)
{
	json_t *profile, *row;

	build_once(mpi, "life");
	profile = mpi_profile(mpi, 2, "PROF_STRICT=1 ./life around");
	row = event_row(profile, "main", "main");
	assert_tree(profile, "main", "main(MPI_Init work(MPI_Sendrecv))");
	assert_int_equal(count_of(row, "calls"), 2);
	assert_int_equal(count_of(row, "messages_sent"), 2);
	assert_true(has_flag(row, "open"));
	assert_false(has_flag(row, "misused"));
	assert_true(real_of(row, "max_rank_s") <= real_of(profile, "elapsed_s"));
}

MPI_TEST(a_rank_says_once_that_its_events_came_too_late)
{
	const struct run *run;

	build_once(mpi, "life");
	run = assert_success(mpi_run(mpi, 2, "PROF_OUTPUT=run.json ./life late"));
	assert_warnings(run, 1);
	assert_contains(run->err, "rank 1 started events after MPI_Finalize");
	assert_null(find_event_row(load_profile("run.json"), "main", "late"));
	assert_string_equal(list_folder("."), "life run.json");
}

MPI_TEST(a_setting_made_after_mpi_init_is_in_time_and_rank_0_chooses_the_output)
{
	build_once(mpi, "life");
	assert_quiet(mpi_run(mpi, 2, "./life set"));
	assert_string_equal(list_folder("."), "life set.json");
	assert_work(load_profile("set.json"), 2, 3);
}

MPI_TEST(a_forked_child_of_a_rank_takes_no_part)
{
	build_once(mpi, "life");
	assert_work(mpi_profile(mpi, 2, "./life forking"), 2, 3);
	assert_string_equal(list_folder("."), "life run.json");
}

MPI_TEST_ON(with_sessions_alone_each_rank_writes_its_own_report_and_rank_0_says_why, mpich)
{
	const struct run *run;

	build_once(mpi, "life");
	run = assert_success(mpi_run(mpi, 2, "PROF_OUTPUT=run.json ./life session"));
	assert_warnings(run, 1);
	assert_contains(run->err, "did not call MPI_Init");
	assert_work(load_profile("run.0.json"), 1, 1);
	assert_problems(load_profile("run.1.json"), "uncounted:MPI_Session_init=1");

	assert_work(mpi_profile(mpi, 2, "./life session 1"), 2, 2);
}

MPI_TEST(ranks_with_other_settings_still_take_part)
{
	const struct run *run;
	json_t *profile;

	build_once(mpi, "life");
	run = mpi_launch(mpi,
			 "-n 1 env PROF_OUTPUT=run.json ./life never :"
			 " -n 1 env PROF_OUTPUT=none PROF_CLOCK=monotonic ./life before :"
			 " -n 1 env PROF_ENABLE=0 ./life after :"
			 " -n 1 env PROF_OUTPUT=stdout,other.csv PROF_STRICT=maybe ./life never");
	assert_string_equal(assert_success(run)->out, "");
	assert_warnings(run, 1);
	assert_contains(run->err, "maybe");
	assert_string_equal(list_folder("."), "life run.json");
	profile = load_profile("run.json");
	assert_int_equal(count_of(profile, "ranks"), 4);
	assert_int_equal(problem_count(profile, "rank_missing", NULL), 1);
	assert_contains(read_file("run.json"), "rank 2 gave no figures: prof is disabled there");
	assert_work(profile, 3, 1 + 2 + 4);
}

MPI_TEST(nothing_is_written_if_all_ranks_are_disabled)
{
	build_once(mpi, "life");
	assert_quiet(mpi_run(mpi, 2, "PROF_ENABLE=0 PROF_OUTPUT=stderr,run.json ./life never"));
	assert_string_equal(list_folder("."), "life");
}

MPI_TEST(without_a_merge_prof_sends_nothing_and_each_rank_has_a_file)
{
	build_with_spy(mpi, "life");
	assert_quiet(mpi_run(mpi, 2, "PROF_MPI_MERGE=0 PROF_OUTPUT=run.json,r%r.csv ./life after"));
	assert_string_equal(list_folder("."), "life r0.csv r1.csv run.0.json run.1.json spy.log");
	assert_work(load_profile("run.0.json"), 1, 1);
	assert_work(load_profile("run.1.json"), 1, 2);

	/* These involve no other process. */
	assert_string_equal(
		run_shell("grep -vE '^PMPI_(Initialized|Finalized|Get_elements_.|(Type|Group)_.*|"
			  "Comm_(rank|size|group|test_inter|get_parent|.*_keyval|.et_attr))$' "
			  "spy.log")
			->out,
		"");
	assert_contains(spied_calls(), "PMPI_Comm_rank");
}

MPI_TEST(a_job_in_which_a_rank_lacks_prof_runs_without_a_merge)
{
	mpi_build(mpi, "life", "-DPROF_DISABLE");
	assert_return_code(rename("life", "bare"), errno);
	build_once(mpi, "life");
	assert_quiet(mpi_launch(mpi,
				"-n 1 ./bare never :"
				" -n 1 env PROF_MPI_MERGE=0 PROF_OUTPUT=run.json ./life never"));
	assert_work(load_profile("run.1.json"), 1, 2);
}

MPI_TEST(a_report_that_cannot_be_written_goes_to_stderr_once)
{
	const struct run *run;

	build_once(mpi, "life");
	run = assert_success(mpi_run(mpi, 3, "PROF_OUTPUT=missing/run.json ./life never"));
	assert_warnings(run, 2);
	assert_occurs(warnings(run), "cannot write", 1);
	assert_occurs(warnings(run), "output_failed", 1);
	assert_occurs(run->err, "Profile of ", 1);
	assert_contains(run->err, " 3 ranks");
}

MPI_TEST(without_mpi_finalize_each_rank_writes_its_own_report_and_says_why)
{
	/* A launcher ends all ranks when one leaves so, unless a shell stays in its place. */
	write_file("stay", "./life unfinalized 2>>errors || exit\n"
			   "echo >>ended\n"
			   "until [ $(wc -l <ended) = 2 ]; do sleep 0.05; done\n");
	build_once(mpi, "life");
	mpi_launch(mpi, format("%s -n 2 env PROF_OUTPUT=run.json sh stay",
			       mpi == &openmpi ? "--mca orte_allowed_exit_without_sync 1" : ""));
	assert_work(load_profile("run.0.json"), 1, 1);
	assert_work(load_profile("run.1.json"), 1, 2);
	assert_problems(load_profile("run.0.json"), "uncounted:MPI_Finalize=1");
	assert_problems(load_profile("run.1.json"), "stray_stop:stray=1 uncounted:MPI_Finalize=1");
	assert_occurs(read_file("errors"), "stray_stop", 1);
	assert_occurs(read_file("errors"), "ended without the merge", 2);
}
