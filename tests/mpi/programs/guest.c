/* SPDX-License-Identifier: MIT */
#include "guest.h"

#include <stddef.h>

void guest_begin(int *received, MPI_Request *request)
{
	MPI_Init(NULL, NULL);
	for (int i = 0; i < 3; i++)
		MPI_Barrier(MPI_COMM_WORLD);
	MPI_Irecv(received, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, request);
}

void guest_send(void)
{
	int rank, ranks, value = 42;

	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	MPI_Send(&value, 1, MPI_INT, (rank + 1) % ranks, 0, MPI_COMM_WORLD);
}

void guest_wait(MPI_Request *request)
{
	MPI_Wait(request, MPI_STATUS_IGNORE);
}

void guest_end(void)
{
	MPI_Finalize();
}
