/* SPDX-License-Identifier: MIT */
/*
 * PETSc only adds its flops to a variable, which all threads share unless it is built for them.
 * What the variable gains during an event of PETSc's belongs to the thread that is in the event.
 */
#ifndef PROFI_PETSC_FLOPS_H
#define PROFI_PETSC_FLOPS_H

#include "core/process/calls.h"

/* Doubles are held and compared as bits, as a NaN would trap under -fp_trap. */
struct profi_petsc_flops {
	const uint64_t *total; /* PETSc's */
	uint64_t passed;       /* the part of it that prof has */
	const void *user;      /* the last thread to begin or end an event; NULL if it is gone */
	bool is_in_event;      /* of that thread */
	bool is_contended;     /* two threads have been in events at once */
};

/* NULL on a thread that has not used PETSc. Its address stands for the thread. */
extern __thread struct profi_petsc_flops *profi_petsc_flops PROF_IMPL_HIDDEN;

/* At the beginning and the end of a run of PETSc. */
void profi_petsc_find_flops(void);
void profi_petsc_forget_flops(void);

/* Where PETSc changes its stage, and at the edges of the program's own events and stages. */
void profi_petsc_flops_at_stage(void);
void profi_petsc_flops_at_edge(void);

void profi_petsc_become_user(void);
void profi_petsc_pass_gain(struct profi_petsc_flops *flops);

static inline bool profi_petsc_has_gain(const struct profi_petsc_flops *flops)
{
	return PROFI_LOAD(*flops->total) != PROFI_LOAD(flops->passed);
}

/* Before an event of PETSc's begins or ends. */
static inline void profi_petsc_flops_at_event(bool will_be_in_event)
{
	struct profi_petsc_flops *flops = profi_petsc_flops;

	if (PROF_IMPL_UNLIKELY(!flops || PROFI_LOAD(flops->user) != &profi_petsc_flops)) {
		profi_petsc_become_user();
		flops = profi_petsc_flops;
	}
	if (profi_petsc_has_gain(flops))
		profi_petsc_pass_gain(flops);
	PROF_IMPL_STORE(flops->is_in_event, will_be_in_event);
}

#endif
