/* SPDX-License-Identifier: MIT */
/* Carrying profiles between ranks, on a communicator that the program never sees. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/values.h"
#include "modules/mpi/call.h"
#include "modules/mpi/job.h"
#include "modules/mpi/module.h"

enum {
	TAG = 0,
	LARGEST_PIECE = 1 << 30,
};

struct link {
	struct profi_link head;
	MPI_Comm comm;
	bool was_inside;
	int saved_errno;
};

static MPI_Comm comm_of(struct profi_link *link)
{
	return ((struct link *)link)->comm;
}

static int piece_of(size_t left)
{
	return left < LARGEST_PIECE ? (int)left : LARGEST_PIECE;
}

/* The size goes first, and the receiver says whether it has room: it must not be left to hang. */
static int send_bytes(struct profi_link *link, uint32_t to, const void *data, size_t size)
{
	uint64_t announced = size;
	int has_room = 0;
	int result = PMPI_Sendrecv(&announced, 1, MPI_UINT64_T, (int)to, TAG, &has_room, 1, MPI_INT,
				   (int)to, TAG, comm_of(link), MPI_STATUS_IGNORE);

	for (size_t at = 0; has_room && at < size && result == MPI_SUCCESS; at += LARGEST_PIECE)
		result = PMPI_Send((const char *)data + at, piece_of(size - at), MPI_BYTE, (int)to,
				   TAG, comm_of(link));
	return result != MPI_SUCCESS ? -EIO : has_room ? 0 : -ENOMEM;
}

static int receive_bytes(struct profi_link *link, uint32_t from, void **data, size_t *size)
{
	uint64_t announced = 0;
	int result = PMPI_Recv(&announced, 1, MPI_UINT64_T, (int)from, TAG, comm_of(link),
			       MPI_STATUS_IGNORE);
	int has_room;

	*size = (size_t)announced;
	*data = result == MPI_SUCCESS && announced < SIZE_MAX ? malloc(*size + 1) : NULL;
	has_room = *data != NULL;
	if (PMPI_Send(&has_room, 1, MPI_INT, (int)from, TAG, comm_of(link)) != MPI_SUCCESS)
		return -EIO;
	for (size_t at = 0; has_room && at < *size && result == MPI_SUCCESS; at += LARGEST_PIECE)
		result = PMPI_Recv((char *)*data + at, piece_of(*size - at), MPI_BYTE, (int)from,
				   TAG, comm_of(link), MPI_STATUS_IGNORE);
	return result != MPI_SUCCESS ? -EIO : has_room ? 0 : -ENOMEM;
}

static int broadcast_bytes(struct profi_link *link, void *data, size_t size)
{
	return PMPI_Bcast(data, (int)size, MPI_BYTE, 0, comm_of(link)) == MPI_SUCCESS ? 0 : -EIO;
}

/* Not MPI_Comm_dup, which would run the program's attribute callbacks. */
static int copy_comm(MPI_Comm comm, MPI_Comm *copy)
{
	MPI_Errhandler handler;
	MPI_Group group;
	int result;

	/* A failure here, as when the program has used up all communicators, must not end it. */
	PMPI_Comm_get_errhandler(comm, &handler);
	PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
	result = PMPI_Comm_group(comm, &group);
	if (result == MPI_SUCCESS) {
		result = PMPI_Comm_create(comm, group, copy);
		PMPI_Group_free(&group);
	}
	PMPI_Comm_set_errhandler(comm, handler);
	PMPI_Errhandler_free(&handler);
	if (result == MPI_SUCCESS)
		PMPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN);
	return result == MPI_SUCCESS ? 0 : -EIO;
}

/* The link needs closing whatever the result. */
static int open_link(struct link *link, MPI_Comm comm)
{
	int is_inter = 0, error;

	*link = (struct link){{0, 0, send_bytes, receive_bytes, broadcast_bytes},
			      MPI_COMM_NULL,
			      profi_mpi_is_inside,
			      errno};
	profi_mpi_is_inside = true;
	if (comm == MPI_COMM_NULL || PMPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS ||
	    is_inter)
		return -EINVAL;
	if (profi_truth_of(profi_core()->setting_named(PROFI_MPI_MERGE_SETTING)) != 1)
		return -ENOTSUP;
	error = copy_comm(comm, &link->comm);
	if (error) {
		link->comm = MPI_COMM_NULL;
		return error;
	}
	link->head.rank = (uint32_t)profi_mpi_rank(comm);
	link->head.ranks = (uint32_t)profi_mpi_ranks(comm);
	return 0;
}

static void close_link(struct link *link)
{
	if (link->comm != MPI_COMM_NULL)
		PMPI_Comm_free(&link->comm);
	profi_mpi_is_inside = link->was_inside;
	errno = link->saved_errno;
}

void profi_mpi_merge_world(void)
{
	struct link link;
	int error = open_link(&link, MPI_COMM_WORLD);

	if (!error)
		profi_core()->job_finish(&link.head);
	else if (error != -ENOTSUP)
		profi_uncounted("MPI", "MPI gave prof no communicator, so ranks are not merged");
	close_link(&link);
}

int profi_mpi_report(MPI_Comm comm, const char *outputs)
{
	struct link link;
	int error;

	if (!profi_mpi_is_running())
		return -ENOTCONN;
	error = open_link(&link, comm);
	if (!error)
		error = profi_core()->job_report(&link.head, outputs);
	close_link(&link);
	return error;
}

int profi_mpi_query(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
		    struct prof_perf_info *info, size_t size)
{
	struct link link;
	int error;

	if (info)
		memset(info, 0, size);
	if (!profi_mpi_is_running())
		return -ENOTCONN;
	error = open_link(&link, comm);
	if (!error)
		error = profi_core()->job_query(&link.head, stage, event, info, size);
	close_link(&link);
	return error;
}
