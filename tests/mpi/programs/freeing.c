/* SPDX-License-Identifier: MIT */
/* A library that communicates as its communicator is freed, on one rank. */
#include "cases.h"

static int say_goodbye(MPI_Comm comm, int key, void *inner, void *unused)
{
	(void)comm, (void)unused;
	MPI_Sendrecv_replace(&key, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	return MPI_Comm_free(inner);
}

int main(int argc, char **argv)
{
	MPI_Comm outer, inner;
	int key;

	MPI_Init(&argc, &argv);
	PMPI_Comm_dup(MPI_COMM_WORLD, &outer);
	PMPI_Comm_dup(MPI_COMM_WORLD, &inner);
	MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_goodbye, &key, NULL);
	MPI_Comm_set_attr(outer, key, &inner);
	CASE("freeing", MPI_Comm_free(&outer));
	return MPI_Finalize();
}
