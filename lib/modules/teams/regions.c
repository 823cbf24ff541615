/* SPDX-License-Identifier: MIT */
/* What happens around the body of a region. */
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/guard.h"
#include "core/process/handover.h"
#include "core/record/sync.h"
#include "core/record/wall.h"
#include "modules/teams/team.h"

enum {
	/* Of __kmpc_fork_call and __kmpc_omp_task_alloc. */
	LLVM_COUNT = 1,
	LLVM_BODY = 2,
	LLVM_FIRST_VARIABLE = 3,
	LLVM_TASK_BODY = 5,
	/* A body of clang's takes two thread numbers before its variables. */
	THREAD_NUMBERS = 2,
	SHORT_VARIABLES = 4, /* so many more fit in registers */
	KEPT_TEAMS = 64,
};

__thread struct thread profi_teams_self;
static pthread_key_t teams_key;
static bool has_key;

static void free_teams(void *unused)
{
	(void)unused;
	while (profi_teams_self.teams) {
		struct team *team = profi_teams_self.teams;

		profi_teams_self.teams = team->older;
		free(team);
	}
}

static void create_key(void)
{
	has_key = pthread_key_create(&teams_key, free_teams) == 0;
}

bool profi_teams_prepare(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, create_key);
	return has_key;
}

static struct team *new_team(void)
{
	PROFI_KEEP_ERRNO();
	struct team *team = aligned_alloc(CACHE_LINE, sizeof *team);

	if (!team)
		return NULL;
	*team = (struct team){.primary = &profi_teams_self};
	pthread_setspecific(teams_key, team);
	return team;
}

/*
 * A detour does not hear of the end of its call, and a worker may start after the primary thread
 * has done its share. But that call is surely over once another is made from the same address in
 * the stack. One from a higher address may be on a fiber's stack, and so frees only an old team.
 */
static bool is_free(const struct team *team, uintptr_t frame, unsigned age)
{
	return !team->has_share_left &&
	       (team->call_frame == frame || (age >= KEPT_TEAMS && team->call_frame < frame));
}

static struct team *take_team(struct thread *thread, const struct profi_call *call)
{
	struct team **link = &thread->teams, *team;

	for (unsigned age = 0; *link && !is_free(*link, (uintptr_t)call->stack, age); age++)
		link = &(*link)->older;
	team = *link ? *link : new_team();
	if (!team)
		return NULL;
	*link = team->older;
	team->older = thread->teams;
	thread->teams = team;
	team->call_frame = (uintptr_t)call->stack;
	team->has_share_left = true;
	return team;
}

static void begin_share(struct thread *thread, struct team *team)
{
	PROFI_TEAMS_WORK();

	if (team->primary == thread)
		team->earlier = thread->duty;
	thread->duty = (struct duty){.is_in_body = true, .team = team->weight ? team : NULL};
	if (team->primary == thread)
		return;
	/* This changes nothing inside an event, such as the one that prof's OMPT tool has begun. */
	if (team->outside)
		PROFI_APART(own_work, profi_set_place(team->outside));
	if (team->event)
		PROFI_APART(own_work, prof_impl_event_start(team->event, NULL, 0));
}

static void end_share(struct thread *thread, struct team *team)
{
	PROFI_TEAMS_WORK();
	bool is_worker = team->primary != thread, is_timed = team->event || team->weight;
	struct profi_log *log;

	if (is_timed)
		profi_teams_add_work(team, team->start_ticks, true);
	if (is_worker && team->event)
		PROFI_APART(own_work, prof_impl_event_stop(team->event, NULL, 0));
	if (is_worker || team->event)
		thread->duty = (struct duty){.is_worker = is_worker,
					     .team = is_timed ? team : NULL,
					     .place = team->inside};
	else if (team->earlier.is_in_body)
		thread->duty = team->earlier;
	else
		thread->duty = (struct duty){.team = is_timed ? team : NULL};
	if (is_worker) {
		PROFI_APART(own_work, profi_set_place(0));
		return;
	}
	team->has_share_left = false;
	log = profi_own_log();
	if (log && log->listed) {
		profi_log_sync(log);
		profi_wall_settle(log, false);
	}
}

static void run_share_with(struct team *team, const uintptr_t *words, size_t count)
{
	struct thread *thread = &profi_teams_self;

	begin_share(thread, team);
	profi_call_with(team->body, words, count);
	end_share(thread, team);
}

static void run_share(struct team *team)
{
	run_share_with(team, (const uintptr_t[8]){team->data}, 8);
}

/* In these two, the team has taken the place of the first variable. */
static void run_short_llvm_share(uintptr_t global_number, uintptr_t number, struct team *team,
				 uintptr_t second, uintptr_t third, uintptr_t fourth)
{
	run_share_with(
		team,
		(const uintptr_t[8]){global_number, number, team->data, second, third, fourth}, 8);
}

static void run_long_llvm_share(uintptr_t global_number, uintptr_t number, struct team *team, ...)
{
	unsigned count = THREAD_NUMBERS + team->variables, filled = 0;
	uintptr_t words[count + 1];
	va_list others;

	words[filled++] = global_number;
	words[filled++] = number;
	words[filled++] = team->data;
	va_start(others, team);
	while (filled < count)
		words[filled++] = va_arg(others, uintptr_t);
	va_end(others);
	words[count] = 0;
	run_share_with(team, words, count + count % 2);
}

/* A store takes the line from every worker's cache, and a loop's regions differ in nothing. */
#define UPDATE(field, value) ((field) == (value) ? (void)0 : (void)((field) = (value)))

/* Fills a team in, and begins its row if it has an event. NULL for want of memory. */
static struct team *open_team(struct thread *thread, const struct profi_call *call, uintptr_t body,
			      uintptr_t data, prof_event_t event)
{
	PROFI_TEAMS_WORK();
	struct team *team = take_team(thread, call);
	prof_place_t outside = profi_get_place(), inside = outside;
	uint32_t weight;

	if (!team)
		return NULL;
	/* A region inside another is part of that one's work. */
	weight = thread->duty.is_in_body ? 0 : profi_teams_weigh(team, body);
	if (event) {
		team->code = call->return_address;
		PROFI_APART(own_work, prof_impl_event_start(event, NULL, 0));
		inside = profi_get_place();
	}
	if (event || weight) {
		team->arrivals = team->busy_ticks = team->uncharged_ticks = team->offered_ticks = 0;
		UPDATE(team->has_tasks, false);
		team->start_ticks = team->end_ticks = profi_read_clock();
	}
	UPDATE(team->weight, weight);
	team->is_split = false;
	UPDATE(team->body, body);
	UPDATE(team->data, data);
	UPDATE(team->event, event);
	UPDATE(team->outside, outside);
	UPDATE(team->inside, inside);
	return team;
}

/* The imbalance is the threads' mean wait at the last barrier: what balance would save. */
static void end_row(struct thread *thread, struct team *team)
{
	PROFI_TEAMS_WORK();
	uint64_t ticks = profi_since(profi_read_clock(), team->start_ticks);
	uint64_t threads = PROFI_LOAD(team->arrivals);
	struct prof_impl_log *log = profi_self();
	prof_event_t imbalance =
		threads > 1 ? PROFI_LOAD(profi_region_namer)("imbalance", team->code, team->source)
			    : 0;
	struct profi_ticket ticket;

	thread->duty = team->earlier;
	if (imbalance && log && profi_ticket_open(log, imbalance, &ticket) == 0)
		profi_ticket_record(log, &ticket,
				    profi_since(ticks, PROFI_LOAD(team->busy_ticks) / threads),
				    PROFI_CALL_OF_WORKERS);
	PROFI_APART(own_work, prof_impl_event_stop(team->event, NULL, 0));
}

static uintptr_t open_region(struct thread *thread, const struct profi_detour *detour,
			     struct profi_call *call)
{
	const struct profi_entry_row *entry = &profi_entries[detour->entry];
	profi_construct_namer name = PROFI_LOAD(profi_region_namer);
	uintptr_t body = call->registers[0], data = call->registers[1], result;
	/* The call comes by twice if another tool's wrapper lies between two detours. */
	uintptr_t source = body == (uintptr_t)run_share ? ((struct team *)data)->body : body;
	bool has_row =
		name && detour->is_libgomp && entry->form != PROFI_FORM_TEAMS && profi_self();
	struct team *team = open_team(thread, call, body, data,
				      has_row ? name("parallel", call->return_address, source) : 0);

	if (!team)
		return detour->function;
	team->source = source;
	call->registers[0] = (uintptr_t)run_share;
	call->registers[1] = (uintptr_t)team;
	if (entry->form == PROFI_FORM_REDUCTIONS)
		team->first_word = *(const uintptr_t *)data;
	if (entry->form == PROFI_FORM_START) {
		team->is_split = true;
		begin_share(thread, team);
	}
	if (!team->event || team->is_split)
		return detour->function;
	result = profi_call_make(call, detour->function, entry->arguments);
	end_row(thread, team);
	return profi_call_return(call, result);
}

static uintptr_t end_split_region(struct thread *thread, const struct profi_detour *detour,
				  struct profi_call *call)
{
	struct team *team = thread->teams;

	while (team && !team->has_share_left)
		team = team->older;
	if (!team || !team->is_split)
		return detour->function;
	end_share(thread, team);
	/* The call is made here, so that the team is known to be in use until it returns. */
	team->has_share_left = true;
	profi_call_make(call, detour->function, 0);
	team->has_share_left = false;
	if (team->event)
		end_row(thread, team);
	return profi_call_return(call, 0);
}

static void open_llvm_region(struct thread *thread, struct profi_call *call)
{
	unsigned variables = (unsigned)call->registers[LLVM_COUNT];
	uintptr_t first = variables ? call->registers[LLVM_FIRST_VARIABLE] : 0;
	struct team *team = open_team(thread, call, call->registers[LLVM_BODY], first, 0);

	if (!team)
		return;
	UPDATE(team->variables, variables);
	call->registers[LLVM_COUNT] = variables ? variables : 1;
	call->registers[LLVM_BODY] = variables <= SHORT_VARIABLES ? (uintptr_t)run_short_llvm_share
								  : (uintptr_t)run_long_llvm_share;
	call->registers[LLVM_FIRST_VARIABLE] = (uintptr_t)team;
}

uintptr_t profi_teams_hook(const struct profi_detour *detour, struct profi_call *call)
{
	enum profi_form form = profi_entries[detour->entry].form;
	struct thread *thread = &profi_teams_self;

	if (form == PROFI_FORM_END)
		return end_split_region(thread, detour, call);
	if (PROFI_LOAD(profi_registry.started) && !profi_registry.enabled)
		return detour->function;
	if (form == PROFI_FORM_BARRIER && thread->duty.is_in_body && thread->duty.team)
		profi_teams_arrive(&thread->duty);
	if (form == PROFI_FORM_BARRIER || form == PROFI_FORM_TASKWAIT)
		return profi_teams_wait(detour, call,
					form == PROFI_FORM_BARRIER ? "wait barrier"
								   : "wait taskwait");
	if (form == PROFI_FORM_LLVM_FORK) {
		open_llvm_region(thread, call);
	} else if (form == PROFI_FORM_LLVM_TASK) {
		profi_teams_create_task(&call->registers[LLVM_TASK_BODY], false);
	} else {
		thread->latest_code = call->return_address;
		thread->latest_body = call->registers[0];
		if (form != PROFI_FORM_TASK)
			return open_region(thread, detour, call);
		profi_teams_create_task(&call->registers[0], detour->is_libgomp);
	}
	return detour->function;
}

uintptr_t profi_teams_body_passed_at(uintptr_t code)
{
	return code == profi_teams_self.latest_code ? profi_teams_self.latest_body : 0;
}

bool profi_teams_sees_thread(void)
{
	return profi_teams_self.duty.is_in_body;
}
