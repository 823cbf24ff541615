/* SPDX-License-Identifier: MIT */
/* The merge in MPI_Finalize, and which ranks take part in it. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/values.h"
#include "modules/mpi/job.h"
#include "modules/mpi/link.h"
#include "modules/mpi/module.h"
#include "modules/mpi/roll_call.h"

/* How the ranks of the last merge are found. It is chosen as MPI begins. */
static enum {
	NO_MERGE,
	WHOLE_WORLD,
	ROLL_CALL,
	NO_WAY,
} plan;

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
static int shed_ranks(struct profi_mpi_link *link)
{
	bool stays = profi_mpi_wants_merge();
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
	return profi_mpi_world_rank(((struct profi_mpi_link *)link)->comm, (int)rank);
}

static bool gather(struct profi_link *head)
{
	MPI_Group group =
		plan == ROLL_CALL ? profi_mpi_call_roll() : profi_mpi_group_of(MPI_COMM_WORLD);
	struct profi_mpi_link *link = (struct profi_mpi_link *)head;

	if (group == MPI_GROUP_NULL)
		return false;
	if (profi_mpi_copy_comm(MPI_COMM_WORLD, group, &link->comm) || shed_ranks(link)) {
		profi_uncounted("MPI", "MPI gave prof no communicator, so ranks are not merged");
		return false;
	}
	profi_mpi_end_roll_call();
	if (link->comm != MPI_COMM_NULL)
		profi_mpi_link_number(link);
	return link->comm != MPI_COMM_NULL;
}

void profi_mpi_merge_world(void)
{
	struct profi_mpi_link link;

	if (plan == NO_WAY && profi_mpi_rank(MPI_COMM_WORLD) == 0)
		profi_uncounted("MPI", "ranks are not merged, as the launcher has no name service "
				       "to tell which of them have prof; if all have, set "
				       "PROF_MPI_MERGE=" PROFI_MPI_MERGE_ALL);
	if (plan == NO_WAY || plan == NO_MERGE)
		return;
	link = profi_mpi_link_new();
	link.head.gather = gather;
	link.head.job_rank = world_rank_of;
	if (profi_mpi_wants_merge())
		profi_core()->job_finish(&link.head);
	else
		gather(&link.head); /* only to tell the others, who are expecting this rank */
	profi_mpi_link_close(&link);
}
