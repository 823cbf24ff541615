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
#include <string.h>

/* A handle is a pointer in one MPI and an int in another. */
typedef __typeof__(__builtin_choose_expr(sizeof(MPI_Request) == sizeof(uint32_t), (uint32_t)0,
					 (uintptr_t)0)) profi_mpi_sum_t;

struct profi_mpi_watched {
	int count; /* 0 if the call watches none */
	int group_size;
	const MPI_Request *handles; /* the program's */
	profi_mpi_sum_t *sums;      /* one for each group; with groups of 1, a copy */
};

/* Compilers make no vectors of the plain loop at -O2. */
typedef profi_mpi_sum_t profi_mpi_sums_t
	__attribute__((vector_size(16), aligned(sizeof(profi_mpi_sum_t)), may_alias));

enum {
	PROFI_MPI_LANES = sizeof(profi_mpi_sums_t) / sizeof(profi_mpi_sum_t),
	PROFI_MPI_STEP = 4 * PROFI_MPI_LANES,
};

#define PROFI_MPI_NULL_SUM ((profi_mpi_sum_t)MPI_REQUEST_NULL)

static inline int profi_mpi_watched_groups(const struct profi_mpi_watched *watched)
{
	return (watched->count - 1) / watched->group_size + 1;
}

/* Of the handles as they are now, and such that nulls add nothing: that of one handle is itself. */
static inline profi_mpi_sum_t profi_mpi_group_sum(const struct profi_mpi_watched *watched,
						  int group)
{
	const int first = group * watched->group_size, left = watched->count - first;
	const int count = left < watched->group_size ? left : watched->group_size;
	const MPI_Request *at = watched->handles + first, *end = at + count;
	profi_mpi_sum_t sum = PROFI_MPI_NULL_SUM - (profi_mpi_sum_t)count * PROFI_MPI_NULL_SUM;
	profi_mpi_sums_t even = {0}, odd = {0};

	for (; end - at >= PROFI_MPI_STEP; at += PROFI_MPI_STEP) {
		const profi_mpi_sums_t *parts = (const profi_mpi_sums_t *)at;

		even += parts[0] + parts[2];
		odd += parts[1] + parts[3];
	}
	for (int lane = 0; lane < PROFI_MPI_LANES; lane++)
		sum += even[lane] + odd[lane];
	for (; at < end; at++)
		sum += (profi_mpi_sum_t)*at;
	return sum;
}

/* Before the call: fills in the sums. */
static inline void profi_mpi_watched_note(const struct profi_mpi_watched *watched)
{
	if (watched->group_size == 1) {
		memcpy(watched->sums, watched->handles,
		       (size_t)watched->count * sizeof *watched->sums);
		return;
	}
	for (int group = 0; group < profi_mpi_watched_groups(watched); group++)
		watched->sums[group] = profi_mpi_group_sum(watched, group);
}

/* Before the call. The index of the first handle that is not null, or the count. */
static inline int profi_mpi_watched_first(const struct profi_mpi_watched *watched)
{
	const int last_group = profi_mpi_watched_groups(watched) - 1;
	int group = 0, index;

	while (group < last_group && watched->sums[group] == PROFI_MPI_NULL_SUM)
		group++;
	index = group * watched->group_size;
	while (index < watched->count && watched->handles[index] == MPI_REQUEST_NULL)
		index++;
	return index;
}

/* The handle that the call has cleared in a group, or MPI_REQUEST_NULL. */
static inline MPI_Request profi_mpi_watched_cleared(const struct profi_mpi_watched *watched,
						    int group)
{
	return (MPI_Request)(watched->sums[group] - profi_mpi_group_sum(watched, group) +
			     PROFI_MPI_NULL_SUM);
}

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
