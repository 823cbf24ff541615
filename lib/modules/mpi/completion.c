/* SPDX-License-Identifier: MIT */
/* Following requests from the call that makes them to the one that completes them. */
#include <stdlib.h>

#include "modules/mpi/call.h"

enum {
	LINE_BYTES = 64
};

static void lose_track(void)
{
	profi_uncounted("MPI", "there was no memory to follow a request");
}

void profi_mpi_follow(MPI_Request handle, const struct profi_mpi_request *request)
{
	if (!profi_mpi_requests_add(handle, request))
		lose_track();
}

void profi_mpi_started(struct profi_mpi_call *call, int count, const MPI_Request *handles)
{
	for (int i = 0; i < count; i++) {
		struct profi_mpi_request request;

		if (!profi_mpi_requests_start(handles[i], &request))
			profi_uncounted(
				"MPI_Start",
				"a persistent request was made by a call that prof does "
				"not see, such as an MPIX_ one, so what it moves is not known");
		else if (!profi_mpi_needs_status(request.transfer))
			profi_mpi_moved(call, request.transfer, request.envelope);
	}
	call->charges.role = 0;
}

struct profi_mpi_transfer profi_mpi_exchange(const struct profi_mpi_call *call,
					     struct profi_mpi_transfer receive, MPI_Comm comm)
{
#if defined(MPICH) || defined(MPI_ABI_VERSION)
	/* In MPICH 4.0 to 5.0, which may be behind the standard ABI, its status holds garbage. */
	if (receive.kind != PROFI_MPI_NOTHING) {
		profi_mpi_stop_tracing(call, comm);
		profi_uncounted("MPI_Isendrecv",
				"this MPI may not say what the call received, so only what "
				"it sent is counted");
	}
	return profi_mpi_transfer(PROFI_MPI_NOTHING, 0);
#else
	(void)call, (void)comm;
	return receive;
#endif
}

/* Only a few are looked up, since a program may give a wait many inactive ones, time after time. */
static void await_first(struct profi_mpi_call *call)
{
	const struct profi_mpi_watched *watched = &call->watched;
	int first = profi_mpi_watched_first(watched), left = watched->count - first;
	struct profi_mpi_request request;

	if (profi_mpi_requests_find(left < PROFI_MPI_FEW ? left : PROFI_MPI_FEW,
				    watched->handles + first, &request))
		profi_mpi_await(call, request.envelope, watched->count);
}

/* On an AMD EPYC, memcpy takes 16 times as long between some addresses that are not. */
static void *aligned_like(const void *source, char *room)
{
	return room + ((uintptr_t)source - (uintptr_t)room) % LINE_BYTES;
}

MPI_Status *profi_mpi_watch(struct profi_mpi_call *call, int count, const MPI_Request *handles,
			    MPI_Status *statuses, int room, bool is_wait)
{
	/* NOLINTNEXTLINE(misc-redundant-expression): the standard lets the two differ */
	bool is_ignored = statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE;
	struct profi_mpi_watched watched = {count, 1, handles, call->few_sums};
	MPI_Status *own = call->few_statuses;

	if (count <= 0 || !handles || profi_mpi_requests_are_empty())
		return statuses;
	call->allocated = NULL;
	/* Open MPI clears all that have failed, and a timeline must know of each. */
	if (room == 1 && !profi_mpi_is_traced(call)) {
		watched.group_size = (count - 1) / PROFI_MPI_FEW + 1;
	} else if (count > PROFI_MPI_FEW) {
		size_t statuses_size = is_ignored ? (size_t)room * sizeof *statuses : 0;

		own = call->allocated =
			malloc(statuses_size + LINE_BYTES + (size_t)count * sizeof *watched.sums);
		if (!own) {
			lose_track();
			return statuses;
		}
		watched.sums = aligned_like(handles, (char *)own + statuses_size);
	}
	call->watched = watched;
	profi_mpi_watched_note(&call->watched);
	call->moment = profi_mpi_requests_hold();
	if (is_wait)
		await_first(call);
	return is_ignored ? own : statuses;
}

static int class_of(int error)
{
	int error_class = MPI_ERR_UNKNOWN;

	PMPI_Error_class(error, &error_class);
	return error_class;
}

static void count_status(struct profi_mpi_call *call, const struct profi_mpi_request *request,
			 const MPI_Status *status)
{
	int is_cancelled = 0;

	if (request->transfer.kind == PROFI_MPI_RECEIVE) {
		/* The empty status of a persistent request that an error has left inactive. */
		if (status->MPI_SOURCE == MPI_ANY_SOURCE)
			return;
		PMPI_Test_cancelled(status, &is_cancelled);
	}
	if (!is_cancelled)
		profi_mpi_arrived(call, request->transfer, request->envelope.comm, status,
				  request->posted);
}

static void miss_status(const struct profi_mpi_call *call, struct profi_mpi_request request)
{
	if (request.transfer.kind == PROFI_MPI_RECEIVE)
		profi_mpi_stop_tracing(call, request.envelope.comm);
}

void profi_mpi_completed(struct profi_mpi_call *call, const MPI_Status *statuses, int count,
			 const int *indices)
{
	/* MPI_UNDEFINED, as a count or as an index, says that no request was active. */
	for (int i = 0; call->watched.count && count != MPI_UNDEFINED && i < count; i++) {
		int index = indices ? indices[i] : i;
		struct profi_mpi_request request;
		MPI_Request handle;
		int error;

		if (index == MPI_UNDEFINED)
			continue;
		handle = profi_mpi_watched_handle(&call->watched, index);
		if (handle == MPI_REQUEST_NULL)
			continue;
		/* MPI sets this field only when the call says to look there. */
		error = call->result == MPI_SUCCESS ? MPI_SUCCESS : statuses[i].MPI_ERROR;
		if (error != MPI_SUCCESS && class_of(error) == MPI_ERR_PENDING)
			continue;
		request = profi_mpi_requests_finish(handle, call->moment);
		if (error != MPI_SUCCESS)
			miss_status(call, request);
		else if (profi_mpi_needs_status(request.transfer))
			count_status(call, &request, &statuses[i]);
		else
			profi_mpi_depends_on(call, request.transfer);
	}
}

bool profi_mpi_partly_failed(struct profi_mpi_call *call)
{
	if (class_of(call->result) == MPI_ERR_IN_STATUS)
		return true;
	for (int group = 0; group < profi_mpi_watched_groups(&call->watched); group++) {
		MPI_Request handle = profi_mpi_watched_cleared(&call->watched, group);

		if (handle != MPI_REQUEST_NULL)
			miss_status(call, profi_mpi_requests_finish(handle, call->moment));
	}
	return false;
}

void profi_mpi_freeing(struct profi_mpi_call *call, const MPI_Request *handle)
{
	struct profi_mpi_request request;
	MPI_Status status;
	int is_done = 0;

	if (!handle)
		return;
	if (profi_mpi_requests_find(1, handle, &request) &&
	    profi_mpi_needs_status(request.transfer)) {
		if (PMPI_Request_get_status(*handle, &is_done, &status) == MPI_SUCCESS && is_done) {
			count_status(call, &request, &status);
		} else {
			miss_status(call, request);
			profi_uncounted("MPI_Request_free",
					"a request was freed before it completed, so what it "
					"received is not known");
		}
	}
	call->charges.role = 0;
	profi_mpi_requests_drop(*handle);
}
