/* SPDX-License-Identifier: MIT */
#include "modules/mpi/watched.h"

#include <string.h>

/* Compilers make no vectors of the plain loop at -O2. */
typedef profi_mpi_sum_t vector
	__attribute__((vector_size(16), aligned(sizeof(profi_mpi_sum_t)), may_alias));

enum {
	LANES = sizeof(vector) / sizeof(profi_mpi_sum_t),
	STEP = 4 * LANES,
};

#define NULL_SUM ((profi_mpi_sum_t)MPI_REQUEST_NULL)

/* Of the handles as they are now, and such that nulls add nothing: that of one handle is itself. */
static profi_mpi_sum_t sum_of(const struct profi_mpi_watched *watched, int group)
{
	const int first = group * watched->group_size, left = watched->count - first;
	const int count = left < watched->group_size ? left : watched->group_size;
	const MPI_Request *at = watched->handles + first, *end = at + count;
	profi_mpi_sum_t sum = NULL_SUM - (profi_mpi_sum_t)count * NULL_SUM;
	vector even = {0}, odd = {0};

	for (; end - at >= STEP; at += STEP) {
		const vector *parts = (const vector *)at;

		even += parts[0] + parts[2];
		odd += parts[1] + parts[3];
	}
	for (int lane = 0; lane < LANES; lane++)
		sum += even[lane] + odd[lane];
	for (; at < end; at++)
		sum += (profi_mpi_sum_t)*at;
	return sum;
}

void profi_mpi_watched_note(const struct profi_mpi_watched *watched)
{
	if (watched->group_size == 1) {
		memcpy(watched->sums, watched->handles,
		       (size_t)watched->count * sizeof *watched->sums);
		return;
	}
	for (int group = 0; group < profi_mpi_watched_groups(watched); group++)
		watched->sums[group] = sum_of(watched, group);
}

int profi_mpi_watched_first(const struct profi_mpi_watched *watched)
{
	const int last_group = profi_mpi_watched_groups(watched) - 1;
	int group = 0, index;

	while (group < last_group && watched->sums[group] == NULL_SUM)
		group++;
	index = group * watched->group_size;
	while (index < watched->count && watched->handles[index] == MPI_REQUEST_NULL)
		index++;
	return index;
}

MPI_Request profi_mpi_watched_cleared(const struct profi_mpi_watched *watched, int group)
{
	return (MPI_Request)(watched->sums[group] - sum_of(watched, group) + NULL_SUM);
}
