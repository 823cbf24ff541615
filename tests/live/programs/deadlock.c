/* SPDX-License-Identifier: MIT */
/* Four ranks that wait for each other for ever, in three different calls. */
#include <mpi.h>
#include <prof.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int rank, value = 0;

	alarm(100); /* in case the test itself is killed */
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	PROF_START("exchange");
	if (rank == 0)
		MPI_Recv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	else if (rank == 3)
		MPI_Ssend(&value, 1, MPI_INT, 2, 0, MPI_COMM_WORLD);
	else
		MPI_Barrier(MPI_COMM_WORLD);
	PROF_STOP("exchange");
	MPI_Finalize();
	return 0;
}
