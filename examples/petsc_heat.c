/* SPDX-License-Identifier: MIT */
/*
 * Implicit steps of the heat equation on a rod, with PETSc's events under and around prof's.
 *
 *     mpicc petsc_heat.c -lprof $(pkg-config --cflags --libs PETSc)
 *     mpirun -n 2 prof run ./a.out
 */
#include <petscksp.h>
#include <prof.h>

enum {
	POINTS = 10000,
	STEPS = 20
};

static PetscErrorCode assemble(Mat *matrix)
{
	PetscInt first, end;

	PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, POINTS, POINTS, 3,
			       NULL, 2, NULL, matrix));
	PetscCall(MatGetOwnershipRange(*matrix, &first, &end));
	for (PetscInt row = first; row < end; row++) {
		/* PETSc passes over a column of -1. */
		const PetscInt columns[] = {row - 1, row, row + 1 < POINTS ? row + 1 : -1};
		const PetscScalar values[] = {-1, 3, -1};

		PetscCall(MatSetValues(*matrix, 1, &row, 3, columns, values, INSERT_VALUES));
	}
	PetscCall(MatAssemblyBegin(*matrix, MAT_FINAL_ASSEMBLY));
	return MatAssemblyEnd(*matrix, MAT_FINAL_ASSEMBLY);
}

/* The solver calls it, so its event lies under KSPSolve. */
static PetscErrorCode precondition(PC pc, Vec in, Vec out)
{
	PROF_SCOPE("divide by diagonal");

	(void)pc;
	return VecAXPBY(out, 1.0 / 3, 0, in);
}

static PetscErrorCode step(KSP solver, Vec now, Vec before)
{
	PROF_SCOPE("step");

	PetscCall(VecCopy(now, before));
	return KSPSolve(solver, before, now);
}

int main(int argc, char **argv)
{
	PetscLogStage stepping;
	PetscReal hottest;
	Vec now, before;
	Mat matrix;
	KSP solver;
	PC pc;

	PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
	PetscCall(assemble(&matrix));
	PetscCall(MatCreateVecs(matrix, &now, &before));
	PetscCall(VecSet(now, 100));
	PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
	PetscCall(KSPSetOperators(solver, matrix, matrix));
	PetscCall(KSPSetType(solver, KSPCG));
	PetscCall(KSPGetPC(solver, &pc));
	PetscCall(PCSetType(pc, PCSHELL));
	PetscCall(PCShellSetApply(pc, precondition));

	PetscCall(PetscLogStageRegister("stepping", &stepping));
	PetscCall(PetscLogStagePush(stepping));
	for (int i = 0; i < STEPS; i++)
		PetscCall(step(solver, now, before));
	PetscCall(PetscLogStagePop());

	PetscCall(VecMax(now, NULL, &hottest));
	PetscCall(PetscPrintf(PETSC_COMM_WORLD, "hottest point: %.0f\n", (double)hottest));
	PetscCall(KSPDestroy(&solver));
	PetscCall(MatDestroy(&matrix));
	PetscCall(VecDestroy(&now));
	PetscCall(VecDestroy(&before));
	return (int)PetscFinalize();
}
