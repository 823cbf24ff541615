/* SPDX-License-Identifier: MIT */
/* Work-sharing, and waits at barriers, for tasks and for locks. */
#include "modules/ompt/module.h"

/* Of OpenMP 6.0, which the header may not have. */
enum {
	WORKDISTRIBUTE = 9
};

/* Work-sharing does not nest, and ends before a barrier, whether or not the runtime says so. */
static void end_work(struct profi_ompt_thread *thread)
{
	const struct profi_ompt_frame *top = profi_ompt_top(thread);

	if (top && top->kind == PROFI_OMPT_WORK)
		profi_ompt_end(thread, top);
}

static const char *work_name(const struct profi_ompt_thread *thread, ompt_work_t kind)
{
	const struct profi_ompt_frame *region;

	switch ((int)kind) {
	case ompt_work_distribute:
		return "distribute";
	case WORKDISTRIBUTE:
		return "workdistribute";
	case ompt_work_sections:
		return "sections";
	case ompt_work_workshare:
		return "workshare";
	case ompt_work_scope:
		return "scope";
	case ompt_work_single_other:
		return NULL;
	case ompt_work_single_executor:
		/* gcc's code, which calls a region's body itself, never says where a single ends.
		 */
		region = profi_ompt_region(thread);
		return region && !region->is_invoked_by_program ? "single" : NULL;
	default:
		/* OpenMP 5.2 has a kind for each schedule. */
		return "loop";
	}
}

static void work(ompt_work_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
		 ompt_data_t *task, uint64_t count, const void *code)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread = profi_ompt_thread();
	const char *name;

	(void)parallel, (void)task, (void)count;
	if (!thread)
		return;
	if (kind == ompt_work_taskloop) {
		profi_ompt_bracket(endpoint, PROFI_OMPT_TASKLOOP, "taskloop", code);
		return;
	}
	name = work_name(thread, kind);
	if (endpoint & ompt_scope_begin)
		end_work(thread);
	if (name)
		profi_ompt_bracket(endpoint, PROFI_OMPT_WORK, name, code);
}

static void masked(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel, ompt_data_t *task,
		   const void *code)
{
	PROFI_OMPT_CALLBACK();

	(void)parallel, (void)task;
	profi_ompt_bracket(endpoint, PROFI_OMPT_MASKED, "masked", code);
}

static void wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
		 ompt_data_t *task, const void *code)
{
	PROFI_OMPT_CALLBACK();
	const char *name = "wait barrier";

	(void)parallel, (void)task;
	if (kind == ompt_sync_region_taskwait) {
		name = "wait taskwait";
	} else if (kind == ompt_sync_region_taskgroup) {
		name = "wait taskgroup";
	} else if (endpoint & ompt_scope_begin) {
		struct profi_ompt_thread *thread = profi_ompt_thread();

		if (!thread || profi_ompt_arrive(thread, (int)kind, code))
			return;
		end_work(thread);
	}
	profi_ompt_bracket(endpoint, PROFI_OMPT_WAIT, name, code);
}

/* Nothing starts yet: no callback follows a test that fails, or a nested lock that is held. */
static void lock_asked(ompt_mutex_t kind, unsigned hint, unsigned implementation,
		       ompt_wait_id_t lock, const void *code)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread = profi_ompt_thread();

	(void)kind, (void)hint, (void)implementation, (void)lock;
	if (!thread || !thread->scope->is_on)
		return;
	thread->lock_code = code;
	thread->lock_asked_ticks = profi_core()->read_clock();
}

static const char *lock_name(ompt_mutex_t kind)
{
	switch (kind) {
	case ompt_mutex_critical:
		return "wait critical";
	case ompt_mutex_atomic:
		return "wait atomic";
	case ompt_mutex_ordered:
		return "wait ordered";
	default:
		return "wait lock";
	}
}

static void lock_acquired(ompt_mutex_t kind, ompt_wait_id_t lock, const void *code)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread = profi_ompt_own_thread;
	uint64_t asked, now;

	(void)lock, (void)code;
	if (!thread || !thread->lock_asked_ticks)
		return;
	now = profi_core()->read_clock();
	asked = thread->lock_asked_ticks;
	thread->lock_asked_ticks = 0;
	profi_ompt_record(profi_ompt_event(thread->scope, lock_name(kind), thread->lock_code),
			  profi_since(now, asked), PROFI_CALL_NESTED);
}

/* These callbacks are optional, and a missing row would pass for a construct that never ran. */
static void expect(ompt_set_result_t result, const char *name)
{
	if (result == ompt_set_sometimes || result == ompt_set_sometimes_paired)
		profi_uncounted(name, "this OpenMP runtime reports only some of these");
	else if (result != ompt_set_always && result != ompt_set_impossible)
		profi_uncounted(name, "this OpenMP runtime does not report these");
}

void profi_ompt_watch_constructs(ompt_set_callback_t set)
{
	expect(PROFI_OMPT_SET(set, work, work, work), "omp work-sharing");
	expect(PROFI_OMPT_SET(set, masked, masked, masked), "omp masked");
	expect(PROFI_OMPT_SET(set, sync_region_wait, sync_region, wait), "omp wait barrier");
	PROFI_OMPT_SET(set, mutex_acquire, mutex_acquire, lock_asked);
	expect(PROFI_OMPT_SET(set, mutex_acquired, mutex, lock_acquired), "omp wait lock");
}
