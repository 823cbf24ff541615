/* SPDX-License-Identifier: MIT */
/* Jobs that a time limit or MPI_Abort ends, whose ranks cannot merge. */
#include "job.h"
#include "programs/storm.h"

#define BANNER "Unfinished profile of "
#define TIME_LIMIT "sleep 0.1; kill -TERM $launcher"

enum {
	ABORT_STATUS = 3
};

/* Also with the plug-ins of hwloc, one of which loads LLVM, which installs handlers of its own. */
HEAVY_MPI_TEST(at_the_time_limit_each_rank_leaves_true_counts_and_report_joins_them)
{
	struct mpi with_plugins = *mpi;
	uint64_t calls = 0;
	json_t *profile;

	with_plugins.launch_env = format(
		"%.*s", (int)(strstr(mpi->launch_env, "HWLOC") - mpi->launch_env), mpi->launch_env);
	build_job(mpi);
	end_job(&with_plugins, 4, "PROF_OUTPUT=r.json nice ./job storm", TIME_LIMIT);
	for (int rank = 0; rank < 4; rank++) {
		struct storm_progress sum = storm_sum(format("progress.%d", rank));

		profile = load_profile(format("r.%d.json", rank));
		assert_in_range(calls_in(profile, "main", "step"), sum.finished, sum.started);
		calls += calls_in(profile, "main", "step");
	}
	assert_success(run_shell(PROF " report r.?.json -o all.json"));
	profile = load_profile("all.json");
	assert_int_equal(count_of(profile, "ranks"), 4);
	assert_int_equal(calls_in(profile, "main", "step"), calls);
	assert_int_equal(problem_count(profile, "unfinished", ""), 4);
	assert_null(find_problem(profile, "rank_missing", NULL));
}

MPI_TEST(with_only_stderr_one_rank_prints_and_says_that_it_is_one_of_many)
{
	const char *err;

	build_job(mpi);
	err = end_job(mpi, 3, "./job hang", TIME_LIMIT)->err;
	assert_occurs(err, BANNER, 1);
	assert_contains(err, " alone, one of 3 ");
	assert_contains(err, "unfinished \"MPI_Recv\"");
}

MPI_TEST(another_rank_prints_if_rank_0_does_not)
{
	const char *err;

	build_job(mpi);
	/* Were it to die at once, the launcher might kill the others before they could print. */
	write_file("script", "test $OMPI_COMM_WORLD_RANK$PMI_RANK = 0 &&\n"
			     "{ export PROF_ENABLE=0; trap '' TERM; }\n"
			     "exec ./job hang\n");
	err = end_job(mpi, 3, "TMPDIR=$PWD sh script", TIME_LIMIT)->err;
	assert_occurs(err, BANNER, 1);
}

MPI_TEST(a_rank_that_aborts_leaves_its_profile_and_the_jobs_status)
{
	json_t *profile;

	build_job(mpi);
	assert_status(mpi_run(mpi, 2, "PROF_OUTPUT=r.json ./job abort 1"), ABORT_STATUS);
	profile = load_profile("r.1.json");
	assert_problems(profile, "unfinished:=1 unfinished:MPI_Abort=1 unfinished:solve=1");
	assert_contains(text_of(find_problem(profile, "unfinished", ""), "message"),
			"called MPI_Abort");
	assert_int_equal(calls_in(profile, "main", "MPI_Barrier"), 1);
	/* MPICH's launcher kills the others without warning. */
	if (mpi == &openmpi)
		assert_contains(text_of(find_problem(load_profile("r.0.json"), "unfinished", ""),
					"message"),
				"SIGTERM");
}

HEAVY_MPI_TEST(one_report_is_printed_whether_one_rank_aborts_or_all)
{
	const struct run *run;

	build_job(mpi);
	run = assert_status(mpi_run(mpi, 3, "TMPDIR=$PWD ./job abort 2"), ABORT_STATUS);
	assert_occurs(run->err, BANNER, 1);
	assert_contains(run->err, "prof: this is rank 2 alone, one of 3 ");
	run = assert_status(mpi_run(mpi, 3, "TMPDIR=$PWD ./job abort -1"), ABORT_STATUS);
	assert_occurs(run->err, BANNER, 1);
}
