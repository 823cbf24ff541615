/* SPDX-License-Identifier: MIT */
/* The calls of bindings.F90, in C. It knows nothing of prof. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
	int rank, other, out[8], in[8] = {0}, sums[3], gathered[4] = {0}, index;
	MPI_Comm world = MPI_COMM_WORLD;
	MPI_Request requests[2];
	MPI_Status status, *volatile no_statuses =
				   MPI_STATUSES_IGNORE; /* gcc 12 warns of MPICH's */

	MPI_Init(NULL, NULL);
	MPI_Comm_rank(world, &rank);
	other = 1 - rank;
	for (int i = 0; i < 8; i++)
		out[i] = 10 * rank + i + 1;

	if (rank == 1)
		MPI_Send(out, 5, MPI_INT, other, 7, world);
	else
		MPI_Recv(in, 8, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &status);
	MPI_Irecv(in, 8, MPI_INT, other, 0, world, &requests[0]);
	MPI_Isend(out, 3, MPI_INT, other, 0, world, &requests[1]);
	MPI_Waitall(2, requests, no_statuses);

	MPI_Recv_init(in, 8, MPI_INT, other, 0, world, &requests[0]);
	MPI_Send_init(out, 2, MPI_INT, other, 0, world, &requests[1]);
	for (int i = 0; i < 5; i++) {
		MPI_Startall(2, requests);
		MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
		MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
	}
	MPI_Request_free(&requests[0]);
	MPI_Request_free(&requests[1]);
	MPI_Sendrecv_replace(out, 1, MPI_INT, other, 0, other, 0, world, MPI_STATUS_IGNORE);

	for (int i = 0; i < 3; i++)
		sums[i] = out[i];
	MPI_Allreduce(MPI_IN_PLACE, sums, 3, MPI_INT, MPI_SUM, world);
	gathered[2 * rank] = rank + 5;
	MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, gathered, 2, MPI_INT, world);
	MPI_Bcast(out, 4, MPI_INT, 1, world);
	MPI_Pcontrol(0);
	MPI_Barrier(world);
	MPI_Pcontrol(1);
	MPI_Barrier(world);

	if (rank == 0)
		printf("%d %d %d %d %d %d %d\n", status.MPI_TAG, in[0], in[4], sums[0], sums[2],
		       gathered[2], out[3]);
	return MPI_Finalize();
}
