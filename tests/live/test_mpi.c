/* SPDX-License-Identifier: MIT */
/* Real MPI jobs that share a folder. */
#include "live.h"
#include "mpi/launch.h"
#include "support/leaks.h"

static void assert_stuck(const char *top, const char *call, const char *ranks)
{
	const char *line = line_with(top, format(" %s (", call));

	assert_ptr_equal(strstr(line, ranks), line);
	assert_contains(line, ") < exchange (");
}

static void assert_all_stuck(const char *top)
{
	assert_stuck(top, "MPI_Recv", "rank 0");
	assert_stuck(top, "MPI_Barrier", "ranks 1-2");
	assert_stuck(top, "MPI_Ssend", "rank 3");
	assert_true(strstr(top, "MPI_Ssend (") < strstr(top, "MPI_Barrier ("));
}

MPI_TEST(top_shows_the_call_in_which_each_deadlocked_rank_is_stuck)
{
	const char *top;
	json_t *profile;

	assert_quiet(mpi_compile(mpi, "mpicc",
				 SANITIZER_FLAGS " '" SOURCE_DIR
						 "/tests/live/programs/deadlock.c' -o job -lprof"));
	run_shell("%s %s %s -n 4 env " LIVE " ./job & launcher=$!\n"
		  "for try in $(seq 300); do\n"
		  "  sleep 0.1; " PROF " top live >top.txt 2>&1\n"
		  "  [ $(grep -cE '^(rank [03]|ranks 1-2) +MPI_.* < exchange' top.txt) = 3 ] && "
		  "break\n"
		  "done\n"
		  "kill $launcher; wait",
		  mpi->launch_env, mpi_tool(mpi, "mpiexec"), mpi->launch_options);
	top = read_file("top.txt");
	assert_contains(top, "Running: ranks 0-3\n");
	assert_all_stuck(top);

	AWAIT(!strstr(top_text(), "Running:"));
	top = top_text();
	assert_contains(top, "Dead: ranks 0-3\n");
	assert_all_stuck(top);
	profile = live_profile();
	assert_int_equal(count_of(profile, "ranks"), 4);
	assert_int_equal(calls_in(profile, "main", "MPI_Allreduce"), 4);
	assert_non_null(find_problem(profile, "unfinished", NULL));
}

MPI_TEST(the_second_job_in_a_folder_has_the_traffic_of_its_own_output)
{
	json_t *written, *live;

	assert_quiet(mpi_compile(
		mpi, "mpicc", SANITIZER_FLAGS " '" SOURCE_DIR "/examples/mpi_cg.c' -o cg -lprof"));
	mpi_profile(mpi, 2, WHOLE_STACKS LIVE " ./cg 12");
	written = mpi_profile(mpi, 2, WHOLE_STACKS LIVE " ./cg 9");
	assert_occurs(assert_success(run_shell(PROF " report live -o live.json"))->err,
		      ", 2 processes: ", 2);
	live = load_profile("live.json");
	assert_problems(live, "");
	assert_int_equal(count_of(live, "ranks"), 2);
	assert_int_equal(calls_in(live, "solve", "matvec"), calls_in(written, "solve", "matvec"));
	assert_true(count_of(totals(live), "bytes_sent") > 0);
	assert_int_equal(count_of(totals(live), "bytes_sent"),
			 count_of(totals(written), "bytes_sent"));
	assert_true(json_equal(member(live, "message_sizes"), member(written, "message_sizes")));
}
