/* SPDX-License-Identifier: MIT */
/* A program that does one of several things, chosen by its first argument. */
#ifndef ACTS_H
#define ACTS_H

#include <mpi.h>
#include <string.h>

#include "../../link/programs/check.h"

struct act {
	const char *name;
	void (*body)(void);
};

static int rank, ranks;
static long number; /* the second argument, or 0 */

static inline void begin_mpi(void)
{
	CHECK(MPI_Init(NULL, NULL) == MPI_SUCCESS);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

/* The list ends with a NULL name. */
static inline const struct act *choose_act(const struct act *act, int argc, char **argv)
{
	CHECK(argc > 1);
	while (act->name && strcmp(act->name, argv[1]) != 0)
		act++;
	CHECK(act->name != NULL);
	number = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	return act;
}

/* Each rank sends one int to the next. */
static inline void pass_around(MPI_Comm comm)
{
	int own, size, received = -1;

	MPI_Comm_rank(comm, &own);
	MPI_Comm_size(comm, &size);
	MPI_Sendrecv(&own, 1, MPI_INT, (own + 1) % size, 0, &received, 1, MPI_INT, MPI_ANY_SOURCE,
		     0, comm, MPI_STATUS_IGNORE);
	CHECK(received == (own + size - 1) % size);
}

#endif
