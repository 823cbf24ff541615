/* SPDX-License-Identifier: MIT */
/* A program that does not ask for the tool, and may not even use prof. */
#ifdef WITH_MPI
#include <mpi.h>
#endif
#include <prof.h>

int main(void)
{
	int threads = 0;

#ifdef WITH_MPI
	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
#endif
	PROF_START("around");
#pragma omp parallel num_threads(2) /* plain */
	__atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED);
	PROF_STOP("around");
#ifdef WITH_MPI
	MPI_Finalize();
#endif
	return threads != 2;
}
