/* SPDX-License-Identifier: MIT */
/* One program in C and in Fortran's three bindings, with prof linked and preloaded. */
#include "mpi/traffic.h"

static void check_run(const struct mpi *mpi, const char *command)
{
	static const struct {
		const char *name;
		uint64_t calls;
		const char *traffic;
	} events[] = {
		{"MPI_Send", 1, "sent 1/20"},
		{"MPI_Recv", 1, "received 1/20"},
		{"MPI_Irecv", 2, ""},
		{"MPI_Isend", 2, "sent 2/24"},
		{"MPI_Waitall", 2, "received 2/24"},
		{"MPI_Recv_init", 2, ""},
		{"MPI_Send_init", 2, ""},
		{"MPI_Startall", 10, "sent 10/80"},
		{"MPI_Wait", 10, ""},
		{"MPI_Waitany", 10, "received 10/80"},
		{"MPI_Request_free", 4, ""},
		{"MPI_Sendrecv_replace", 2, "sent 2/8 received 2/8"},
		{"MPI_Allreduce", 2, "collectives 2/24 reductions 2"},
		{"MPI_Allgather", 2, "collectives 2/16"},
		{"MPI_Bcast", 2, "collectives 2/16"},
		{"MPI_Barrier", 2, "collectives 2/0"},
	};
	const struct run *run = mpi_run(mpi, 2, format("PROF_OUTPUT=run.json %s", command));
	const json_t *profile;

	assert_string_equal(assert_success(run)->out, "7 11 15 12 16 6 14\n");
	assert_string_equal(warnings(run), "");
	profile = load_profile("run.json");
	assert_return_code(remove("run.json"), errno);
	assert_problems(profile, "");
	for (size_t i = 0; i < LENGTH(events); i++) {
		assert_traffic(profile, events[i].name, events[i].traffic);
		assert_int_equal(calls_in(profile, "main", events[i].name), events[i].calls);
	}
	assert_int_equal(length_of(profile, "events"), LENGTH(events));
	assert_string_equal(peers_of(profile), "0>1 7/56, 1>0 8/76");
}

static void check_binding(const struct mpi *mpi, const char *tool, const char *source)
{
	require_command(mpi_tool(mpi, tool));
	assert_success(mpi_compile(mpi, tool, format("-c %s -o bindings.o", source)));
	assert_quiet(mpi_compile(mpi, tool, "bindings.o -o linked -lprof"));
	assert_quiet(mpi_compile(mpi, tool, "bindings.o -o plain"));
	check_run(mpi, "./linked");
	check_run(mpi, format("LD_PRELOAD='%s' ./plain", mpi_module(mpi)));
}

static void check_fortran(const struct mpi *mpi, const char *flags)
{
	require_command("gfortran");
	check_binding(mpi, "mpif90", format("%s " MPI_PROGRAMS "bindings.F90", flags));
}

MPI_TEST(c_counts_each_call_once)
{
	check_binding(mpi, "mpicc", MPI_PROGRAMS "bindings.c");
}

MPI_TEST(mpif_h_counts_as_c_does)
{
	check_fortran(mpi, "");
}

MPI_TEST(use_mpi_counts_as_c_does)
{
	check_fortran(mpi, "-DUSE_MPI");
}

MPI_TEST(use_mpi_f08_counts_as_c_does)
{
	check_fortran(mpi, "-DUSE_MPI_F08");
}
