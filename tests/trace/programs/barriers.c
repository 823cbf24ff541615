/* SPDX-License-Identifier: MIT */
/* Ranks that come to each barrier at different times, and then make so many pairs. */
#include <mpi.h>
#include <prof.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
	long pairs = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	PROF_START("all");
	for (int round = 0; round < 3; round++) {
		nanosleep(&(struct timespec){.tv_nsec = rank == round ? 5000000 : 0}, NULL);
		MPI_Barrier(MPI_COMM_WORLD);
	}
	while (pairs--) {
		PROF_START("pair");
		PROF_STOP("pair");
	}
	MPI_Finalize();
	PROF_STOP("all");
	return 0;
}
