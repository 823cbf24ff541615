/* SPDX-License-Identifier: MIT */
/* Rank 0 does 100 units of work in an event, and rank 1 does 200. */
#include <mpi.h>
#include <prof.h>
#include <sde_lib.h>

int main(int argc, char **argv)
{
	static long long work;
	int rank;

	papi_sde_register_counter(papi_sde_init("test"), "work", PAPI_SDE_RO | PAPI_SDE_DELTA,
				  PAPI_SDE_long_long, &work);
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	PROF_START("a");
	work += 100LL * (rank + 1);
	PROF_STOP("a");
	return MPI_Finalize();
}
