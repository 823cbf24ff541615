/* SPDX-License-Identifier: MIT */
/* Carrying profiles between ranks, on a communicator that the program never sees. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/heap.h"
#include "base/values.h"
#include "modules/mpi/call.h"
#include "modules/mpi/job.h"
#include "modules/mpi/module.h"
#include "modules/mpi/roll_call.h"

enum {
	TAG = 0,
	UNLIKELY_TAG = 32749, /* for a message of the program's that was never received */
	LARGEST_PIECE = 1 << 30,
};

/* How the ranks of the last merge are found. It is chosen as MPI begins. */
static enum {
	NO_MERGE,
	WHOLE_WORLD,
	ROLL_CALL,
	NO_WAY,
} plan;

struct link {
	struct profi_link head;
	MPI_Comm comm;
	enum profi_mpi_state outer_state;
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

/* Of a group of its ranks, who alone call this. MPI_Comm_dup would run the program's callbacks. */
static int copy_comm(MPI_Comm comm, MPI_Group group, MPI_Comm *copy)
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

static MPI_Group group_of(MPI_Comm comm)
{
	MPI_Group group = MPI_GROUP_NULL;

	PMPI_Comm_group(comm, &group);
	return group;
}

static struct link new_link(void)
{
	struct link link = {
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

static void number_link(struct link *link)
{
	link->head.rank = (uint32_t)profi_mpi_rank(link->comm);
	link->head.ranks = (uint32_t)profi_mpi_ranks(link->comm);
}

static void close_link(struct link *link)
{
	if (link->comm != MPI_COMM_NULL)
		PMPI_Comm_free(&link->comm);
	profi_mpi_thread.state = link->outer_state;
	errno = link->saved_errno;
}

/* The link needs closing whatever the result. */
static int open_link(struct link *link, MPI_Comm comm)
{
	int is_inter = 0;

	*link = new_link();
	if (comm == MPI_COMM_NULL || PMPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS ||
	    is_inter)
		return -EINVAL;
	if (profi_truth_of(profi_core()->setting_named(PROFI_MPI_MERGE_SETTING)) == 0)
		return -ENOTSUP;
	if (copy_comm(comm, group_of(comm), &link->comm))
		return -EIO;
	number_link(link);
	return 0;
}

bool profi_mpi_plan_merge(bool is_spawned)
{
	/* To ask for the setting would start prof, and make a prof_init that follows too late. */
	const char *value = profi_core()->has_started()
				    ? profi_core()->setting_named(PROFI_MPI_MERGE_SETTING)
				    : secure_getenv(PROFI_MPI_MERGE_VARIABLE);

	if (value && profi_truth_of(value) == 0)
		plan = NO_MERGE;
	else if ((value && strcmp(value, PROFI_MPI_MERGE_ALL) == 0) ||
		 profi_mpi_ranks(MPI_COMM_WORLD) == 1 || profi_mpi_ranks_are_alike())
		plan = WHOLE_WORLD;
	else
		plan = profi_mpi_enrol(is_spawned) ? ROLL_CALL : NO_WAY;
	return plan == WHOLE_WORLD || plan == ROLL_CALL;
}

/*
 * Ranks that have turned the merge off since MPI began leave the link, and so do disabled ones at
 * its head, as the first must write the report.
 */
static int shed_ranks(struct link *link)
{
	bool stays = profi_truth_of(profi_core()->setting_named(PROFI_MPI_MERGE_SETTING)) != 0;
	int rank = (int)profi_mpi_rank(link->comm);
	struct {
		int all_stay, writer;
	} least = {stays, stays && profi_self() ? rank : INT_MAX};
	MPI_Comm all = link->comm;
	int result = PMPI_Allreduce(MPI_IN_PLACE, &least, 2, MPI_INT, MPI_MIN, all);

	if (result != MPI_SUCCESS || (least.all_stay && least.writer == 0))
		return result == MPI_SUCCESS ? 0 : -EIO;
	link->comm = MPI_COMM_NULL;
	if (least.writer != INT_MAX)
		result = PMPI_Comm_split(all, stays && rank >= least.writer ? 0 : MPI_UNDEFINED, 0,
					 &link->comm);
	PMPI_Comm_free(&all);
	if (result != MPI_SUCCESS)
		link->comm = MPI_COMM_NULL;
	return result == MPI_SUCCESS ? 0 : -EIO;
}

static uint32_t world_rank_of(struct profi_link *link, uint32_t rank)
{
	return profi_mpi_world_rank(comm_of(link), (int)rank);
}

/* It leaves the link without a communicator on a rank that takes no part. */
static int open_last_link(struct link *link)
{
	MPI_Group group = plan == ROLL_CALL ? profi_mpi_call_roll() : group_of(MPI_COMM_WORLD);

	if (group == MPI_GROUP_NULL)
		return 0;
	if (copy_comm(MPI_COMM_WORLD, group, &link->comm) || shed_ranks(link))
		return -EIO;
	profi_mpi_end_roll_call();
	link->head.job_rank = world_rank_of;
	if (link->comm != MPI_COMM_NULL)
		number_link(link);
	return 0;
}

void profi_mpi_merge_world(void)
{
	struct link link;

	if (plan == NO_WAY && profi_mpi_rank(MPI_COMM_WORLD) == 0)
		profi_uncounted("MPI", "ranks are not merged, as the launcher has no name service "
				       "to tell which of them have prof; if all have, set "
				       "PROF_MPI_MERGE=" PROFI_MPI_MERGE_ALL);
	if (plan == NO_WAY || plan == NO_MERGE)
		return;
	link = new_link();
	if (open_last_link(&link))
		profi_uncounted("MPI", "MPI gave prof no communicator, so ranks are not merged");
	else if (link.comm != MPI_COMM_NULL)
		profi_core()->job_finish(&link.head);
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
