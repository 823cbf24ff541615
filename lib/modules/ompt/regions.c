/* SPDX-License-Identifier: MIT */
/*
 * Parallel regions. A worker hears of a region's end only when the next begins, or at exit. So its
 * event stops when it reaches the last barrier, and the primary thread accounts for the wait there.
 */
#include <errno.h>
#include <stdlib.h>

#include "modules/ompt/module.h"

/* ompt_sync_region_barrier_implicit: the header deprecates it, but LLVM 14 sends nothing newer. */
enum {
	ANY_IMPLICIT_BARRIER = 2
};

static const struct profi_ompt_scope runtimes_own = {.site.label = "", .is_on = false};

static struct profi_ompt_team *take_team(struct profi_ompt_thread *thread, unsigned capacity)
{
	struct profi_ompt_team *team = thread->spare_teams;
	int saved;

	if (team)
		thread->spare_teams = team->next_spare;
	if (team && team->capacity >= capacity)
		return team;
	saved = errno;
	free(team);
	team = aligned_alloc(_Alignof(struct profi_ompt_team),
			     sizeof *team + capacity * sizeof *team->seats);
	errno = saved;
	if (team)
		*team = (struct profi_ompt_team){.capacity = capacity};
	else
		profi_ompt_no_memory();
	for (unsigned i = 0; team && i < capacity; i++)
		team->seats[i].idle_from = 0;
	return team;
}

/* A store takes the line from every worker's cache, and a loop's regions differ in nothing. */
#define UPDATE(field, value) ((field) == (value) ? (void)0 : (void)((field) = (value)))

/* The runtime wraps each team of a league in a region of its own, which has no address. */
static bool is_in_league(const struct profi_ompt_frame *frame)
{
	return frame->team && !frame->has_arrived && frame->team->is_league;
}

static void parallel_begin(ompt_data_t *task, const ompt_frame_t *task_frame, ompt_data_t *parallel,
			   unsigned requested, int flags, const void *code)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread = profi_ompt_thread();
	bool is_league = flags & ompt_parallel_league;
	const struct profi_ompt_site *site;
	prof_place_t outside, inside;
	struct profi_ompt_frame *frame;
	struct profi_ompt_team *team;

	(void)task, (void)task_frame;
	parallel->ptr = NULL;
	frame = thread ? profi_ompt_push_frame(thread, PROFI_OMPT_PRIMARY) : NULL;
	if (!frame)
		return;
	if (!code && thread->depth > 1 && is_in_league(frame - 1))
		return;
	site = profi_ompt_site(thread->scope, is_league ? "teams" : "parallel", code);
	/* The runtime's helper threads live in one region, for as long as the program does. */
	if (!site || (site->is_in_runtime && thread->depth == 1 && !thread->work.log->top->below))
		site = profi_ompt_site(&runtimes_own, "parallel", NULL);
	if (!site)
		return;
	profi_ompt_enter_scope(thread, frame, site->scope);
	frame->is_invoked_by_program = flags & ompt_parallel_invoker_program;
	frame->team = team = take_team(thread, requested);
	frame->start = profi_core()->read_clock();
	outside = prof_get_place();
	profi_ompt_start(frame, site->event, 0);
	if (!team)
		return;
	UPDATE(team->code, code);
	UPDATE(team->site, site);
	UPDATE(team->is_league, is_league);
	UPDATE(team->is_invoked_by_program, frame->is_invoked_by_program);
	UPDATE(team->scope, site->scope);
	UPDATE(team->event, site->event);
	inside = prof_get_place();
	UPDATE(team->outside, outside);
	UPDATE(team->inside, inside);
	parallel->ptr = team;
}

/* The threads' mean wait at the last barrier: what the region would save if it were balanced. */
static void record_imbalance(const struct profi_ompt_frame *region)
{
	const struct profi_ompt_team *team = region->team;
	uint64_t now = profi_core()->read_clock(), idle = 0;

	for (unsigned i = 0; i < team->size; i++)
		if (team->seats[i].idle_from >= region->start && team->seats[i].idle_from < now)
			idle += now - team->seats[i].idle_from;
	profi_ompt_record(profi_ompt_event_beside(team->site, "imbalance"), idle / team->size,
			  PROFI_CALL_OF_WORKERS);
}

static void parallel_end(ompt_data_t *parallel, ompt_data_t *task, int flags, const void *code)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread = profi_ompt_own_thread;
	struct profi_ompt_frame *region = thread ? profi_ompt_region(thread) : NULL;
	struct profi_ompt_team *team;

	(void)parallel, (void)task, (void)flags, (void)code;
	if (!region || region->kind != PROFI_OMPT_PRIMARY)
		return;
	team = region->team;
	profi_ompt_end_above(thread, region);
	if (team && team->event && region->has_arrived && team->size > 1)
		record_imbalance(region);
	profi_ompt_end(thread, profi_ompt_top(thread));
	if (team) {
		UPDATE(team->next_spare, thread->spare_teams);
		thread->spare_teams = team;
	}
}

static void join_team(struct profi_ompt_team *team, unsigned size, unsigned index)
{
	struct profi_ompt_thread *thread = profi_ompt_thread();
	struct profi_ompt_frame *frame;

	if (!thread)
		return;
	frame = index ? profi_ompt_push_frame(thread, PROFI_OMPT_WORKER) : profi_ompt_top(thread);
	if (!frame)
		return;
	if (index < team->capacity)
		frame->seat = &team->seats[index];
	if (!index) {
		UPDATE(team->size, size < team->capacity ? size : team->capacity);
		return;
	}
	frame->team = team;
	frame->is_invoked_by_program = team->is_invoked_by_program;
	frame->is_league = team->is_league;
	profi_ompt_enter_scope(thread, frame, team->scope);
	profi_ompt_start(frame, team->event, team->outside);
}

static void implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel, ompt_data_t *task,
			  unsigned size, unsigned index, int flags)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread = profi_ompt_own_thread;
	struct profi_ompt_frame *region = thread ? profi_ompt_region(thread) : NULL;
	bool joins = endpoint == ompt_scope_begin && parallel && parallel->ptr;

	(void)task;
	/* A target region that runs on the host has an initial task, inside the worker's own. */
	if (region && region->kind == PROFI_OMPT_WORKER &&
	    (joins || !(flags & ompt_task_initial) || region->has_arrived || region->is_league))
		profi_ompt_end(thread, region);
	if (joins)
		join_team(parallel->ptr, size, index);
}

/* In OpenMP 5.0 the last barrier has the region's address, or none, as on LLVM 14's workers. */
static bool is_last_barrier(const struct profi_ompt_frame *region, int kind, const void *code)
{
	if (kind != ANY_IMPLICIT_BARRIER)
		return kind == ompt_sync_region_barrier_implicit_parallel ||
		       kind == ompt_sync_region_barrier_teams;
	if (!code)
		return true;
	if (!region || (region->kind == PROFI_OMPT_WORKER && region->has_arrived))
		return false;
	return !region->team || code == region->team->code;
}

bool profi_ompt_arrive(struct profi_ompt_thread *thread, int kind, const void *code)
{
	struct profi_ompt_frame *region = profi_ompt_region(thread);

	if (!is_last_barrier(region, kind, code))
		return false;
	if (!region || region->has_arrived)
		return true;
	profi_ompt_end_above(thread, region);
	region->has_arrived = true;
	if (region->seat)
		region->seat->idle_from = profi_core()->read_clock();
	if (region->kind == PROFI_OMPT_WORKER)
		profi_ompt_stop(region);
	return true;
}

void profi_ompt_watch_regions(ompt_set_callback_t set)
{
	PROFI_OMPT_SET(set, thread_end, thread_end, profi_ompt_thread_end);
	PROFI_OMPT_SET(set, parallel_begin, parallel_begin, parallel_begin);
	PROFI_OMPT_SET(set, parallel_end, parallel_end, parallel_end);
	PROFI_OMPT_SET(set, implicit_task, implicit_task, implicit_task);
}
