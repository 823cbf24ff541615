/* SPDX-License-Identifier: MIT */
/*
 * PETSc's stack of stages, which all threads share. Its main stage lies at the bottom, and stands
 * for whichever stage prof is in. PetscLogView pops that one too, and pushes it again.
 */
#include "modules/petsc/module.h"

enum {
	MAX_DEPTH = 1024
};

int profi_petsc_stage;

/* The depth counts on beyond the array. */
static int stack[MAX_DEPTH];
static size_t depth;

static void report_stray_pop(void)
{
	profi_core()->module_problem(
		PROFI_STRAY_POP, "PETSc",
		"PetscLogStagePop has popped the main stage, and PETSc logs no "
		"events while it is in no stage");
}

void profi_petsc_push(int stage)
{
	PROFI_KEEP_ERRNO();

	if (!depth && stage)
		report_stray_pop();
	if (!depth) {
		profi_petsc_begin_run();
		profi_petsc_take_callbacks();
	}
	if (depth || stage) {
		profi_petsc_pass_flops();
		prof_impl_stage_push(profi_petsc_stage_name(stage), NULL, 0);
	}
	if (depth < MAX_DEPTH)
		profi_petsc_stage = stack[depth] = stage;
	depth++;
}

void profi_petsc_pop(void)
{
	if (!depth)
		return;
	profi_petsc_pass_flops();
	if (--depth || stack[0])
		prof_impl_stage_pop(NULL, 0);
	/* Up to 3.19, an event would read the stage before the first if there were a logger. */
	if (!depth)
		profi_petsc_leave_callbacks();
	else if (depth <= MAX_DEPTH)
		profi_petsc_stage = stack[depth - 1];
}

void profi_petsc_pop_all(void)
{
	if (!depth)
		report_stray_pop();
	profi_petsc_pass_flops();
	while (depth)
		profi_petsc_pop();
}
