/* SPDX-License-Identifier: MIT */
/*
 * Three ranks send messages in each way that could confuse one with another. No two have the same
 * size, so a flow is right if its two ends agree on the bytes.
 */
#include <mpi.h>
#include <prof.h>
#include <stdlib.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a request that is copied */
static char out[1000], in[4][1000];
static int rank;

static void send(int bytes, int to, int tag, MPI_Comm comm)
{
	MPI_Send(out, bytes, MPI_BYTE, to, tag, comm);
}

static void receive(int from, int tag, MPI_Comm comm)
{
	MPI_Recv(in[3], sizeof *in, MPI_BYTE, from, tag, comm, MPI_STATUS_IGNORE);
}

static MPI_Request post(int buffer, int from, int tag, MPI_Comm comm)
{
	MPI_Request request;

	MPI_Irecv(in[buffer], sizeof *in, MPI_BYTE, from, tag, comm, &request);
	return request;
}

static void wait_for(MPI_Request request)
{
	MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void end_in_reverse(void)
{
	MPI_Request cancelled, first, second;

	if (rank == 1) {
		cancelled = post(0, 0, 7, MPI_COMM_WORLD);
		MPI_Cancel(&cancelled);
		wait_for(cancelled);
	}
	MPI_Barrier(MPI_COMM_WORLD);
	for (int bytes = 1; rank == 0 && bytes <= 3; bytes++)
		send(bytes, 1, 7, MPI_COMM_WORLD);
	if (rank != 1)
		return;
	first = post(0, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD);
	second = post(1, 0, 7, MPI_COMM_WORLD);
	receive(0, 7, MPI_COMM_WORLD);
	wait_for(second);
	wait_for(first);
}

static void overtake_on_twins(void)
{
	MPI_Comm twins[2];
	MPI_Request made;

	MPI_Comm_dup(MPI_COMM_WORLD, &twins[0]);
	MPI_Comm_idup(MPI_COMM_WORLD, &twins[1], &made);
	wait_for(made);
	for (int i = 0; i < 2; i++) {
		if (rank == 0)
			send(10 + i, 1, 7, twins[i]);
		if (rank == 1)
			receive(0, 7, twins[1 - i]);
	}
	MPI_Comm_free(&twins[0]);
	MPI_Comm_free(&twins[1]);
}

/* Ranks 2 and 0, in that order, and rank 1 alone. */
static void cross_between_groups(void)
{
	MPI_Comm half, between;

	MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
	MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 1 ? 2 : 1, 99, &between);
	if (rank == 2)
		send(20, 1, 7, half);
	if (rank == 0)
		receive(MPI_ANY_SOURCE, 7, half);
	if (rank != 0) {
		send(20 + rank, 0, 7, between);
		receive(0, 7, between);
	}
}

static void start_again_and_probe(void)
{
	MPI_Request request;
	MPI_Message message;

	if (rank == 2) {
		MPI_Recv_init(in[0], sizeof *in, MPI_BYTE, 0, 7, MPI_COMM_WORLD, &request);
		for (int i = 0; i < 2; i++) {
			MPI_Start(&request);
			wait_for(request);
		}
		MPI_Request_free(&request);
		MPI_Mprobe(0, 7, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
		MPI_Mrecv(in[0], sizeof *in, MPI_BYTE, &message, MPI_STATUS_IGNORE);
		receive(0, 7, MPI_COMM_WORLD);
	}
	for (int bytes = 30; rank == 0 && bytes < 34; bytes++)
		send(bytes, 2, 7, MPI_COMM_WORLD);
}

static void pause_one_side(void)
{
	for (int bytes = 40; bytes < 42; bytes++) {
		if (rank == 1)
			send(bytes, 0, 7, MPI_COMM_WORLD);
		if (rank != 0)
			continue;
		if (bytes == 40)
			prof_pause();
		receive(1, 7, MPI_COMM_WORLD);
		if (bytes == 40)
			prof_resume();
	}
}

static void wait_for_many(int count)
{
	MPI_Request *requests = calloc((size_t)count, sizeof(MPI_Request));
	MPI_Status *statuses = calloc((size_t)count, sizeof *statuses);
	char *bytes = malloc((size_t)count);

	for (int i = 0; i < count; i++) {
		if (rank == 0)
			send(1, 1, 8, MPI_COMM_WORLD);
		if (rank == 1)
			MPI_Irecv(&bytes[i], 1, MPI_BYTE, 0, 8, MPI_COMM_WORLD, &requests[i]);
	}
	if (rank == 1)
		MPI_Waitall(count, requests, statuses);
	free(requests);
	free(statuses);
	free(bytes);
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (argc > 1) {
		wait_for_many((int)strtol(argv[1], NULL, 10));
		return MPI_Finalize();
	}
	end_in_reverse();
	MPI_Barrier(MPI_COMM_WORLD);
	overtake_on_twins();
	cross_between_groups();
	start_again_and_probe();
	pause_one_side();
	MPI_Sendrecv(out, 50 + rank, MPI_BYTE, (rank + 1) % 3, 9, in[0], sizeof *in, MPI_BYTE,
		     (rank + 2) % 3, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	send(60, MPI_PROC_NULL, 7, MPI_COMM_WORLD);
	MPI_Allreduce(out, in[0], 70, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
	return MPI_Finalize();
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
