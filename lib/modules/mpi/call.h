/* SPDX-License-Identifier: MIT */
/* One MPI call on its way through prof. */
#ifndef PROFI_MPI_CALL_H
#define PROFI_MPI_CALL_H

#include <stdlib.h>

#include "core/process/calls.h"
#include "modules/mpi/channels.h"
#include "modules/mpi/requests.h"
#include "modules/mpi/watched.h"

enum {
	PROFI_MPI_FEW = 16
};

/* There are so many wrappers that the compiler would give up inlining, and fold no constants. */
#define PROFI_MPI_INLINE __attribute__((always_inline)) static inline

enum profi_mpi_state {
	PROFI_MPI_OUTSIDE,

	/* Calls that the thread makes now are not counted: they are the library's own, another
	 * tool's, or the same one passing a second copy of prof. */
	PROFI_MPI_INSIDE,

	/* Inside a call that runs the program's callbacks. Their calls count their traffic, and are
	 * no events, since their time is this one's. */
	PROFI_MPI_CALLING_BACK,
};

/* Not in the call's frame, which a longjmp may take away. */
extern __thread struct profi_mpi_thread {
	enum profi_mpi_state state;
	prof_event_t event; /* that is open for it, or 0 */
} profi_mpi_thread PROF_IMPL_HIDDEN;

struct profi_mpi_call {
	struct prof_impl_log *log;
	prof_event_t event;
	enum profi_mpi_state outer_state;
	int result;
	struct profi_charges charges;

	/* A wait or test. */
	struct profi_mpi_watched watched;
	uint64_t moment;
	void *allocated;
	profi_mpi_sum_t few_sums[PROFI_MPI_FEW];
	MPI_Status few_statuses[PROFI_MPI_FEW];
};

/* call.c. What profi_mpi_enter() leaves to it: a new thread or event, a pause, a hook. */
bool profi_mpi_start(struct profi_mpi_call *call, prof_event_t *event, const char *name);
bool profi_mpi_enter_nested(struct profi_mpi_call *call);

/* Ends the thread's open call early. If that returns after all, it still counts its traffic. */
void profi_mpi_cut_short(void);

/* Once more before the first charge, it saves instructions: the compiler then knows the values. */
PROFI_MPI_INLINE void profi_mpi_clear_charges(struct profi_mpi_call *call)
{
	call->charges.marked = call->charges.role = 0;
	call->charges.role_bytes = 0;
}

/* Starts the event, whose handle *event keeps. False if the call is not to be counted. */
PROFI_MPI_INLINE bool profi_mpi_enter(struct profi_mpi_call *call, prof_event_t *event,
				      const char *name)
{
	if (prof_impl_is_off())
		return false;
	call->log = prof_impl_self;
	call->event = __atomic_load_n(event, __ATOMIC_ACQUIRE);
	call->outer_state = profi_mpi_thread.state;
	profi_mpi_clear_charges(call);
	call->charges.caller = NULL;
	call->watched.count = 0;
	if (PROF_IMPL_UNLIKELY(call->outer_state != PROFI_MPI_OUTSIDE))
		return profi_mpi_enter_nested(call);
	if (!prof_impl_try_start(call->log, call->event) && !profi_mpi_start(call, event, name))
		return false;
	/* Only now, so that a hook's own MPI calls count like any others. */
	profi_mpi_thread = (struct profi_mpi_thread){PROFI_MPI_INSIDE, call->event};
	return true;
}

static inline void profi_mpi_stop(struct prof_impl_log *log, prof_event_t event,
				  struct profi_charges *charges)
{
	PROF_IMPL_STORE(profi_log_of(log)->partner.event, 0);
	profi_core()->stop_counted(log, event, charges, PROFI_COUNT_MPI_TIME);
}

static inline void profi_mpi_leave(struct profi_mpi_call *call)
{
	prof_event_t event = 0;

	if (call->watched.count) {
		profi_mpi_requests_release();
		if (call->allocated)
			free(call->allocated);
	}
	profi_mpi_thread.state = call->outer_state;
	if (call->event) {
		event = profi_mpi_thread.event;
		profi_mpi_thread.event = 0;
	}
	profi_mpi_stop(call->log, event, &call->charges);
}

static inline void profi_mpi_await(struct profi_mpi_call *call, struct profi_mpi_envelope envelope,
				   int requests)
{
	profi_mpi_describe(&profi_log_of(call->log)->partner, call->event, envelope, requests);
}

/* The call cannot return without this transfer. One that could takes its role back to 0. */
PROFI_MPI_INLINE void profi_mpi_depends_on(struct profi_mpi_call *call,
					   struct profi_mpi_transfer transfer)
{
	uint32_t *role = &call->charges.role;

	if (transfer.kind == PROFI_MPI_SEND || transfer.kind == PROFI_MPI_RECEIVE)
		*role |= transfer.kind == PROFI_MPI_SEND ? PROFI_ROLE_SEND : PROFI_ROLE_RECEIVE;
	else if (transfer.kind == PROFI_MPI_COLLECTIVE || transfer.kind == PROFI_MPI_REDUCTION)
		*role |= PROFI_ROLE_COLLECTIVE;
	else
		return;
	if (*role > PROFI_ROLE_COLLECTIVE)
		*role = PROFI_ROLE_EXCHANGE;
	call->charges.role_bytes += transfer.kind == PROFI_MPI_COLLECTIVE
					    ? (uint64_t)transfer.even_kib << 10
					    : transfer.bytes;
}

PROFI_MPI_INLINE void profi_mpi_charge(struct profi_mpi_call *call,
				       struct profi_mpi_transfer transfer)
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
	profi_mpi_depends_on(call, transfer);
	if (transfer.kind == PROFI_MPI_SEND)
		profi_core()->tally_message(call->log, transfer.peer, transfer.bytes);
	if (transfer.kind == PROFI_MPI_REDUCTION)
		profi_charge(&call->charges, PROFI_COUNT_REDUCTIONS, 1);
	if (counts[transfer.kind].calls != PROFI_COUNT_KINDS)
		profi_charge(&call->charges, counts[transfer.kind].calls, 1);
	profi_charge(&call->charges, counts[transfer.kind].bytes, transfer.bytes);
}

static inline bool profi_mpi_is_traced(const struct profi_mpi_call *call)
{
	return PROF_IMPL_UNLIKELY(profi_log_of(call->log)->timeline);
}

/* call.c. The rank and the tag are those of a message. Only a request has a moment of posting. */
void profi_mpi_trace(const struct profi_mpi_call *call, struct profi_mpi_transfer transfer,
		     MPI_Comm comm, int rank, int tag, uint64_t posted);

PROFI_MPI_INLINE void profi_mpi_moved(struct profi_mpi_call *call,
				      struct profi_mpi_transfer transfer,
				      struct profi_mpi_envelope envelope)
{
	profi_mpi_charge(call, transfer);
	if (profi_mpi_is_traced(call))
		profi_mpi_trace(call, transfer, envelope.comm, envelope.dest, envelope.send_tag, 0);
}

PROFI_MPI_INLINE void profi_mpi_arrived(struct profi_mpi_call *call,
					struct profi_mpi_transfer transfer, MPI_Comm comm,
					const MPI_Status *status, uint64_t posted)
{
	if (!profi_mpi_needs_status(transfer))
		return;
	transfer.bytes = profi_mpi_status_bytes(status);
	profi_mpi_charge(call, transfer);
	if (profi_mpi_is_traced(call))
		profi_mpi_trace(call, transfer, comm, status->MPI_SOURCE, status->MPI_TAG, posted);
}

/* A probe has taken a message, which a later call receives and counts. */
static inline void profi_mpi_matched(const struct profi_mpi_call *call, MPI_Comm comm,
				     const MPI_Status *status)
{
	if (profi_mpi_is_traced(call) && status->MPI_SOURCE != MPI_PROC_NULL)
		profi_mpi_trace(
			call, profi_mpi_transfer(PROFI_MPI_RECEIVE, profi_mpi_status_bytes(status)),
			comm, status->MPI_SOURCE, status->MPI_TAG, 0);
}

/* The communicator is being freed, or the timeline has lost count of its messages. */
static inline void profi_mpi_stop_tracing(const struct profi_mpi_call *call, MPI_Comm comm)
{
	if (profi_mpi_is_traced(call))
		profi_mpi_channels_close(comm);
}

/* completion.c. A request was made. */
void profi_mpi_follow(MPI_Request handle, const struct profi_mpi_request *request);

PROFI_MPI_INLINE void profi_mpi_posted(struct profi_mpi_call *call, MPI_Request handle,
				       struct profi_mpi_transfer transfer,
				       struct profi_mpi_envelope envelope)
{
	if (!profi_mpi_needs_status(transfer))
		profi_mpi_moved(call, transfer, envelope);
	call->charges.role = 0;
	profi_mpi_follow(handle,
			 &(struct profi_mpi_request){transfer, envelope, .is_pending = true});
}

PROFI_MPI_INLINE void profi_mpi_prepared(MPI_Request handle, struct profi_mpi_transfer transfer,
					 struct profi_mpi_envelope envelope)
{
	profi_mpi_follow(handle,
			 &(struct profi_mpi_request){transfer, envelope, .is_persistent = true});
}

/* completion.c. Persistent requests were started. */
void profi_mpi_started(struct profi_mpi_call *call, int count, const MPI_Request *handles);

/* The receiving half of MPI_Isendrecv. */
struct profi_mpi_transfer profi_mpi_exchange(const struct profi_mpi_call *call,
					     struct profi_mpi_transfer receive, MPI_Comm comm);

/*
 * Before a wait or test that may complete so many requests as there is room for statuses. Gives the
 * statuses to pass: prof's own, if it needs ignored ones.
 */
MPI_Status *profi_mpi_watch(struct profi_mpi_call *call, int count, const MPI_Request *handles,
			    MPI_Status *statuses, int room, bool is_wait);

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
	return result == MPI_SUCCESS || (call->watched.count && profi_mpi_partly_failed(call));
}

#endif
