/* SPDX-License-Identifier: MIT */
/* A job whose ranks all wait for each other. */
#include <math.h>

#include "job.h"

#define FIRST_WAIT "from rank 1, tag 7, on MPI_COMM_WORLD"
#define LAST_WAIT "from rank 0, tag 7, on MPI_COMM_WORLD"

static void assert_all_waiting_is_mpi_time(const json_t *profile)
{
	double waited_s = real_of(event_row(profile, "main", "MPI_Recv"), "time_s");

	assert_true(waited_s > 0);
	assert_true(real_of(event_row(profile, "main", "MPI_Recv"), "mpi_time_s") == waited_s);
	assert_true(real_of(event_row(profile, "main", "solve"), "mpi_time_s") >= waited_s);
	assert_true(real_of(stage_row(profile, "main"), "mpi_time_s") >= waited_s);
}

MPI_TEST(a_killed_hang_shows_its_length_and_whom_each_rank_waited_for)
{
	const char *ending = "sleep 2.5; " PROF " top live >top.txt; "
			     "kill -KILL $(cat pid.*); "
			     "echo $(($(date +%s%N) - $(date -r ready +%s%N))) >hung_ns";
	json_t *profile;
	double hung_s;

	build_job(mpi);
	end_job(mpi, 2,
		"PROF_LIVE=live PROF_SIGNALS=0 sh -c 'echo $$ >pid.$$; exec nice ./job hang'",
		ending);
	assert_contains(read_file("top.txt"), FIRST_WAIT ") < solve");
	assert_contains(read_file("top.txt"), LAST_WAIT ") < solve");

	assert_success(run_shell(PROF " report live -o all.json"));
	profile = load_profile("all.json");
	hung_s = strtod(read_file("hung_ns"), NULL) / 1e9;
	assert_true(fabs(real_of(event_row(profile, "main", "MPI_Recv"), "max_s") - hung_s) < 1);
	assert_contains(text_of(find_problem(profile, "unfinished", "MPI_Recv"), "message"),
			FIRST_WAIT "; thread 0 of rank 1 ");
	assert_all_waiting_is_mpi_time(profile);
}

MPI_TEST(a_hang_at_its_time_limit_shows_whom_each_rank_waited_for)
{
	json_t *profile;

	build_job(mpi);
	end_job(mpi, 2, "PROF_OUTPUT=r.json ./job hang", "sleep 0.5; kill -TERM $launcher");
	profile = load_profile("r.1.json");
	assert_contains(text_of(find_problem(profile, "unfinished", "MPI_Recv"), "message"),
			LAST_WAIT);
	assert_all_waiting_is_mpi_time(profile);
}

MPI_TEST(a_rank_that_waits_in_mpi_finalize_is_shown_there)
{
	json_t *profile;

	build_job(mpi);
	end_job(mpi, 2, "PROF_OUTPUT=r.json ./job leave 1", "sleep 0.5; kill -TERM $launcher");
	profile = load_profile("r.1.json");
	assert_problems(profile, "unfinished:=1 unfinished:MPI_Finalize=1");
	assert_true(real_of(totals(profile), "mpi_time_s") >=
		    real_of(event_row(profile, "main", "MPI_Finalize"), "time_s"));
}
