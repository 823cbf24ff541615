/* SPDX-License-Identifier: MIT */
/* The program's code that MPI calls in the middle of a call. */
#include "mpi/traffic.h"

#define AFTER "after(MPI_Sendrecv_replace))"

static void check_escapes(const struct mpi *mpi, const char *unseen, uint64_t messages)
{
	json_t *profile = mpi_profile(mpi, 1, "PROF_STRICT=1 ./escapes");

	assert_tree(profile, "main",
		    format("comm(MPI_Send " AFTER " file(MPI_File_open " AFTER
			   " returned(MPI_Send MPI_Sendrecv_replace)%s win(MPI_Win_lock " AFTER,
			   unseen));
	assert_string_equal(traffic_of(totals(profile)), passed(messages, 4 * messages));
}

MPI_TEST(counting_goes_on_after_an_error_handler_jumps)
{
	mpi_build(mpi, "escapes", "-lprof");
	check_escapes(mpi, "", 4);
	assert_lacks(run_shell("readelf -d escapes")->out, "libgcc_s");
}

HEAVY_MPI_TEST(counting_goes_on_after_an_error_handler_throws)
{
	assert_quiet(mpi_compile(mpi, "mpicxx",
				 "-DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -x c++ " MPI_PROGRAMS
				 "escapes.c -o escapes -lprof"));
	check_escapes(mpi, " unseen(MPI_Send " AFTER, 5);
}

MPI_TEST(what_a_callback_of_comm_free_sends_counts_and_its_time_counts_once)
{
	json_t *profile = profile_cases(mpi, 1, "freeing", "");

	assert_problems(profile, "");
	assert_tree(profile, "main", "freeing(MPI_Comm_free)");
	assert_traffic(profile, "freeing", passed(1, 4));
	assert_near(real_of(event_row(profile, "main", "freeing"), "mpi_time_s"),
		    real_of(event_row(profile, "main", "MPI_Comm_free"), "time_s"), 0.01);
}
