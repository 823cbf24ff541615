/* SPDX-License-Identifier: MIT */
#include "modules/petsc/flops.h"

#include <pthread.h>

#include "modules/petsc/module.h"

__thread struct profi_petsc_flops *profi_petsc_flops;

static struct profi_petsc_flops shared;
static __thread struct profi_petsc_flops own;
static bool counts_by_thread;

static pthread_key_t key;
static bool has_key;

/* prof refuses a NaN, and a negative gain. */
void profi_petsc_pass_gain(struct profi_petsc_flops *flops)
{
	uint64_t passed = PROFI_LOAD(flops->passed), total = PROFI_LOAD(*flops->total);

	/* A thread that adds to the total may put back an old one, whose flops are counted. */
	if (total <= passed && PROFI_LOAD(flops->is_contended))
		return;
	if (__atomic_compare_exchange_n(&flops->passed, &passed, total, false, __ATOMIC_ACQ_REL,
					__ATOMIC_ACQUIRE))
		prof_impl_flops(prof_impl_real(total) - prof_impl_real(passed), NULL, 0);
}

static void leave(void *arg)
{
	struct profi_petsc_flops *flops = arg;
	const void *self = &profi_petsc_flops;

	if (PROFI_LOAD(flops->user) == self && profi_petsc_has_gain(flops))
		profi_petsc_pass_gain(flops);
	__atomic_compare_exchange_n(&flops->user, &self, NULL, false, __ATOMIC_ACQ_REL,
				    __ATOMIC_ACQUIRE);
}

static struct profi_petsc_flops *flops_of_thread(void)
{
	if (!profi_petsc_flops) {
		PROFI_KEEP_ERRNO();

		own.total = counts_by_thread ? profi_petsc_symbol("petsc_TotalFlops_th") : NULL;
		profi_petsc_flops = own.total ? &own : &shared;
		if (has_key)
			pthread_setspecific(key, profi_petsc_flops);
	}
	return profi_petsc_flops;
}

void profi_petsc_find_flops(void)
{
	has_key = has_key || pthread_key_create(&key, leave) == 0;
	counts_by_thread = profi_petsc_symbol("PetscAddLogDouble") != NULL;
	shared = (struct profi_petsc_flops){.total = profi_petsc_symbol("petsc_TotalFlops")};
	own.passed = 0;
	flops_of_thread();
}

void profi_petsc_forget_flops(void)
{
	profi_petsc_flops_at_event(false);
	PROF_IMPL_STORE(profi_petsc_flops->user, NULL);
}

static bool has_other_user(const struct profi_petsc_flops *flops)
{
	const void *user = PROFI_LOAD(flops->user);

	return user && user != &profi_petsc_flops;
}

void profi_petsc_become_user(void)
{
	struct profi_petsc_flops *flops = flops_of_thread();

	if (has_other_user(flops) && PROFI_LOAD(flops->is_in_event) &&
	    !PROFI_LOAD(flops->is_contended) &&
	    !__atomic_exchange_n(&flops->is_contended, true, __ATOMIC_ACQ_REL))
		profi_uncounted("PETSc flops",
				"threads were in events at once, and this PETSc has one count for "
				"all; some flops may be lost or in the wrong event");
	PROF_IMPL_STORE(flops->user, (const void *)&profi_petsc_flops);
}

void profi_petsc_flops_at_stage(void)
{
	struct profi_petsc_flops *flops = flops_of_thread();

	if (profi_petsc_has_gain(flops) &&
	    !(has_other_user(flops) && PROFI_LOAD(flops->is_in_event)))
		profi_petsc_pass_gain(flops);
}

/* Read in this order, as the other thread passes its flops before it says that it is out. */
static bool has_gained_outside_events(const struct profi_petsc_flops *flops)
{
	uint64_t total = PROFI_LOAD(*flops->total);

	return !PROFI_LOAD(flops->is_in_event) && total > PROFI_LOAD(flops->passed);
}

void profi_petsc_flops_at_edge(void)
{
	struct profi_petsc_flops *flops = profi_petsc_flops;

	if (!flops || !profi_petsc_has_gain(flops))
		return;
	if (has_other_user(flops)) {
		if (!has_gained_outside_events(flops))
			return;
		profi_uncounted("PETSc flops",
				"some were logged outside its events while two threads used it; "
				"they may be in the wrong thread's event");
	}
	profi_petsc_pass_gain(flops);
}
