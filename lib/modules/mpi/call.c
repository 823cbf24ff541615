/* SPDX-License-Identifier: MIT */
/* The start of an MPI call, where the inline code cannot make it. */
#include "modules/mpi/call.h"

__thread bool profi_mpi_is_inside;

static prof_event_t register_event(prof_event_t *cache, const char *name)
{
	prof_event_t event = prof_event(name);

	if (event)
		prof_set_class(event, "MPI");
	__atomic_store_n(cache, event, __ATOMIC_RELEASE);
	return event;
}

bool profi_mpi_start(struct profi_mpi_call *call, prof_event_t *event, const char *name)
{
	call->log = profi_self();
	if (!call->log)
		return false;
	if (!call->event)
		call->event = register_event(event, name);
	if (call->event)
		profi_core()->start(call->log, call->event, NULL, 0);
	return true;
}
