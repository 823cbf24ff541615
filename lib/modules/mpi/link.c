/* SPDX-License-Identifier: MIT */
#include "modules/mpi/link.h"

#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "base/values.h"
#include "modules/mpi/job.h"
#include "modules/mpi/module.h"

enum {
	TAG = 0,
	UNLIKELY_TAG = 32749, /* for a message of the program's that was never received */
	LARGEST_PIECE = 1 << 30,
};

static MPI_Comm comm_of(struct profi_link *link)
{
	return ((struct profi_mpi_link *)link)->comm;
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
	*data = result == MPI_SUCCESS && announced < SIZE_MAX ? profi_malloc(*size + 1) : NULL;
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
int profi_mpi_copy_comm(MPI_Comm comm, MPI_Group group, MPI_Comm *copy)
{
	MPI_Errhandler handler;
	int size = 0, result;

	/* A failure here, as when the program has used up all communicators, must not end it. */
	PMPI_Comm_get_errhandler(comm, &handler);
	PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
	PMPI_Group_size(group, &size);
	if ((uint64_t)size == profi_mpi_ranks(comm))
		result = PMPI_Comm_create(comm, group, copy);
	else
		result = PMPI_Comm_create_group(comm, group, UNLIKELY_TAG, copy);
	PMPI_Comm_set_errhandler(comm, handler);
	PMPI_Errhandler_free(&handler);
	PMPI_Group_free(&group);
	if (result == MPI_SUCCESS)
		PMPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN);
	else
		*copy = MPI_COMM_NULL;
	return result == MPI_SUCCESS ? 0 : -EIO;
}

MPI_Group profi_mpi_group_of(MPI_Comm comm)
{
	MPI_Group group = MPI_GROUP_NULL;

	PMPI_Comm_group(comm, &group);
	return group;
}

struct profi_mpi_link profi_mpi_link_new(void)
{
	struct profi_mpi_link link = {
		.head = {.send = send_bytes,
			 .receive = receive_bytes,
			 .broadcast = broadcast_bytes},
		.comm = MPI_COMM_NULL,
		.outer_state = profi_mpi_thread.state,
		.saved_errno = errno,
	};

	profi_mpi_thread.state = PROFI_MPI_INSIDE;
	return link;
}

void profi_mpi_link_number(struct profi_mpi_link *link)
{
	link->head.rank = (uint32_t)profi_mpi_rank(link->comm);
	link->head.ranks = (uint32_t)profi_mpi_ranks(link->comm);
}

void profi_mpi_link_close(struct profi_mpi_link *link)
{
	if (link->comm != MPI_COMM_NULL)
		PMPI_Comm_free(&link->comm);
	profi_mpi_thread.state = link->outer_state;
	errno = link->saved_errno;
}

bool profi_mpi_wants_merge(void)
{
	return profi_truth_of(profi_core()->setting_named(PROFI_MPI_MERGE_SETTING)) != 0;
}

/* The link needs closing whatever the result. */
static int open_link(struct profi_mpi_link *link, MPI_Comm comm)
{
	int is_inter = 0;

	*link = profi_mpi_link_new();
	if (comm == MPI_COMM_NULL || PMPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS ||
	    is_inter)
		return -EINVAL;
	if (!profi_mpi_wants_merge())
		return -ENOTSUP;
	if (profi_mpi_copy_comm(comm, profi_mpi_group_of(comm), &link->comm))
		return -EIO;
	profi_mpi_link_number(link);
	return 0;
}

int profi_mpi_report(MPI_Comm comm, const char *outputs)
{
	struct profi_mpi_link link;
	int error;

	if (!profi_mpi_is_running())
		return -ENOTCONN;
	error = open_link(&link, comm);
	if (!error)
		error = profi_core()->job_report(&link.head, outputs);
	profi_mpi_link_close(&link);
	return error;
}

int profi_mpi_query(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
		    struct prof_perf_info *info, size_t size)
{
	struct profi_mpi_link link;
	int error;

	if (info)
		memset(info, 0, size);
	if (!profi_mpi_is_running())
		return -ENOTCONN;
	error = open_link(&link, comm);
	if (!error)
		error = profi_core()->job_query(&link.head, stage, event, info, size);
	profi_mpi_link_close(&link);
	return error;
}
