/* SPDX-License-Identifier: MIT */
/*
 * What prof adds to an 8-byte ping-pong between two ranks, and to MPI_Waitany on a long list,
 * beside the overhead that it states. PMPI_ calls are the baseline.
 */
#include <mpi.h>
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"

enum {
	ROUNDS = 401,
	TRIPS = 2000,
	LIST_ROUNDS = 11,
	REQUESTS = 10000,
};

struct calls {
	__typeof__(MPI_Send) *send;
	__typeof__(MPI_Recv) *receive;
};

static double one_way_ns(struct calls calls, int rank)
{
	double message = 0, start;

	PMPI_Barrier(MPI_COMM_WORLD);
	start = now_ns();
	for (int i = 0; i < TRIPS; i++) {
		if (rank == 0)
			calls.send(&message, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
		calls.receive(&message, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD,
			      MPI_STATUS_IGNORE);
		if (rank == 1)
			calls.send(&message, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
	}
	return (now_ns() - start) / (2 * TRIPS);
}

static double floor_ns(void)
{
	double start = now_ns();

	read_counter_twice(TRIPS);
	return (now_ns() - start) / TRIPS;
}

/* So far, on this rank. Only a report has it. */
static double stated_overhead_ns(int rank)
{
	char path[64], text[4096] = "", *figure;
	FILE *file;

	(void)snprintf(path, sizeof path, "mpi_latency.%d.json", rank);
	file = prof_report("mpi_latency.%r.json") == 0 ? fopen(path, "r") : NULL;
	if (!file || !fread(text, 1, sizeof text - 1, file) ||
	    !(figure = strstr(text, "\"overhead_s\":")))
		give_up("prof stated no overhead");
	(void)fclose(file);
	(void)remove(path);
	return 1e9 * strtod(strchr(figure, ':') + 1, NULL);
}

static double wait_ns(__typeof__(MPI_Irecv) *post, __typeof__(MPI_Waitany) *wait)
{
	static MPI_Request requests[REQUESTS];
	double start;
	int index;

	for (int i = 0; i < REQUESTS; i++) {
		post(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]);
		PMPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
	}
	start = now_ns();
	for (int i = 0; i < REQUESTS; i++)
		wait(REQUESTS, requests, &index, MPI_STATUS_IGNORE);
	return (now_ns() - start) / REQUESTS;
}

static void measure_waitany(void)
{
	double bare[LIST_ROUNDS], added[LIST_ROUNDS], stated[LIST_ROUNDS];

	for (int i = 0; i < LIST_ROUNDS; i++) {
		double before = stated_overhead_ns(0);

		bare[i] = wait_ns(PMPI_Irecv, PMPI_Waitany);
		added[i] = wait_ns(MPI_Irecv, MPI_Waitany) - bare[i];
		stated[i] = (stated_overhead_ns(0) - before) / REQUESTS;
	}
	printf("MPI_Waitany on %d requests takes %.0f ns; prof adds %.0f ns, and states %.0f\n",
	       REQUESTS, spread_of(bare, LIST_ROUNDS).median, spread_of(added, LIST_ROUNDS).median,
	       spread_of(stated, LIST_ROUNDS).median);
}

int main(int argc, char **argv)
{
	double bare[ROUNDS], added[ROUNDS], floors[ROUNDS], shares[ROUNDS], stated[ROUNDS];
	struct prof_perf_info info;
	struct spread cost;
	int rank, ranks;

	prof_set("output", "none");
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	if (ranks != 2)
		give_up("this takes two ranks");
	/* Inside an event, as in a real program, so that each call also hands its counts down. */
	PROF_START("ping-pong");
	for (int i = 0; i < ROUNDS; i++) {
		double before = stated_overhead_ns(rank);

		bare[i] = one_way_ns((struct calls){PMPI_Send, PMPI_Recv}, rank);
		added[i] = one_way_ns((struct calls){MPI_Send, MPI_Recv}, rank) - bare[i];
		stated[i] = (stated_overhead_ns(rank) - before) / (2 * TRIPS);
		floors[i] = added[i] / floor_ns();
		shares[i] = 100 * added[i] / bare[i];
	}
	PROF_STOP("ping-pong");
	if (prof_get_perf_info(PROF_STAGE_ALL, prof_event("ping-pong"), &info) ||
	    info.messages_sent != ROUNDS * TRIPS || info.bytes_received != 8 * info.messages_sent)
		give_up("prof did not count every message");
	cost = spread_of(floors, ROUNDS);
	if (rank == 0)
		printf("An 8-byte ping-pong takes %.0f ns one way; prof adds %.0f ns, or %.0f%%: "
		       "%.2f times the floor (quartiles %.2f-%.2f), and states %.0f ns\n",
		       spread_of(bare, ROUNDS).median, spread_of(added, ROUNDS).median,
		       spread_of(shares, ROUNDS).median, cost.median, cost.low, cost.high,
		       spread_of(stated, ROUNDS).median);
	if (rank == 0)
		measure_waitany();
	return MPI_Finalize();
}
