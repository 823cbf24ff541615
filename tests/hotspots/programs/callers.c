/* SPDX-License-Identifier: MIT */
/* One MPI function from three lines. With an argument it works before MPI_Init. Also C++. */
#include <mpi.h>

#include "burn.h"

BURNER(alpha)

static double one = 1, sum;

__attribute__((always_inline)) static inline int norm(void)
{
	return MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD) != 0;
}

__attribute__((noinline)) static int bounds(void)
{
	int error = MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);

	error += MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
	return error;
}

int main(int argc, char **argv)
{
	int rank, errors = 0;

	alpha(argc > 1 ? 150 : 0);
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	alpha(rank ? 300 : 100);
	for (int i = 0; i < 30; i++)
		errors += i < 10 ? bounds() : norm();
	return MPI_Finalize() + errors;
}
