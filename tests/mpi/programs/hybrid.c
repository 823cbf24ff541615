/* SPDX-License-Identifier: MIT */
/* Each rank's team runs a kernel, and then one rank keeps the other waiting. */
#include <unistd.h>

#include "cases.h"

int main(int argc, char **argv)
{
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
	for (int step = 0; step < 4; step++) {
#pragma omp parallel
		CASE("kernel", usleep(10000));
		if (rank_of(2) == step % 2)
			usleep(20000);
		MPI_Barrier(MPI_COMM_WORLD);
	}
	return MPI_Finalize();
}
