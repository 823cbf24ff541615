/* SPDX-License-Identifier: MIT */
/*
 * Someone else's wrappers, which say at exit what they saw: that of MPI_Barrier and, with LIFE,
 * those of MPI_Init and MPI_Finalize.
 */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static int inits, barriers, finalizes;

int MPI_Barrier(MPI_Comm comm)
{
	barriers++;
	return PMPI_Barrier(comm);
}

#ifdef LIFE
int MPI_Init(int *argc, char ***argv)
{
	inits++;
	return PMPI_Init(argc, argv);
}

int MPI_Finalize(void)
{
	finalizes++;
	return PMPI_Finalize();
}
#endif

__attribute__((destructor)) static void tell(void)
{
	dprintf(STDOUT_FILENO, "saw %d %d %d\n", inits, barriers, finalizes);
}
