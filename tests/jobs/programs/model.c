/* SPDX-License-Identifier: MIT */
/* One part of a coupled job. Its argument is the number of calls of "solve" on each rank. */
#include <mpi.h>
#include <prof.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	for (long calls = strtol(argv[1], NULL, 10); calls > 0; calls--) {
		PROF_START("solve");
		PROF_FLOPS(1);
		PROF_STOP("solve");
	}
	MPI_Barrier(MPI_COMM_WORLD);
	return MPI_Finalize();
}
