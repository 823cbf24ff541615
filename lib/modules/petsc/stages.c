/* SPDX-License-Identifier: MIT */
/*
 * PETSc's stack of stages, which all threads share. Its main stage lies at the bottom, and stands
 * for whichever stage prof is in. PetscLogView pops that one too, and pushes it again.
 */
#include "modules/petsc/flops.h"
#include "modules/petsc/module.h"

enum {
	MAX_DEPTH = 1024
};

int profi_petsc_stage;

/* The depth counts on beyond the array. */
static int stack[MAX_DEPTH];
static size_t depth;

/* During a pause, prof has the main stage on top of the others. */
static size_t pauses;
static bool is_covered;

static void cover(void)
{
	is_covered = pauses && depth && profi_petsc_stage;
	if (is_covered)
		prof_impl_stage_push(profi_petsc_stage_name(0), NULL, 0);
}

static void uncover(void)
{
	profi_petsc_flops_at_stage();
	if (is_covered)
		prof_impl_stage_pop(NULL, 0);
	is_covered = false;
}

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
		uncover();
		prof_impl_stage_push(profi_petsc_stage_name(stage), NULL, 0);
	}
	if (depth < MAX_DEPTH)
		profi_petsc_stage = stack[depth] = stage;
	depth++;
	cover();
}

void profi_petsc_pop(void)
{
	if (!depth)
		return;
	uncover();
	if (--depth || stack[0])
		prof_impl_stage_pop(NULL, 0);
	/* Up to 3.19, an event would read the stage before the first if there were a logger. */
	if (!depth)
		profi_petsc_leave_callbacks();
	else if (depth <= MAX_DEPTH)
		profi_petsc_stage = stack[depth - 1];
	cover();
}

void profi_petsc_pop_all(void)
{
	if (!depth)
		report_stray_pop();
	pauses = 0;
	while (depth)
		profi_petsc_pop();
}

void profi_petsc_pause(void)
{
	if (!depth || pauses++)
		return;
	profi_petsc_flops_at_stage();
	profi_petsc_suspend_calls();
	cover();
}

void profi_petsc_resume(void)
{
	if (!pauses || --pauses)
		return;
	uncover();
	profi_petsc_restart_calls();
}
