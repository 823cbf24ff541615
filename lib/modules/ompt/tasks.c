/* SPDX-License-Identifier: MIT */
/* Explicit tasks. Each stretch that a thread spends in one lies on top of what it suspends. */
#include "modules/ompt/module.h"

static void task_create(ompt_data_t *parent, const ompt_frame_t *parent_frame, ompt_data_t *task,
			int flags, int has_dependences, const void *code)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread =
		flags & (ompt_task_explicit | ompt_task_target) ? profi_ompt_thread() : NULL;

	(void)parent, (void)parent_frame, (void)has_dependences;
	/* A wait for dependences is told as an empty task, also before one that is not deferred. */
	if (flags & ompt_task_taskwait)
		profi_ompt_bracket(ompt_scope_begin, PROFI_OMPT_WAIT, "wait taskwait", code);
	else if (thread)
		task->ptr = profi_ompt_site(thread->scope, "task", code);
}

/*
 * Ends the tasks that lie on this one; false if it is not suspended here. There may be several,
 * as the runtime can report the end of an untied task on another thread than ran its last stretch.
 */
static bool resume(struct profi_ompt_thread *thread, const ompt_data_t *task)
{
	for (unsigned at = thread->depth; at-- && !profi_ompt_is_region(&thread->frames[at]);) {
		const struct profi_ompt_frame *frame = &thread->frames[at];

		if (frame->kind != PROFI_OMPT_TASK)
			continue;
		if (frame->task == task)
			break;
		if (frame->suspended == task) {
			profi_ompt_end(thread, frame);
			return true;
		}
	}
	return false;
}

/* A re-entry does not become innermost, so its work would pass for time in the wait below it. */
static prof_event_t interrupt_wait(struct profi_ompt_thread *thread, prof_event_t task)
{
	struct profi_ompt_frame *top = profi_ompt_top(thread);
	prof_event_t wait = top && top->kind == PROFI_OMPT_WAIT ? top->event : 0;

	for (unsigned at = thread->depth; wait && task && at--;) {
		if (thread->frames[at].event == task) {
			profi_ompt_stop(top);
			return wait;
		}
	}
	return 0;
}

static void begin_task(struct profi_ompt_thread *thread, const ompt_data_t *task,
		       const ompt_data_t *suspended)
{
	const struct profi_ompt_site *site = task->ptr;
	prof_event_t wait = interrupt_wait(thread, site->event);
	struct profi_ompt_frame *frame = profi_ompt_push_frame(thread, PROFI_OMPT_TASK);
	prof_place_t place = 0;

	if (!frame)
		return;
	frame->task = task;
	frame->suspended = suspended;
	frame->interrupted_wait = wait;
	if (thread->depth > 1 && frame[-1].has_arrived) {
		frame->seat = frame[-1].seat;
		frame->start = profi_core()->read_clock();
		if (frame[-1].kind == PROFI_OMPT_WORKER)
			place = frame[-1].team->inside;
	}
	profi_ompt_enter_scope(thread, frame, site->scope);
	profi_ompt_start(frame, site->event, place);
}

static void task_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next)
{
	PROFI_OMPT_CALLBACK();
	bool has_ended = status == ompt_task_complete || status == ompt_task_cancel ||
			 status == ompt_task_detach;
	const struct profi_ompt_frame *running;
	struct profi_ompt_thread *thread;

	if (status == ompt_taskwait_complete)
		profi_ompt_bracket(ompt_scope_end, PROFI_OMPT_WAIT, NULL, NULL);
	if (!has_ended && status != ompt_task_switch && status != ompt_task_yield)
		return;
	thread = profi_ompt_thread();
	if (!thread)
		return;
	running = profi_ompt_find(thread, PROFI_OMPT_TASK);
	if (has_ended && running && running->task == prior) {
		profi_ompt_end(thread, running);
		return;
	}
	/* An untied task that is not deferred goes on from inside itself. */
	if (!next || (running && running->task == next && prior == next))
		return;
	if (resume(thread, next) || has_ended || !next->ptr)
		return;
	resume(thread, prior);
	begin_task(thread, next, prior);
}

void profi_ompt_watch_tasks(ompt_set_callback_t set)
{
	PROFI_OMPT_SET(set, task_create, task_create, task_create);
	PROFI_OMPT_SET(set, task_schedule, task_schedule, task_schedule);
}
