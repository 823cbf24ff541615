/* SPDX-License-Identifier: MIT */
/* What the module keeps for a team, and for a thread. */
#ifndef PROFI_TEAMS_TEAM_H
#define PROFI_TEAMS_TEAM_H

#include "core/record/tickets.h"
#include "modules/own_work.h"
#include "modules/teams/module.h"

enum {
	CACHE_LINE = 64,
	KNOWN_BODIES = 8,
};

/* What a thread is doing for a team. */
struct duty {
	bool is_in_body;
	/* For the tasks that it runs after its share, at the region's last barrier. */
	bool is_worker;
	struct team *team; /* NULL unless the region has a row, or is timed */
	prof_place_t place;
	/* The barriers that it has come to in its share, when it came to the last, and its waits.
	 */
	uint64_t barriers, barrier_ticks, waited_ticks;
};

/* The runtime is given this in place of the body's data. */
struct team {
	/* The primary thread writes these before the workers start. */
	_Alignas(CACHE_LINE) uintptr_t first_word;
	uintptr_t body, data;
	const struct thread *primary;
	unsigned variables;
	prof_place_t outside, inside; /* before and after the START of the region's row */
	prof_event_t event;           /* of that row, or 0 */
	uint32_t weight; /* the regions that this one stands for; 0 if it is not timed */

	/* The threads that have ended their share, their time in it and in tasks, and the last end.
	 */
	_Alignas(CACHE_LINE) uint64_t start_ticks;
	uint64_t arrivals, busy_ticks, uncharged_ticks, end_ticks;
	uint64_t offered_ticks; /* the length times the threads, as far as it has been charged */

	/* When the last thread came to the latest two barriers inside the body. */
	_Alignas(CACHE_LINE) uint64_t barrier_ticks[2];
	bool has_tasks;

	/* The primary thread's own. */
	_Alignas(CACHE_LINE) struct team *older;
	uintptr_t call_frame;
	uintptr_t code, source; /* what its rows are named by */
	bool has_share_left, is_split;
	struct duty earlier;
	struct pace {
		uintptr_t body;
		uint64_t mean_ticks;
		uint32_t timings;
		uint16_t to_pass, passed;
	} paces[KNOWN_BODIES], *timed_pace;
};

struct thread {
	struct duty duty;
	struct team *teams; /* the latest first */
	uintptr_t latest_code, latest_body;
	unsigned open_tasks; /* counted in full only where they have rows */
};

extern __thread struct thread profi_teams_self PROF_IMPL_HIDDEN;

/* It gives no log to a thread that has none. */
#define PROFI_TEAMS_WORK() PROFI_OWN_WORK(prof_impl_self->top ? prof_impl_self : NULL)

/* timing.c. The primary thread, before a region; and any thread, after its share or a task. */
uint32_t profi_teams_weigh(struct team *team, uintptr_t body);
void profi_teams_add_work(struct team *team, uint64_t start_ticks, bool is_share);

/* timing.c. Any thread, as it comes to a barrier. */
void profi_teams_arrive(struct duty *duty);

/* tasks.c. The first puts a detour in the place of a task's body; the second is part of a hook. */
void profi_teams_create_task(uintptr_t *body, bool is_libgomp);
uintptr_t profi_teams_wait(const struct profi_detour *detour, struct profi_call *call,
			   const char *construct);

#endif
