/* SPDX-License-Identifier: MIT */
/* An MPI call as an event, and the counts that it adds. */
#include "mpi/call.h"

#include <stdlib.h>

__thread bool profi_mpi_is_inside;

static prof_event_t register_event(prof_event_t *cache, const char *name)
{
	prof_event_t event = prof_event(name);

	if (event)
		prof_set_class(event, "MPI");
	__atomic_store_n(cache, event, __ATOMIC_RELEASE);
	return event;
}

bool profi_mpi_enter(struct profi_mpi_call *call, prof_event_t *event, const char *name)
{
	if (prof_impl_is_off() || profi_mpi_is_inside)
		return false;
	call->log = profi_self();
	if (!call->log)
		return false;
	call->event = __atomic_load_n(event, __ATOMIC_ACQUIRE);
	if (!call->event)
		call->event = register_event(event, name);
	call->watched_count = 0;
	call->allocated = NULL;
	/* Before the flag is set, so that a hook's own MPI calls count like any others. */
	if (call->event && !prof_impl_try_start(call->log, call->event))
		profi_core()->start(call->log, call->event, NULL, 0);
	profi_mpi_is_inside = true;
	return true;
}

void profi_mpi_leave(struct profi_mpi_call *call)
{
	profi_mpi_is_inside = false;
	if (call->allocated)
		free(call->allocated);
	if (call->event)
		profi_core()->stop_timed(call->log, call->event, PROFI_COUNT_MPI_TIME);
}

void profi_mpi_charge(const struct profi_mpi_call *call, struct profi_mpi_transfer transfer)
{
	static const struct {
		enum profi_count calls, bytes;
	} counts[] = {
		[PROFI_MPI_COLLECTIVE] = {PROFI_COUNT_COLLECTIVES, PROFI_COUNT_COLLECTIVE_BYTES},
		[PROFI_MPI_REDUCTION] = {PROFI_COUNT_COLLECTIVES, PROFI_COUNT_COLLECTIVE_BYTES},
		[PROFI_MPI_ACCESS] = {PROFI_COUNT_RMA_CALLS, PROFI_COUNT_RMA_BYTES},
		[PROFI_MPI_RECEIVE] = {PROFI_COUNT_MESSAGES_RECEIVED, PROFI_COUNT_BYTES_RECEIVED},
		[PROFI_MPI_READ] = {PROFI_COUNT_KINDS, PROFI_COUNT_IO_BYTES_READ},
		[PROFI_MPI_WRITE] = {PROFI_COUNT_KINDS, PROFI_COUNT_IO_BYTES_WRITTEN},
	};
	const struct profi_calls *core = profi_core();

	if (transfer.kind == PROFI_MPI_NOTHING)
		return;
	if (transfer.kind == PROFI_MPI_SEND) {
		core->count_message(call->log, transfer.peer, transfer.bytes);
		return;
	}
	if (transfer.kind == PROFI_MPI_REDUCTION)
		core->count(call->log, PROFI_COUNT_REDUCTIONS, 1);
	if (counts[transfer.kind].calls != PROFI_COUNT_KINDS)
		core->count(call->log, counts[transfer.kind].calls, 1);
	core->count(call->log, counts[transfer.kind].bytes, transfer.bytes);
}

void profi_mpi_arrived(const struct profi_mpi_call *call, struct profi_mpi_transfer transfer,
		       const MPI_Status *status)
{
	MPI_Count bytes = 0;

	if (!profi_mpi_needs_status(transfer))
		return;
	/* Not the receive's own type, which the program may have freed since it was posted. */
	if (PMPI_Get_elements_x(status, MPI_BYTE, &bytes) == MPI_SUCCESS && bytes > 0)
		transfer.bytes = (uint64_t)bytes;
	profi_mpi_charge(call, transfer);
}
