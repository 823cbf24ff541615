/* SPDX-License-Identifier: MIT */
/*
 * A tool that counts the persistent sends that a program starts, which Open MPI's monitoring
 * misses. It shares nothing with prof, and writes "MESSAGES BYTES" to started.RANK.
 */
#include <mpi.h>

#include "../../link/programs/check.h"

#define MOST 64

static struct send {
	MPI_Request request;
	long bytes;
} sends[MOST];
static int length;
static long messages, bytes;

static struct send *find(MPI_Request request)
{
	for (int i = 0; i < length; i++)
		if (sends[i].request == request)
			return &sends[i];
	return NULL;
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
		  MPI_Comm comm, MPI_Request *request)
{
	int result = PMPI_Send_init(buf, count, datatype, dest, tag, comm, request), size;

	CHECK(length < MOST && dest != MPI_PROC_NULL);
	PMPI_Type_size(datatype, &size);
	sends[length++] = (struct send){*request, (long)count * size};
	return result;
}

int MPI_Request_free(MPI_Request *request)
{
	struct send *send = find(*request);

	if (send)
		*send = sends[--length];
	return PMPI_Request_free(request);
}

static void count_start(MPI_Request request)
{
	const struct send *send = find(request);

	if (send) {
		messages++;
		bytes += send->bytes;
	}
}

int MPI_Start(MPI_Request *request)
{
	count_start(*request);
	return PMPI_Start(request);
}

int MPI_Startall(int count, MPI_Request array_of_requests[])
{
	for (int i = 0; i < count; i++)
		count_start(array_of_requests[i]);
	return PMPI_Startall(count, array_of_requests);
}

int MPI_Finalize(void)
{
	char path[32];
	FILE *file;
	int rank;

	PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
	snprintf(path, sizeof path, "started.%d", rank);
	file = fopen(path, "w");
	CHECK(file != NULL);
	fprintf(file, "%ld %ld\n", messages, bytes);
	CHECK(fclose(file) == 0);
	return PMPI_Finalize();
}
