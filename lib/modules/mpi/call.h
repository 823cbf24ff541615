/* SPDX-License-Identifier: MIT */
/* One MPI call on its way through prof. */
#ifndef PROFI_MPI_CALL_H
#define PROFI_MPI_CALL_H

#include <stdlib.h>

#include "core/process/calls.h"
#include "modules/mpi/requests.h"

enum {
	PROFI_MPI_FEW = 16
};

struct profi_mpi_call {
	struct prof_impl_log *log;
	prof_event_t event;
	int result;
	struct profi_charges charges;

	/* A wait or test: its requests as they were before it, if any of them was pending. */
	int watched_count;
	const MPI_Request *handles;
	struct profi_mpi_request *watched;
	void *allocated;
	struct profi_mpi_request few_requests[PROFI_MPI_FEW];
	MPI_Status few_statuses[PROFI_MPI_FEW];
};

/*
 * True while the thread is in a call that is being counted. Calls that it makes meanwhile are not:
 * they are the library's own, another tool's, or the same one passing a second copy of prof.
 */
extern __thread bool profi_mpi_is_inside PROF_IMPL_HIDDEN;

/* call.c. What profi_mpi_enter() leaves to it: a new thread or event, a pause, a hook. */
bool profi_mpi_start(struct profi_mpi_call *call, prof_event_t *event, const char *name);

/* Starts the event, whose handle *event keeps. False if the call is not to be counted. */
static inline bool profi_mpi_enter(struct profi_mpi_call *call, prof_event_t *event,
				   const char *name)
{
	if (prof_impl_is_off() || profi_mpi_is_inside)
		return false;
	call->log = prof_impl_self;
	call->event = __atomic_load_n(event, __ATOMIC_ACQUIRE);
	call->charges.marked = 0;
	call->watched_count = 0;
	call->allocated = NULL;
	if (!prof_impl_try_start(call->log, call->event) && !profi_mpi_start(call, event, name))
		return false;
	/* Only now, so that a hook's own MPI calls count like any others. */
	profi_mpi_is_inside = true;
	return true;
}

static inline void profi_mpi_leave(struct profi_mpi_call *call)
{
	profi_mpi_is_inside = false;
	profi_core()->stop_counted(call->log, call->event, &call->charges, PROFI_COUNT_MPI_TIME);
	if (call->allocated)
		free(call->allocated);
}

static inline void profi_mpi_charge(struct profi_mpi_call *call, struct profi_mpi_transfer transfer)
{
	static const struct {
		enum profi_count calls, bytes;
	} counts[] = {
		[PROFI_MPI_SEND] = {PROFI_COUNT_MESSAGES_SENT, PROFI_COUNT_BYTES_SENT},
		[PROFI_MPI_COLLECTIVE] = {PROFI_COUNT_COLLECTIVES, PROFI_COUNT_COLLECTIVE_BYTES},
		[PROFI_MPI_REDUCTION] = {PROFI_COUNT_COLLECTIVES, PROFI_COUNT_COLLECTIVE_BYTES},
		[PROFI_MPI_ACCESS] = {PROFI_COUNT_RMA_CALLS, PROFI_COUNT_RMA_BYTES},
		[PROFI_MPI_RECEIVE] = {PROFI_COUNT_MESSAGES_RECEIVED, PROFI_COUNT_BYTES_RECEIVED},
		[PROFI_MPI_READ] = {PROFI_COUNT_KINDS, PROFI_COUNT_IO_BYTES_READ},
		[PROFI_MPI_WRITE] = {PROFI_COUNT_KINDS, PROFI_COUNT_IO_BYTES_WRITTEN},
	};

	if (transfer.kind == PROFI_MPI_NOTHING)
		return;
	if (transfer.kind == PROFI_MPI_SEND)
		profi_core()->tally_message(call->log, transfer.peer, transfer.bytes);
	if (transfer.kind == PROFI_MPI_REDUCTION)
		profi_charge(&call->charges, PROFI_COUNT_REDUCTIONS, 1);
	if (counts[transfer.kind].calls != PROFI_COUNT_KINDS)
		profi_charge(&call->charges, counts[transfer.kind].calls, 1);
	profi_charge(&call->charges, counts[transfer.kind].bytes, transfer.bytes);
}

static inline void profi_mpi_arrived(struct profi_mpi_call *call,
				     struct profi_mpi_transfer transfer, const MPI_Status *status)
{
	if (profi_mpi_needs_status(transfer)) {
		transfer.bytes = profi_mpi_status_bytes(status);
		profi_mpi_charge(call, transfer);
	}
}

/* completion.c. A request was made: an ordinary one, or a persistent one, or those were started. */
void profi_mpi_posted(struct profi_mpi_call *call, MPI_Request handle,
		      struct profi_mpi_transfer transfer);
void profi_mpi_prepared(MPI_Request handle, struct profi_mpi_transfer transfer);
void profi_mpi_started(struct profi_mpi_call *call, int count, const MPI_Request *handles);

/* The receiving half of MPI_Isendrecv. */
struct profi_mpi_transfer profi_mpi_exchange(struct profi_mpi_transfer receive);

/* Before a wait or test. Gives the statuses to pass: prof's own, if it needs ignored ones. */
MPI_Status *profi_mpi_watch(struct profi_mpi_call *call, int count, const MPI_Request *handles,
			    MPI_Status *statuses, int room);

/* After it: so many requests are done, which are the first ones unless there are indices. */
void profi_mpi_completed(struct profi_mpi_call *call, const MPI_Status *statuses, int count,
			 const int *indices);

/* Before MPI_Request_free. */
void profi_mpi_freeing(struct profi_mpi_call *call, const MPI_Request *handle);

/* After a failed wait or test. True if its statuses say which requests failed. */
bool profi_mpi_partly_failed(struct profi_mpi_call *call);

static inline bool profi_mpi_succeeded(struct profi_mpi_call *call, int result)
{
	call->result = result;
	return result == MPI_SUCCESS || (call->watched_count && profi_mpi_partly_failed(call));
}

#endif
