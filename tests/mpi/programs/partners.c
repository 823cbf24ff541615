/* SPDX-License-Identifier: MIT */
/* Rank 0 of 2 blocks in one call after another, and a thread of its own prints whom it waits for.
 */
#include <pthread.h>
#include <unistd.h>

#include "cases.h"
#include "core/log/log.h"

static const struct profi_partner *partner;
static int rank, step, data;

static const char *signal_file(void)
{
	static char name[32];

	snprintf(name, sizeof name, "seen.%d", step);
	return name;
}

static void *watch(void *call)
{
	while (PROFI_LOAD(partner->event) != prof_event(call))
		usleep(200);
	printf("%s: %s\n", (const char *)call, profi_partner_text(partner).text);
	fclose(fopen(signal_file(), "w"));
	return NULL;
}

/* Rank 1 does its part only once rank 0 has been seen in the call. */
#define BLOCKED(call, waiting, releasing)                                        \
	do {                                                                     \
		pthread_t watcher;                                               \
		step++;                                                          \
		if (rank == 0) {                                                 \
			CHECK(pthread_create(&watcher, NULL, watch, call) == 0); \
			waiting;                                                 \
			CHECK(partner->event == 0);                              \
			pthread_join(watcher, NULL);                             \
		} else {                                                         \
			while (access(signal_file(), F_OK) != 0)                 \
				usleep(200);                                     \
			releasing;                                               \
		}                                                                \
	} while (0)
#define BLOCKED_TOGETHER(call, both) BLOCKED(call, both, both)

static void send(int tag, MPI_Comm comm)
{
	MPI_Send(&data, 1, MPI_INT, !rank, tag, comm);
}

static void receive(int tag, MPI_Comm comm)
{
	MPI_Recv(&data, 1, MPI_INT, !rank, tag, comm, MPI_STATUS_IGNORE);
}

static void wait_for_a_send(MPI_Comm comm)
{
	MPI_Request request;

	MPI_Issend(&data, 1, MPI_INT, 1, 5, comm, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void wait_for_several(MPI_Comm comm)
{
	static MPI_Request requests[3] = {MPI_REQUEST_NULL};

	MPI_Recv_init(&data, 1, MPI_INT, 1, 99, comm, &requests[1]);
	MPI_Irecv(&data, 1, MPI_INT, 1, 6, comm, &requests[2]);
	MPI_Waitall(3, requests, no_statuses);
	MPI_Request_free(&requests[1]);
}

int main(int argc, char **argv)
{
	MPI_Comm world = MPI_COMM_WORLD, copy;
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
	rank = rank_of(2);
	PROF_START("all");
	partner = &profi_log_of(prof_impl_self)->partner;
	BLOCKED("MPI_Recv", receive(7, world), send(7, world));
	BLOCKED("MPI_Ssend", MPI_Ssend(&data, 1, MPI_INT, 1, 8, world), receive(8, world));
	BLOCKED("MPI_Probe", MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, MPI_STATUS_IGNORE),
		send(2, world));
	BLOCKED("MPI_Sendrecv_replace",
		MPI_Sendrecv_replace(&data, 1, MPI_INT, 1, 3, 1, 4, world, MPI_STATUS_IGNORE),
		receive(3, world);
		send(4, world));
	if (rank == 0)
		receive(2, world);
	BLOCKED_TOGETHER("MPI_Comm_split", MPI_Comm_split(world, 0, 0, &copy));
	BLOCKED_TOGETHER("MPI_Bcast", MPI_Bcast(&data, 1, MPI_INT, 1, copy));
	MPI_Comm_set_name(copy, "ocean\033");
	BLOCKED("MPI_Wait", wait_for_a_send(copy), receive(5, copy));
	MPI_Comm_set_name(copy, "a name that is longer than the room for it");
	BLOCKED("MPI_Waitall", wait_for_several(copy), send(6, copy));
	MPI_Comm_free(&copy);
	PMPI_Comm_dup(world, &copy);
	BLOCKED_TOGETHER("MPI_Barrier", MPI_Barrier(copy));
	PROF_STOP("all");
	return MPI_Finalize();
}
