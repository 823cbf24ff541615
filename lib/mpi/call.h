/* SPDX-License-Identifier: MIT */
/* One MPI call on its way through prof. */
#ifndef PROFI_MPI_CALL_H
#define PROFI_MPI_CALL_H

#include "core/calls.h"
#include "mpi/requests.h"

enum {
	PROFI_MPI_FEW = 16
};

struct profi_mpi_call {
	struct prof_impl_log *log;
	prof_event_t event;
	int result;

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

/* call.c. Starts the event, whose handle *event keeps. False if the call is not to be counted. */
bool profi_mpi_enter(struct profi_mpi_call *call, prof_event_t *event, const char *name);
void profi_mpi_leave(struct profi_mpi_call *call);
void profi_mpi_charge(const struct profi_mpi_call *call, struct profi_mpi_transfer transfer);
void profi_mpi_arrived(const struct profi_mpi_call *call, struct profi_mpi_transfer transfer,
		       const MPI_Status *status);

/* completion.c. A request was made: an ordinary one, or a persistent one, or those were started. */
void profi_mpi_posted(const struct profi_mpi_call *call, MPI_Request handle,
		      struct profi_mpi_transfer transfer);
void profi_mpi_prepared(MPI_Request handle, struct profi_mpi_transfer transfer);
void profi_mpi_started(const struct profi_mpi_call *call, int count, const MPI_Request *handles);

/* The receiving half of MPI_Isendrecv. */
struct profi_mpi_transfer profi_mpi_exchange(struct profi_mpi_transfer receive);

/* Before a wait or test. Gives the statuses to pass: prof's own, if it needs ones that are ignored.
 */
MPI_Status *profi_mpi_watch(struct profi_mpi_call *call, int count, const MPI_Request *handles,
			    MPI_Status *statuses, int room);

/* After it: so many requests are done, which are the first ones unless there are indices. */
void profi_mpi_completed(struct profi_mpi_call *call, const MPI_Status *statuses, int count,
			 const int *indices);

/* Before MPI_Request_free. */
void profi_mpi_freeing(const struct profi_mpi_call *call, const MPI_Request *handle);

/* After a failed wait or test. True if its statuses say which requests failed. */
bool profi_mpi_partly_failed(struct profi_mpi_call *call);

static inline bool profi_mpi_succeeded(struct profi_mpi_call *call, int result)
{
	call->result = result;
	return result == MPI_SUCCESS || (call->watched_count && profi_mpi_partly_failed(call));
}

#endif
