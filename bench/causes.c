/* SPDX-License-Identifier: MIT */
/*
 * Programs that each have one cause of slowness, or none. Ranks and threads sleep for their work,
 * so that they need no processor each. Usage: causes NAME [fixed]
 */
#include <mpi.h>
#include <prof.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "measure.h"

enum {
	STEPS = 20,
	NUMBERS = 20000,
	HALO_BYTES = 1 << 18,
};

static int rank, ranks;
static bool is_fixed;

static void work(double ms)
{
	nanosleep(&(struct timespec){.tv_nsec = (long)(ms * 1e6)}, NULL);
}

static void event(const char *name, double ms)
{
	PROF_START(name);
	work(ms);
	PROF_STOP(name);
}

/* This one's share, where one of so many has more than the rest. */
static double share(bool is_slow, int count, double slow_ms, double ms)
{
	if (is_fixed)
		return (slow_ms + (count - 1) * ms) / count;
	return is_slow ? slow_ms : ms;
}

static void reduce(void)
{
	double x = 1;

	MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void exchange(void)
{
	static char out[HALO_BYTES], in[HALO_BYTES];
	MPI_Request requests[2];

	PROF_START("halo");
	MPI_Irecv(in, HALO_BYTES, MPI_CHAR, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,
		  &requests[0]);
	MPI_Isend(out, HALO_BYTES, MPI_CHAR, (rank + 1) % ranks, 0, MPI_COMM_WORLD, &requests[1]);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
	PROF_STOP("halo");
}

static void slow_rank(int step)
{
	(void)step;
	work(share(rank == 2, ranks, 40, 10));
	reduce();
}

static void slow_event(int step)
{
	(void)step;
	event("assemble", share(rank == 1, ranks, 16, 4));
	exchange();
	event("solve", 15);
	reduce();
}

static void many_small_events(int step)
{
	const char *const names[] = {"a", "b", "c", "d", "e", "f"};

	(void)step;
	for (size_t i = 0; i < sizeof names / sizeof *names; i++)
		event(names[i], share(rank == 1, ranks, 4, 2));
	reduce();
}

static void slow_stage(int step)
{
	event("solve", 10);
	reduce();
	if (step % 5 != 0)
		return;
	PROF_STAGE_PUSH("output");
	if (rank == 0 || is_fixed)
		event("write", share(true, ranks, 40, 0));
	MPI_Barrier(MPI_COMM_WORLD);
	PROF_STAGE_POP();
}

/* The second half of the ranks are on another host, where there is one. */
static void slow_host(int step)
{
	(void)step;
	event("solve", 2 * rank >= ranks && !is_fixed ? 25 : 10);
	reduce();
}

static void slow_among_polling(int step)
{
	MPI_Request request;

	(void)step;
	event("solve", share(rank == 1, ranks, 30, 10));
	MPI_Ibarrier(MPI_COMM_WORLD, &request);
	for (int is_done = 0; !is_done;)
		MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

static void moving_imbalance(int step)
{
	event("work", share(step % ranks == rank, ranks, 40, 10));
	reduce();
}

static void moving_in_halo(int step)
{
	event("forces", 12);
	event("chemistry", share(step % ranks == rank, ranks, 14, 2));
	exchange();
}

static void late_sender(int step)
{
	if (rank == 0 && !is_fixed)
		event("prepare", 10);
	if (rank == 0)
		MPI_Send(&step, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
	else
		MPI_Recv(&step, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	if (rank == 1 || is_fixed)
		event(rank ? "consume" : "prepare", 10);
	MPI_Barrier(MPI_COMM_WORLD);
}

static void small_messages(int step)
{
	static double numbers[NUMBERS];
	int each = is_fixed ? NUMBERS : 1;

	(void)step;
	event("solve", 5);
	PROF_START("swap");
	for (int i = 0; i < NUMBERS; i += each)
		MPI_Sendrecv_replace(numbers + i, each, MPI_DOUBLE, 1 - rank, 0, 1 - rank, 0,
				     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	PROF_STOP("swap");
}

static void small_reductions(int step)
{
	static double numbers[NUMBERS];
	int each = is_fixed ? NUMBERS : 1;

	(void)step;
	event("solve", 5);
	PROF_START("norms");
	for (int i = 0; i < NUMBERS; i += each)
		MPI_Allreduce(MPI_IN_PLACE, numbers + i, each, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
	PROF_STOP("norms");
}

static void drift(int step)
{
	event("step", is_fixed ? 2 : 2 * (step + 1));
}

static void drift_inside(int step)
{
	PROF_START("step");
	event("forces", 10);
	event("search", is_fixed ? 3 : 3 + step);
	reduce();
	PROF_STOP("step");
}

static void unequal_threads(int step)
{
	(void)step;
	PROF_START("sweep");
#pragma omp parallel for num_threads(4) schedule(static)
	for (int i = 0; i < 4; i++)
		work(share(i == 3, 4, 20, 4));
	PROF_STOP("sweep");
}

static void unequal_before_barrier(int step)
{
	(void)step;
	PROF_START("sweeps");
#pragma omp parallel num_threads(4)
	for (int sweep = 0; sweep < 2; sweep++) {
#pragma omp for schedule(static)
		for (int i = 0; i < 4; i++)
			work(share(i == sweep, 4, 10, 2));
	}
	PROF_STOP("sweeps");
}

static void serial_part(int step)
{
	(void)step;
	PROF_START("solve");
#pragma omp parallel num_threads(4)
	work(8);
	PROF_STOP("solve");
	PROF_START("sort");
#pragma omp parallel num_threads(4) if (is_fixed)
	work(is_fixed ? 3 : 12);
	PROF_STOP("sort");
}

static void too_short(int step)
{
	static volatile unsigned sum;

	PROF_START("loop");
	for (int i = 0; i < 10 * NUMBERS; i++) {
		if (!is_fixed)
			PROF_START("add");
		sum = sum + (unsigned)step;
		if (!is_fixed)
			PROF_STOP("add");
	}
	PROF_STOP("loop");
}

static void outside_events(int step)
{
	(void)step;
	event("kernel", 2);
	work(10);
}

static void healthy_reductions(int step)
{
	(void)step;
	event("solve", 20);
	reduce();
}

static void healthy_halo(int step)
{
	(void)step;
	event("stencil", 20);
	exchange();
}

static void healthy_threads(int step)
{
	(void)step;
	event("check", 0.5);
	PROF_START("solve");
#pragma omp parallel num_threads(4)
	event("kernel", 20);
	PROF_STOP("solve");
}

static void healthy_with_warm_up(int step)
{
	event("step", step == 0 ? 40 : step % 5 == 0 ? 20 : 10);
}

#define PROGRAM(name)       \
	{                   \
#name, name \
	}
static const struct {
	const char *name;
	void (*step)(int step);
} programs[] = {
	PROGRAM(slow_rank),
	PROGRAM(slow_event),
	PROGRAM(many_small_events),
	PROGRAM(slow_stage),
	PROGRAM(slow_host),
	PROGRAM(slow_among_polling),
	PROGRAM(moving_imbalance),
	PROGRAM(moving_in_halo),
	PROGRAM(late_sender),
	PROGRAM(small_messages),
	PROGRAM(small_reductions),
	PROGRAM(drift),
	PROGRAM(drift_inside),
	PROGRAM(unequal_threads),
	PROGRAM(unequal_before_barrier),
	PROGRAM(serial_part),
	PROGRAM(too_short),
	PROGRAM(outside_events),
	PROGRAM(healthy_reductions),
	PROGRAM(healthy_halo),
	PROGRAM(healthy_threads),
	PROGRAM(healthy_with_warm_up),
};

int main(int argc, char **argv)
{
	size_t chosen = 0;

	while (argc < 2 || strcmp(programs[chosen].name, argv[1]) != 0)
		if (++chosen == sizeof programs / sizeof *programs)
			give_up("usage: causes NAME [fixed]");
	is_fixed = argc > 2;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	prof_init(NULL, NULL);
	for (int step = 0; step < STEPS; step++)
		programs[chosen].step(step);
	return MPI_Finalize();
}
