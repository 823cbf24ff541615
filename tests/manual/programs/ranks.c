/* SPDX-License-Identifier: MIT */
/* The MPI program of the manual's examples. With HANG, four ranks wait for each other for good. */
#include <mpi.h>
#include <prof.h>

int main(void)
{
	int rank;

	MPI_Init(NULL, NULL);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	PROF_START("exchange");
#ifdef HANG
	if (rank == 0)
		MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	if (rank == 3)
		MPI_Ssend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
#endif
	MPI_Barrier(MPI_COMM_WORLD);
	PROF_STOP("exchange");
	return MPI_Finalize();
}
