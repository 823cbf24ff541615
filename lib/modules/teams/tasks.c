/* SPDX-License-Identifier: MIT */
/* What happens around the body of a task, and around the waits in which tasks are run. */
#include "core/process/calls.h"
#include "core/process/handover.h"
#include "modules/teams/team.h"

static bool has_rows(const struct profi_detour *detour)
{
	return detour->is_libgomp && PROFI_LOAD(profi_region_namer);
}

/* Makes the call, inside a row if libgomp's constructs have them. */
static uintptr_t call_in_row(const struct profi_detour *detour, struct profi_call *call,
			     const char *construct, uintptr_t code, uintptr_t body)
{
	PROFI_TEAMS_WORK();
	prof_event_t event = has_rows(detour) && profi_self()
				     ? PROFI_LOAD(profi_region_namer)(construct, code, body)
				     : 0;
	uintptr_t result;

	if (event)
		PROFI_APART(own_work, prof_impl_event_start(event, NULL, 0));
	PROFI_APART(own_work, result = profi_call_make(call, detour->function, 2));
	if (event)
		PROFI_APART(own_work, prof_impl_event_stop(event, NULL, 0));
	return profi_call_return(call, result);
}

static uintptr_t call_body(const struct profi_detour *detour, struct profi_call *call)
{
	uintptr_t next;

	profi_teams_self.open_tasks++;
	next = call_in_row(detour, call, "task", 0, detour->function);
	profi_teams_self.open_tasks--;
	return next;
}

/* A task runs on a thread of the team that created it, so the thread's duty is to that team. */
static uintptr_t run_after_share(const struct profi_detour *detour, struct profi_call *call)
{
	struct thread *thread = &profi_teams_self;
	const struct duty duty = thread->duty;
	uint64_t start_ticks;
	uintptr_t next;

	start_ticks = duty.team ? profi_read_clock() : 0;
	thread->duty.is_in_body = true;
	if (duty.is_worker && duty.place)
		profi_set_place(duty.place);
	next = call_body(detour, call);
	if (duty.team)
		profi_teams_add_work(duty.team, start_ticks, false);
	if (duty.is_worker)
		profi_set_place(0);
	thread->duty = duty;
	return next;
}

static uintptr_t run_task(const struct profi_detour *detour, struct profi_call *call)
{
	PROFI_TEAMS_WORK();
	uintptr_t next = detour->function;

	if (!profi_teams_self.duty.is_in_body)
		PROFI_APART(own_work, next = run_after_share(detour, call));
	else if (has_rows(detour))
		PROFI_APART(own_work, next = call_body(detour, call));
	return next;
}

void profi_teams_create_task(uintptr_t *body, bool is_libgomp)
{
	PROFI_TEAMS_WORK();
	struct team *team = profi_teams_self.duty.is_in_body ? profi_teams_self.duty.team : NULL;
	uintptr_t detour = 0;

	if (team && !PROFI_LOAD(team->has_tasks))
		PROF_IMPL_STORE(team->has_tasks, true);
	if (profi_teams_self.duty.is_in_body && !profi_is_detour(*body))
		detour = profi_detour_get((struct profi_detour){
			.hook = run_task, .function = *body, .is_libgomp = is_libgomp});
	if (detour)
		*body = detour;
}

/* Inside a task, those that it waits for may be re-entries, whose time would pass for waiting. */
uintptr_t profi_teams_wait(const struct profi_detour *detour, struct profi_call *call,
			   const char *construct)
{
	if (!profi_teams_self.duty.is_in_body || profi_teams_self.open_tasks || !has_rows(detour))
		return detour->function;
	return call_in_row(detour, call, construct, call->return_address, 0);
}
