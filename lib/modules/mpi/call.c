/* SPDX-License-Identifier: MIT */
/* The steps of an MPI call that the inline code leaves out. */
#include "modules/mpi/call.h"

__thread struct profi_mpi_thread profi_mpi_thread;

static prof_event_t register_event(prof_event_t *cache, const char *name)
{
	prof_event_t event = prof_event(name);

	if (event) {
		prof_set_class(event, "MPI");
		profi_core()->give_trait(event, PROFI_NEEDS_NO_READING);
	}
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

bool profi_mpi_enter_nested(struct profi_mpi_call *call)
{
	if (profi_mpi_thread.state != PROFI_MPI_CALLING_BACK ||
	    call->event == profi_mpi_thread.event)
		return false;
	call->log = profi_self();
	if (!call->log)
		return false;
	call->event = 0;
	profi_mpi_thread.state = PROFI_MPI_INSIDE;
	return true;
}

void profi_mpi_cut_short(void)
{
	const struct profi_mpi_thread was = profi_mpi_thread;
	struct prof_impl_log *log = was.event ? profi_self() : NULL;
	struct profi_charges nothing = {0};

	profi_mpi_thread = (struct profi_mpi_thread){0};
	if (log)
		profi_mpi_stop(log, was.event, &nothing);
}

void profi_mpi_trace(const struct profi_mpi_call *call, struct profi_mpi_transfer transfer,
		     MPI_Comm comm, int rank, int tag, uint64_t posted)
{
	bool is_sent = transfer.kind == PROFI_MPI_SEND;
	struct profi_message message = {.peer = is_sent ? transfer.peer : PROFI_NONE,
					.bytes = transfer.bytes};

	if ((is_sent || transfer.kind == PROFI_MPI_RECEIVE) && comm != MPI_COMM_NULL) {
		message.kind = is_sent ? PROFI_SENT : PROFI_RECEIVED;
		message.tag = (uint32_t)tag;
		/* A call that makes no request comes after all the requests so far. */
		message.posted = posted ? 2 * posted : 2 * profi_mpi_requests_now() + 1;
		profi_mpi_channels_count(&message, comm, rank);
	}
	if (message.kind != PROFI_ONLY_BYTES || message.bytes)
		profi_core()->trace_message(call->log, profi_mpi_thread.event, &message);
}
