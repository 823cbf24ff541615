/* SPDX-License-Identifier: MIT */
/* A thread's stack of constructs. Its events always nest, whichever ends the runtime leaves out. */
#include <stdlib.h>

#include "modules/ompt/module.h"

__thread struct profi_ompt_thread *profi_ompt_own_thread;

void profi_ompt_no_memory(void)
{
	profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "OMPT",
				     "an OpenMP construct is left out, for want of memory");
}

struct profi_ompt_thread *profi_ompt_new_thread(void)
{
	struct prof_impl_log *log = prof_impl_is_off() ? NULL : profi_self();
	struct profi_ompt_thread *thread;
	PROFI_KEEP_ERRNO();

	if (!log)
		return NULL;
	thread = calloc(1, sizeof *thread);
	if (!thread) {
		profi_ompt_no_memory();
		return NULL;
	}
	thread->work.log = log;
	thread->scope = &profi_ompt_outermost;
	profi_ompt_own_thread = thread;
	return thread;
}

void profi_ompt_thread_end(ompt_data_t *data)
{
	struct profi_ompt_thread *thread = profi_ompt_own_thread;

	(void)data;
	if (!thread)
		return;
	profi_ompt_own_thread = NULL;
	while (thread->spare_teams) {
		struct profi_ompt_team *team = thread->spare_teams;

		thread->spare_teams = team->next_spare;
		free(team);
	}
	free(thread->frames);
	free(thread);
}

static bool grow(struct profi_ompt_thread *thread)
{
	unsigned capacity = 2 * thread->capacity + 8;
	PROFI_KEEP_ERRNO();
	struct profi_ompt_frame *frames = realloc(thread->frames, capacity * sizeof *frames);

	if (!frames) {
		profi_ompt_no_memory();
		return false;
	}
	thread->frames = frames;
	thread->capacity = capacity;
	return true;
}

struct profi_ompt_frame *profi_ompt_push_frame(struct profi_ompt_thread *thread,
					       enum profi_ompt_kind kind)
{
	if (thread->depth == thread->capacity && !grow(thread))
		return NULL;
	thread->frames[thread->depth] = (struct profi_ompt_frame){.kind = kind};
	return &thread->frames[thread->depth++];
}

void profi_ompt_enter_scope(struct profi_ompt_thread *thread, struct profi_ompt_frame *frame,
			    const struct profi_ompt_scope *scope)
{
	frame->scope = thread->scope;
	frame->floor = thread->floor;
	frame->pushes = thread->pushes;
	thread->scope = scope;
	thread->floor = thread->pushes;
}

void profi_ompt_record(prof_event_t event, uint64_t ticks, enum profi_call_kind kind)
{
	struct prof_impl_log *log = profi_ompt_own_thread->work.log;
	struct profi_ticket ticket;

	if (event && profi_core()->ticket_open(log, event, &ticket) == 0)
		profi_core()->ticket_record(log, &ticket, ticks, kind);
}

static void start_at(struct profi_ompt_frame *frame, prof_place_t place)
{
	frame->is_guest = place && prof_set_place(place) == 0;
	if (frame->event)
		prof_impl_event_start(frame->event, NULL, 0);
}

void profi_ompt_start(struct profi_ompt_frame *frame, prof_event_t event, prof_place_t place)
{
	frame->event = event;
	PROFI_APART(&profi_ompt_own_thread->work, start_at(frame, place));
}

static void stop_and_leave(struct profi_ompt_frame *frame)
{
	prof_event_t event = frame->event;

	frame->event = 0;
	if (event)
		prof_impl_event_stop(event, NULL, 0);
	if (frame->is_guest)
		prof_set_place(0);
	frame->is_guest = false;
}

void profi_ompt_stop(struct profi_ompt_frame *frame)
{
	PROFI_APART(&profi_ompt_own_thread->work, stop_and_leave(frame));
}

struct profi_ompt_frame *profi_ompt_region(const struct profi_ompt_thread *thread)
{
	for (unsigned at = thread->depth; at--;)
		if (profi_ompt_is_region(&thread->frames[at]))
			return &thread->frames[at];
	return NULL;
}

struct profi_ompt_frame *profi_ompt_find(const struct profi_ompt_thread *thread,
					 enum profi_ompt_kind kind)
{
	for (unsigned at = thread->depth; at-- && !profi_ompt_is_region(&thread->frames[at]);)
		if (thread->frames[at].kind == kind)
			return &thread->frames[at];
	return NULL;
}

static void pop_frame(struct profi_ompt_thread *thread)
{
	/* A copy, since a hook that is told of the STOP may use OpenMP. */
	struct profi_ompt_frame frame = thread->frames[--thread->depth];

	profi_ompt_stop(&frame);
	if (frame.scope) {
		thread->scope = frame.scope;
		thread->floor = frame.floor;
		thread->pushes = frame.pushes;
	}
	if (frame.kind == PROFI_OMPT_TASK && frame.seat)
		frame.seat->idle_from += profi_core()->read_clock() - frame.start;
	if (frame.interrupted_wait)
		profi_ompt_start(&thread->frames[thread->depth - 1], frame.interrupted_wait, 0);
}

static void unwind(struct profi_ompt_thread *thread, ptrdiff_t depth)
{
	while (thread->depth > depth)
		pop_frame(thread);
}

void profi_ompt_end_above(struct profi_ompt_thread *thread, const struct profi_ompt_frame *frame)
{
	unwind(thread, frame - thread->frames + 1);
}

void profi_ompt_end(struct profi_ompt_thread *thread, const struct profi_ompt_frame *frame)
{
	if (frame)
		unwind(thread, frame - thread->frames);
}

void profi_ompt_bracket(ompt_scope_endpoint_t endpoint, enum profi_ompt_kind kind,
			const char *construct, const void *code)
{
	struct profi_ompt_thread *thread =
		endpoint & ompt_scope_begin ? profi_ompt_thread() : profi_ompt_own_thread;

	if (!thread)
		return;
	if (endpoint & ompt_scope_begin) {
		prof_event_t event = profi_ompt_event(thread->scope, construct, code);
		struct profi_ompt_frame *frame = profi_ompt_push_frame(thread, kind);

		if (frame)
			profi_ompt_start(frame, event, 0);
	}
	if (endpoint & ompt_scope_end)
		profi_ompt_end(thread, profi_ompt_find(thread, kind));
}
