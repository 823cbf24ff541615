/* SPDX-License-Identifier: MIT */
/*
 * The handles that a wait or test was given, since MPI clears those that it completes. To copy many
 * would cost a third of MPI_Testany's own time. So where only one can go, a few sums are kept in
 * place of a copy, and the handle that has gone is what its group's sum has lost.
 */
#ifndef PROFI_MPI_WATCHED_H
#define PROFI_MPI_WATCHED_H

#include <mpi.h>
#include <stdint.h>

/* A handle is a pointer in one MPI and an int in another. */
typedef __typeof__(__builtin_choose_expr(sizeof(MPI_Request) == sizeof(uint32_t), (uint32_t)0,
					 (uintptr_t)0)) profi_mpi_sum_t;

struct profi_mpi_watched {
	int count; /* 0 if the call watches none */
	int group_size;
	const MPI_Request *handles; /* the program's */
	profi_mpi_sum_t *sums;      /* one for each group; with groups of 1, a copy */
};

/* Before the call: fills in the sums. */
void profi_mpi_watched_note(const struct profi_mpi_watched *watched);

/* Before the call. The index of the first handle that is not null, or the count. */
int profi_mpi_watched_first(const struct profi_mpi_watched *watched);

static inline int profi_mpi_watched_groups(const struct profi_mpi_watched *watched)
{
	return (watched->count - 1) / watched->group_size + 1;
}

/* The handle that the call has cleared in a group, or MPI_REQUEST_NULL. */
MPI_Request profi_mpi_watched_cleared(const struct profi_mpi_watched *watched, int group);

/* What a handle was, if the call says that it has completed its request. */
static inline MPI_Request profi_mpi_watched_handle(const struct profi_mpi_watched *watched,
						   int index)
{
	if (watched->group_size == 1)
		return (MPI_Request)watched->sums[index];
	if (watched->handles[index] != MPI_REQUEST_NULL)
		return watched->handles[index];
	return profi_mpi_watched_cleared(watched, index / watched->group_size);
}

#endif
