/* SPDX-License-Identifier: MIT */
/*
 * Events, by the rules of -log_view: in each stage only the outermost call of an event
 * counts, and none between PetscLogEventDeactivatePush and Pop.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "modules/petsc/flops.h"
#include "modules/petsc/module.h"

enum {
	MAX_OPEN = 1024,
	BUCKETS = 1024
};

/* An event that is open or hidden in one stage. */
struct call {
	int id, stage;
	prof_event_t event;     /* 0 while its calls are not recorded */
	prof_event_t suspended; /* what that was before a pause */
	uint32_t depth, hidden;
};

struct thread {
	size_t count, dropped;
	uint16_t in_bucket[BUCKETS]; /* the calls by their ids, so that few need a search */
	struct call calls[MAX_OPEN];
};

static __thread struct thread *own;
static pthread_key_t key;
static bool has_key;

static void free_thread(void *thread)
{
	own = NULL;
	free(thread);
}

static void make_key(void)
{
	has_key = pthread_key_create(&key, free_thread) == 0;
}

__attribute__((noinline)) static struct thread *new_thread(void)
{
	PROFI_KEEP_ERRNO();
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	own = calloc(1, sizeof *own);
	if (!own) {
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "PETSc",
					     "a call is dropped, for want of memory");
		return NULL;
	}
	pthread_once(&once, make_key);
	if (has_key)
		pthread_setspecific(key, own);
	return own;
}

static inline struct thread *this_thread(void)
{
	return own ? own : new_thread();
}

static inline uint16_t *bucket_of(struct thread *thread, int id)
{
	return &thread->in_bucket[(unsigned)id % BUCKETS];
}

static inline struct call *add_call(struct thread *thread, int id)
{
	if (PROF_IMPL_UNLIKELY(thread->count == MAX_OPEN)) {
		profi_core()->module_problem(PROFI_DEPTH_LIMIT, "PETSc",
					     "too many of its events are open; a call is dropped");
		return NULL;
	}
	++*bucket_of(thread, id);
	thread->calls[thread->count] = (struct call){.id = id, .stage = profi_petsc_stage};
	return &thread->calls[thread->count++];
}

static void remove_if_done(struct thread *thread, struct call *call)
{
	size_t above = (size_t)(&thread->calls[thread->count - 1] - call);

	if (call->depth || call->hidden)
		return;
	--*bucket_of(thread, call->id);
	if (above)
		memmove(call, call + 1, above * sizeof *call);
	thread->count--;
}

/* The event's call in this stage, or a new one. Notes if it is being recorded in another stage. */
static struct call *call_here(struct thread *thread, int id, bool *is_open_elsewhere)
{
	for (struct call *call = thread->calls; call < thread->calls + thread->count; call++) {
		if (call->id != id || call->suspended)
			continue;
		if (call->stage == profi_petsc_stage)
			return call;
		*is_open_elsewhere |= call->depth && call->event;
	}
	return add_call(thread, id);
}

__attribute__((noinline)) static void begin_in_general(int id)
{
	struct thread *thread = this_thread();
	bool is_open_elsewhere = false;
	struct call *call;

	if (!thread)
		return;
	profi_petsc_flops_at_event(true);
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

void profi_petsc_begin(int id)
{
	prof_event_t event = profi_petsc_known_event(id);
	struct thread *thread = own;

	if (PROF_IMPL_UNLIKELY(!event || !thread || *bucket_of(thread, id) ||
			       thread->count == MAX_OPEN)) {
		begin_in_general(id);
		return;
	}
	*bucket_of(thread, id) = 1;
	thread->calls[thread->count++] = (struct call){id, profi_petsc_stage, event, .depth = 1};
	profi_petsc_flops_at_event(true);
	prof_impl_event_start(event, NULL, 0);
}

static void end_unknown(struct thread *thread, int id)
{
	prof_event_t event;

	if (thread->dropped) {
		thread->dropped--;
		return;
	}
	event = profi_petsc_event(id);
	if (event)
		profi_core()->module_problem(PROFI_STRAY_STOP, prof_event_name(event),
					     "PetscLogEventEnd came with no PetscLogEventBegin on "
					     "this thread; it is ignored");
}

__attribute__((noinline)) static void end_in_general(int id)
{
	struct thread *thread = this_thread();

	if (!thread)
		return;
	for (size_t i = thread->count; i--;) {
		struct call *call = &thread->calls[i];
		prof_event_t event = call->event;

		if (call->id != id || !call->depth)
			continue;
		call->depth--;
		remove_if_done(thread, call);
		profi_petsc_flops_at_event(thread->count != 0);
		if (event)
			prof_impl_event_stop(event, NULL, 0);
		return;
	}
	end_unknown(thread, id);
}

void profi_petsc_end(int id)
{
	struct thread *thread = own;
	const struct call *top = thread && thread->count ? &thread->calls[thread->count - 1] : NULL;

	if (PROF_IMPL_UNLIKELY(!top || top->id != id || top->depth != 1 || top->hidden ||
			       !top->event)) {
		end_in_general(id);
		return;
	}
	--*bucket_of(thread, id);
	thread->count--;
	profi_petsc_flops_at_event(thread->count != 0);
	prof_impl_event_stop(top->event, NULL, 0);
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
			profi_petsc_flops_at_event(own->count != 0);
			return;
		}
	}
}

/* prof cannot hold the clock of an open call, so the call ends here and another begins later. */
void profi_petsc_suspend_calls(void)
{
	for (size_t i = own ? own->count : 0; i--;) {
		struct call *call = &own->calls[i];

		if (!call->event || !call->depth)
			continue;
		/* The program's own events may be open inside it. */
		profi_core()->give_trait(call->event, PROFI_INTERLEAVES);
		for (uint32_t left = call->depth; left; left--)
			prof_impl_event_stop(call->event, NULL, 0);
		call->suspended = call->event;
		call->event = 0;
	}
}

/* A call counts in the stage that it began in. */
static void restart(struct call *call)
{
	bool is_elsewhere = call->stage != profi_petsc_stage;

	call->event = call->suspended;
	call->suspended = 0;
	if (is_elsewhere)
		prof_impl_stage_push(profi_petsc_stage_name(call->stage), NULL, 0);
	for (uint32_t left = call->depth; left; left--)
		prof_impl_event_start(call->event, NULL, 0);
	if (is_elsewhere)
		prof_impl_stage_pop(NULL, 0);
}

void profi_petsc_restart_calls(void)
{
	for (size_t i = 0; own && i < own->count; i++)
		if (own->calls[i].suspended)
			restart(&own->calls[i]);
}

/* No end can follow PetscFinalize. */
void profi_petsc_close_calls(void)
{
	if (!own)
		return;
	while (own->count) {
		const struct call *call = &own->calls[--own->count];

		--*bucket_of(own, call->id);
		if (!call->event || !call->depth)
			continue;
		profi_core()->module_problem(
			PROFI_LEFT_OPEN, prof_event_name(call->event),
			"it got no PetscLogEventEnd, and is closed at PetscFinalize");
		for (uint32_t left = call->depth; left; left--)
			prof_impl_event_stop(call->event, NULL, 0);
	}
	own->dropped = 0;
}
