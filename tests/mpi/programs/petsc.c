/* SPDX-License-Identifier: MIT */
/* A program whose only MPI calls are those that PETSc's library makes. */
#include <mpi.h>
#include <prof.h>

int PetscInitializeNoArguments(void);
int PetscFinalize(void);

int main(void)
{
	int error = PetscInitializeNoArguments();

	PROF_START("work");
	PROF_STOP("work");
	return error ? error : PetscFinalize();
}
