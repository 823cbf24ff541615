/* SPDX-License-Identifier: MIT */
/*
 * Events and flops, by the rules of -log_view: in each stage only the outermost call of an event
 * counts, and none between PetscLogEventDeactivatePush and Pop.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "modules/petsc/module.h"

enum {
	MAX_OPEN = 1024
};

/* An event that is open or hidden in one stage. */
struct call {
	int id, stage;
	prof_event_t event; /* 0 while its calls are not recorded */
	uint32_t depth, hidden;
};

struct flops {
	const double *total; /* PETSc's */
	double passed;       /* the part of it that prof has */
};

struct thread {
	struct flops *flops, own_flops;
	size_t count, dropped;
	struct call calls[MAX_OPEN];
};

static __thread struct thread *own;
static pthread_key_t key;
static bool has_key;

/* A PETSc that is built for threads has a total for each of them. */
static struct flops shared_flops;
static bool counts_by_thread;

static void free_thread(void *thread)
{
	own = NULL;
	free(thread);
}

__attribute__((noinline)) static struct thread *new_thread(void)
{
	PROFI_KEEP_ERRNO();

	own = calloc(1, sizeof *own);
	if (!own) {
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "PETSc",
					     "a call is dropped, for want of memory");
		return NULL;
	}
	own->own_flops.total = counts_by_thread ? profi_petsc_symbol("petsc_TotalFlops_th") : NULL;
	own->flops = own->own_flops.total ? &own->own_flops : &shared_flops;
	if (has_key)
		pthread_setspecific(key, own);
	return own;
}

static inline struct thread *this_thread(void)
{
	return own ? own : new_thread();
}

void profi_petsc_find_flops(void)
{
	has_key = has_key || pthread_key_create(&key, free_thread) == 0;
	counts_by_thread = profi_petsc_symbol("PetscAddLogDouble") != NULL;
	shared_flops = (struct flops){profi_petsc_symbol("petsc_TotalFlops"), 0};
}

/* Bits are compared, as a NaN would trap under -fp_trap. prof refuses it, and a negative gain. */
static inline void pass_flops(struct flops *flops)
{
	double total = *flops->total, passed = flops->passed;

	if (prof_impl_bits(total) == prof_impl_bits(passed))
		return;
	flops->passed = total;
	prof_impl_flops(total - passed, NULL, 0);
}

void profi_petsc_pass_flops(void)
{
	struct thread *thread = this_thread();

	if (thread)
		pass_flops(thread->flops);
}

void profi_petsc_forget_calls(void)
{
	if (!own)
		return;
	own->count = own->dropped = 0;
	own->own_flops.passed = 0;
}

static inline struct call *add_call(struct thread *thread, int id)
{
	if (PROF_IMPL_UNLIKELY(thread->count == MAX_OPEN)) {
		profi_core()->module_problem(PROFI_DEPTH_LIMIT, "PETSc",
					     "too many of its events are open; a call is dropped");
		return NULL;
	}
	thread->calls[thread->count] = (struct call){.id = id, .stage = profi_petsc_stage};
	return &thread->calls[thread->count++];
}

static inline void remove_if_done(struct thread *thread, struct call *call)
{
	size_t above = (size_t)(&thread->calls[thread->count - 1] - call);

	if (call->depth || call->hidden)
		return;
	if (PROF_IMPL_UNLIKELY(above))
		memmove(call, call + 1, above * sizeof *call);
	thread->count--;
}

/* The event's call in this stage, or a new one. Notes if it is being recorded in another stage. */
static inline struct call *call_here(struct thread *thread, int id, bool *is_open_elsewhere)
{
	for (struct call *call = thread->calls; call < thread->calls + thread->count; call++) {
		if (PROF_IMPL_LIKELY(call->id != id))
			continue;
		if (call->stage == profi_petsc_stage)
			return call;
		*is_open_elsewhere |= call->depth && call->event;
	}
	return add_call(thread, id);
}

void profi_petsc_begin(int id)
{
	struct thread *thread = this_thread();
	bool is_open_elsewhere = false;
	struct call *call;

	if (!thread)
		return;
	pass_flops(thread->flops);
	call = call_here(thread, id, &is_open_elsewhere);
	if (!call) {
		thread->dropped++;
		return;
	}
	/* To prof, the same name would be a re-entry, whatever the stage. */
	if (!call->depth++)
		call->event = call->hidden        ? 0
			      : is_open_elsewhere ? profi_petsc_event_apart(id, call->stage)
						  : profi_petsc_event(id);
	if (call->event)
		prof_impl_event_start(call->event, NULL, 0);
}

__attribute__((noinline)) static bool end_unknown(struct thread *thread, int id)
{
	prof_event_t event;

	if (thread->dropped) {
		thread->dropped--;
		return true;
	}
	event = profi_petsc_event(id);
	if (event)
		profi_core()->module_problem(PROFI_STRAY_STOP, prof_event_name(event),
					     "PetscLogEventEnd came with no PetscLogEventBegin on "
					     "this thread; it is ignored");
	return false;
}

bool profi_petsc_end(int id)
{
	struct thread *thread = this_thread();

	if (!thread)
		return false;
	pass_flops(thread->flops);
	for (size_t i = thread->count; i--;) {
		struct call *call = &thread->calls[i];
		prof_event_t event = call->event;

		if (call->id != id || !call->depth)
			continue;
		call->depth--;
		remove_if_done(thread, call);
		if (event)
			prof_impl_event_stop(event, NULL, 0);
		return true;
	}
	return end_unknown(thread, id);
}

void profi_petsc_hide(int id)
{
	struct thread *thread = this_thread();
	bool is_open_elsewhere = false;
	struct call *call = thread ? call_here(thread, id, &is_open_elsewhere) : NULL;

	if (call)
		call->hidden++;
}

void profi_petsc_unhide(int id)
{
	for (size_t i = own ? own->count : 0; i--;) {
		struct call *call = &own->calls[i];

		if (call->id == id && call->hidden) {
			call->hidden--;
			remove_if_done(own, call);
			return;
		}
	}
}
