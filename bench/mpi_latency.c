/* SPDX-License-Identifier: MIT */
/*
 * What prof adds to an 8-byte ping-pong between two ranks, beside the overhead that it states.
 * PMPI_ calls are the baseline.
 */
#include <mpi.h>
#include <prof.h>
#include <stdio.h>

#include "measure.h"
#include "stated.h"

enum {
	ROUNDS = 401,
	TRIPS = 2000,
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
		double before = stated_overhead_ns();

		bare[i] = one_way_ns((struct calls){PMPI_Send, PMPI_Recv}, rank);
		added[i] = one_way_ns((struct calls){MPI_Send, MPI_Recv}, rank) - bare[i];
		stated[i] = (stated_overhead_ns() - before) / (2 * TRIPS);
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
	return MPI_Finalize();
}
