/* SPDX-License-Identifier: MIT */
/* Parts with known speed-ups. They sleep, so that those hold on any number of cores. */
#include <mpi.h>
#include <prof.h>
#include <time.h>

static void work(const char *name, double ms)
{
	const struct timespec time = {0, (long)(ms * 1e6)};

	PROF_START(name);
	nanosleep(&time, NULL);
	PROF_STOP(name);
}

int main(int argc, char **argv)
{
	int rank, ranks;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	MPI_Barrier(MPI_COMM_WORLD);
	prof_reset();
	PROF_START("step");
	work("shared", 480.0 / ranks);
	if (rank == 0)
		work("alone", 160);
	PROF_START("exchange");
	MPI_Barrier(MPI_COMM_WORLD);
	PROF_STOP("exchange");
	PROF_STOP("step");
	return MPI_Finalize();
}
