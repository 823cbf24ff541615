/* SPDX-License-Identifier: MIT */
/* That every call which can wait is timed, and says whom it waits for. */
#include "launch.h"

#define LOCAL_CALLS "'" SOURCE_DIR "/tests/mpi/local_calls.txt'"

MPI_TEST(each_function_of_mpi_h_is_wrapped_or_listed_as_local)
{
	assert_quiet(run_shell("export LC_ALL=C; echo '#include <mpi.h>' | %s -E -P -x c - |"
			       " grep -oE '\\bPMPI_\\w+ *\\(' | tr -d ' (' | cut -c6- |"
			       " sort -u >declared;"
			       " nm '%s/libprof.a' | sed -n 's/.* W MPI_//p' | sort -u >wrapped;"
			       " grep -v '^#' " LOCAL_CALLS " | xargs -n1 | sed 'p; s/$/_c/' |"
			       " sort >local",
			       mpi->cc, mpi->build));
	assert_contains(read_file("declared"), "\nCart_sub\n");
	assert_string_equal(
		run_shell("export LC_ALL=C; sort wrapped local | comm -23 declared -")->out, "");
	assert_string_equal(run_shell("LC_ALL=C comm -12 wrapped local")->out, "");
}

static void assert_timed(const json_t *profile, const char *const *calls)
{
	for (; *calls; calls++) {
		json_t *row = event_row(profile, "main", format("MPI_%s", *calls));

		assert_int_equal(count_of(row, "calls"), 2);
		assert_near(real_of(row, "mpi_time_s"), real_of(row, "time_s"), 0.01);
	}
}

static const char *const in_all_languages[] = {"Cart_sub", "Comm_free", "Intercomm_create",
					       "Intercomm_merge", NULL};

MPI_TEST(calls_that_move_no_data_are_timed)
{
	json_t *profile;

	mpi_build(mpi, "waits", "-lprof");
	profile = mpi_profile(mpi, 2, "./waits");
	assert_timed(profile, in_all_languages);
	assert_timed(profile,
		     (const char *const[]){"Comm_dup_with_info", "Comm_idup", "Graph_create",
					   "Dist_graph_create", "Dist_graph_create_adjacent",
					   "File_get_size", "File_seek", "File_set_atomicity",
					   "File_delete", "Buffer_detach", NULL});
}

HEAVY_MPI_TEST(and_so_they_are_from_fortran)
{
	require_command("gfortran");
	for (int is_f08 = 0; is_f08 <= 1; is_f08++) {
		assert_success(mpi_compile(mpi, "mpif90",
					   format("%s " MPI_PROGRAMS "waits.F90 -o waits -lprof",
						  is_f08 ? "-DF08" : "")));
		assert_timed(mpi_profile(mpi, 2, "./waits"), in_all_languages);
	}
}

MPI_TEST(a_blocked_call_says_whom_it_waits_for)
{
	mpi_build(mpi, "partners", "-I'" SOURCE_DIR "/lib' -lprof");
	assert_string_equal(
		assert_success(mpi_run(mpi, 2, "PROF_OUTPUT=none ./partners"))->out,
		"MPI_Recv: from rank 1, tag 7, on MPI_COMM_WORLD\n"
		"MPI_Ssend: to rank 1, tag 8, on MPI_COMM_WORLD\n"
		"MPI_Probe: from any rank, any tag, on MPI_COMM_WORLD\n"
		"MPI_Sendrecv_replace: to rank 1, tag 3, from rank 1, tag 4, on MPI_COMM_WORLD\n"
		"MPI_Comm_split: on MPI_COMM_WORLD\n"
		"MPI_Bcast: root 1, on MPI_Comm_split #1\n"
		"MPI_Wait: to rank 1, tag 5, on ocean\\x1b\n"
		"MPI_Waitall: from rank 1, tag 6, on a name that is longer than the room for "
		" (one of 3 requests)\n"
		"MPI_Barrier: on another communicator\n");
}
