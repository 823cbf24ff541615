/* SPDX-License-Identifier: MIT */
/* Following requests from the call that makes them to the one that completes them. */
#include <stdlib.h>

#include "modules/mpi/call.h"

static void lose_track(void)
{
	profi_uncounted("MPI", "there was no memory to follow a request");
}

static void follow(struct profi_mpi_request request)
{
	if (!profi_mpi_requests_add(request))
		lose_track();
}

void profi_mpi_posted(struct profi_mpi_call *call, MPI_Request handle,
		      struct profi_mpi_transfer transfer)
{
	if (profi_mpi_needs_status(transfer)) {
		follow((struct profi_mpi_request){
			.handle = handle, .transfer = transfer, .is_pending = true});
		return;
	}
	profi_mpi_charge(call, transfer);
	/* An earlier request with this handle may have been completed out of prof's sight. */
	profi_mpi_requests_drop(handle);
}

void profi_mpi_prepared(MPI_Request handle, struct profi_mpi_transfer transfer)
{
	follow((struct profi_mpi_request){
		.handle = handle, .transfer = transfer, .is_persistent = true});
}

void profi_mpi_started(struct profi_mpi_call *call, int count, const MPI_Request *handles)
{
	for (int i = 0; i < count; i++) {
		struct profi_mpi_transfer transfer;

		if (!profi_mpi_requests_start(handles[i], &transfer))
			profi_uncounted(
				"MPI_Start",
				"a persistent request was made by a call that prof does "
				"not see, such as an MPIX_ one, so what it moves is not known");
		else if (!profi_mpi_needs_status(transfer))
			profi_mpi_charge(call, transfer);
	}
}

struct profi_mpi_transfer profi_mpi_exchange(struct profi_mpi_transfer receive)
{
#if defined(MPICH) || defined(MPI_ABI_VERSION)
	/* In MPICH 4.0 to 5.0, which may be behind the standard ABI, its status holds garbage. */
	if (receive.kind != PROFI_MPI_NOTHING)
		profi_uncounted("MPI_Isendrecv",
				"this MPI may not say what the call received, so only what "
				"it sent is counted");
	return profi_mpi_transfer(PROFI_MPI_NOTHING, 0);
#else
	return receive;
#endif
}

MPI_Status *profi_mpi_watch(struct profi_mpi_call *call, int count, const MPI_Request *handles,
			    MPI_Status *statuses, int room)
{
	/* NOLINTNEXTLINE(misc-redundant-expression): the standard lets the two differ */
	bool is_ignored = statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE;
	MPI_Status *own = call->few_statuses;

	if (count <= 0 || !handles || profi_mpi_requests_are_empty())
		return statuses;
	call->watched = call->few_requests;
	if (count > PROFI_MPI_FEW) {
		call->watched = call->allocated =
			malloc((size_t)count * sizeof *call->watched + (size_t)room * sizeof *own);
		if (!call->watched) {
			lose_track();
			return statuses;
		}
		own = (MPI_Status *)(call->watched + count);
	}
	if (!profi_mpi_requests_find(count, handles, call->watched))
		return statuses;
	call->watched_count = count;
	call->handles = handles;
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
		profi_mpi_arrived(call, request->transfer, status);
}

void profi_mpi_completed(struct profi_mpi_call *call, const MPI_Status *statuses, int count,
			 const int *indices)
{
	/* MPI_UNDEFINED, as a count or as an index, says that no request was active. */
	for (int i = 0; call->watched_count && count != MPI_UNDEFINED && i < count; i++) {
		int index = indices ? indices[i] : i;
		int error;

		if (index == MPI_UNDEFINED || !call->watched[index].is_pending)
			continue;
		/* MPI sets this field only when the call says to look there. */
		error = call->result == MPI_SUCCESS ? MPI_SUCCESS : statuses[i].MPI_ERROR;
		if (error == MPI_SUCCESS)
			count_status(call, &call->watched[index], &statuses[i]);
		if (error == MPI_SUCCESS || class_of(error) != MPI_ERR_PENDING)
			profi_mpi_requests_finish(&call->watched[index]);
	}
}

bool profi_mpi_partly_failed(struct profi_mpi_call *call)
{
	if (class_of(call->result) == MPI_ERR_IN_STATUS)
		return true;
	for (int i = 0; i < call->watched_count; i++)
		if (call->watched[i].is_pending && call->handles[i] == MPI_REQUEST_NULL)
			profi_mpi_requests_finish(&call->watched[i]);
	return false;
}

void profi_mpi_freeing(struct profi_mpi_call *call, const MPI_Request *handle)
{
	struct profi_mpi_request request;
	MPI_Status status;
	int is_done = 0;

	if (!handle)
		return;
	if (profi_mpi_requests_find(1, handle, &request)) {
		if (PMPI_Request_get_status(*handle, &is_done, &status) == MPI_SUCCESS && is_done)
			count_status(call, &request, &status);
		else
			profi_uncounted("MPI_Request_free",
					"a request was freed before it completed, so what it "
					"received is not known");
	}
	profi_mpi_requests_drop(*handle);
}
