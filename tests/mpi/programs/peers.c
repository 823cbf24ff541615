/* SPDX-License-Identifier: MIT */
/* Messages among 3 ranks, on communicators that number them differently. */
#include "cases.h"

static int rank;

/* Between two world ranks, which the communicator knows as `source` and `dest`. */
static void pass(MPI_Comm comm, int from, int source, int to, int dest, int bytes)
{
	static char data[8192];

	if (rank == from)
		MPI_Send(data, bytes, MPI_BYTE, dest, 0, comm);
	if (rank == to)
		MPI_Recv(data, bytes, MPI_BYTE, source, 0, comm, MPI_STATUS_IGNORE);
}

/* From world rank 2 to world rank 0, when the communicator is gone. */
static void pass_after_freeing(MPI_Comm *reversed)
{
	static char data[40];
	MPI_Request request;

	if (rank == 2)
		MPI_Send_init(data, sizeof data, MPI_BYTE, 2, 0, *reversed, &request);
	if (rank == 0)
		MPI_Recv_init(data, sizeof data, MPI_BYTE, 0, 0, *reversed, &request);
	MPI_Comm_free(reversed);
	if (rank == 1)
		return;
	MPI_Start(&request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_Request_free(&request);
}

/* From world rank 2 to world rank 1, on a communicator made in each of three more ways. */
static void pass_in_subgroups(void)
{
	MPI_Group all, pair;
	MPI_Comm comm;

	MPI_Comm_group(MPI_COMM_WORLD, &all);
	MPI_Group_incl(all, 2, (int[]){2, 1}, &pair);
	MPI_Comm_create(MPI_COMM_WORLD, pair, &comm);
	if (rank > 0) {
		pass(comm, 2, 0, 1, 1, 2);
		MPI_Comm_free(&comm);
		MPI_Comm_create_group(MPI_COMM_WORLD, pair, 0, &comm);
		pass(comm, 2, 0, 1, 1, 2);
		MPI_Comm_free(&comm);
	}
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
	pass(comm, 2, 0, 1, 1, 2);
	MPI_Comm_free(&comm);
	MPI_Group_free(&pair);
	MPI_Group_free(&all);
}

int main(int argc, char **argv)
{
	MPI_Comm world = MPI_COMM_WORLD, comm, copy, between;
	char byte = 0;

	MPI_Init(&argc, &argv);
	rank = rank_of(3);
	pass(world, 0, 0, 1, 1, 0);
	pass(world, 0, 0, 1, 1, 1000);

	MPI_Comm_split(world, 0, -rank, &comm);
	pass(comm, 1, 1, 0, 2, 8);
	MPI_Comm_dup(comm, &copy);
	MPI_Comm_free(&comm);
	pass(copy, 1, 1, 0, 2, 8);
	pass_after_freeing(&copy);

	/* This one is likely to get the handle of one that was just freed. */
	MPI_Comm_split(world, 0, (rank + 1) % 3, &comm);
	pass(comm, 1, 2, 2, 0, 1007);
	MPI_Comm_free(&comm);

	pass_in_subgroups();

	/* These two are left for MPI_Finalize to free. */
	MPI_Comm_split(world, rank > 0, 0, &comm);
	MPI_Intercomm_create(comm, 0, world, rank ? 0 : 1, 0, &between);
	pass(between, 0, 0, 2, 1, 4096);
	pass(between, 2, 1, 0, 0, 8);
	if (rank == 2)
		MPI_Sendrecv_replace(&byte, 1, MPI_BYTE, 0, 0, 0, 0, MPI_COMM_SELF,
				     MPI_STATUS_IGNORE);
	return MPI_Finalize();
}
