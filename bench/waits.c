/* SPDX-License-Identifier: MIT */
/*
 * prof's estimate of waiting, against the times at which two ranks entered their calls. Both must
 * be on one machine. Usage: waits [NS], by which the second rank's clock is ahead.
 */
#include <mpi.h>
#include <prof_mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"

enum {
	CALLS = 200,
	LATE_NS = 1500000,
	LARGE = 1 << 20,
};

enum lateness {
	RANK_0,
	RANK_1,
	MOVING,
	NOBODY
};

static char out[LARGE], in[LARGE];
static int rank;
static double ahead_ns;

static void allreduce(int bytes)
{
	MPI_Allreduce(out, in, bytes / (int)sizeof(double), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* A small message would let its sender run ahead, so it waits for its receiver. */
static void send_and_receive(int bytes)
{
	if (rank == 1)
		MPI_Ssend(out, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
	else
		MPI_Recv(in, bytes, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void sendrecv(int bytes)
{
	MPI_Sendrecv(out, bytes, MPI_CHAR, 1 - rank, 0, in, bytes, MPI_CHAR, 1 - rank, 0,
		     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void waitall(int bytes)
{
	MPI_Request requests[2];

	MPI_Irecv(in, bytes, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
	MPI_Isend(out, bytes, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void send_and_wait(int bytes)
{
	MPI_Request request;

	MPI_Irecv(in, bytes, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &request);
	MPI_Send(out, bytes, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static const struct pattern {
	const char *name;
	void (*call)(int bytes);
} patterns[] = {{"Allreduce", allreduce},
		{"Ssend and Recv", send_and_receive},
		{"Sendrecv", sendrecv},
		{"Irecv, Isend, Waitall", waitall},
		{"Irecv, Send, Wait", send_and_wait}};

/* Gives the true waiting of both ranks, on rank 0. */
static double run(const struct pattern *pattern, int bytes, enum lateness late)
{
	double entries_ns[2][CALLS], sum_ns = 0;

	PMPI_Barrier(MPI_COMM_WORLD);
	PROF_START("case");
	for (int i = 0; i < CALLS; i++) {
		double until_ns = now_ns() + LATE_NS;

		while (rank == (late == MOVING ? i % 2 : (int)late) && now_ns() < until_ns)
			continue;
		entries_ns[rank][i] = now_ns() - rank * ahead_ns;
		pattern->call(bytes);
	}
	PROF_STOP("case");
	PMPI_Bcast(entries_ns[1], CALLS, MPI_DOUBLE, 1, MPI_COMM_WORLD);
	for (int i = 0; rank == 0 && i < CALLS; i++)
		sum_ns += __builtin_fabs(entries_ns[1][i] - entries_ns[0][i]);
	return sum_ns;
}

static void measure(const struct pattern *pattern, int bytes, enum lateness late)
{
	struct prof_perf_info info;
	double true_ns;

	prof_reset();
	true_ns = run(pattern, bytes, late);
	if (prof_mpi_get_perf_info(MPI_COMM_WORLD, PROF_STAGE_ALL, prof_event("case"), &info))
		give_up("the query failed");
	if (rank == 0 && late == NOBODY)
		printf(" %6.1f%% (%4.1f%%)\n", 100 * info.mpi_wait_s / info.mpi_time_s,
		       100 * true_ns / 1e9 / info.mpi_time_s);
	else if (rank == 0)
		printf(" %6.2f", info.mpi_wait_s * 1e9 / true_ns);
}

int main(int argc, char **argv)
{
	ahead_ns = argc > 1 ? strtod(argv[1], NULL) : 0;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	prof_set("output", "none");
	if (rank == 0)
		printf("Waiting, stated over true, by the late rank; and in a balanced run its "
		       "share (the truth)\n"
		       "%-24s %20s %20s %15s\n%-24s %6s %6s %6s %6s %6s %6s\n",
		       "", "8 bytes", "1 MB", "1 MB, balanced", "", "0", "1", "moving", "0", "1",
		       "moving");
	for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
		if (rank == 0)
			printf("  %-22s", patterns[i].name);
		for (int large = 0; large < 2; large++)
			for (enum lateness late = RANK_0; late < NOBODY; late++)
				measure(&patterns[i], large ? LARGE : 8, late);
		measure(&patterns[i], LARGE, NOBODY);
	}
	return MPI_Finalize();
}
