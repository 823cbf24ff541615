/* SPDX-License-Identifier: MIT */
/* merging ACT [NUMBER]: ranks that record different things between MPI_Init and MPI_Finalize. */
#include "acts.h"

#include <prof_mpi.h>
#include <unistd.h>

static void work(const char *name, double flops)
{
	PROF_START(name);
	PROF_FLOPS(flops);
	PROF_STOP(name);
}

/* Stage s has each event e, with 1000 s + e flops. Every rank begins somewhere else. */
static void shuffled(void)
{
	char name[32];

	for (int i = 0; i < 3; i++) {
		int stage = (i + rank) % 3;

		snprintf(name, sizeof name, "s%d", stage);
		PROF_STAGE_PUSH(name);
		for (long j = 0; j < number; j++) {
			long event = ((rank % 2 ? number - j : j) + rank) % number;

			snprintf(name, sizeof name, "e%ld", event);
			work(name, (double)(1000L * stage + event));
		}
		PROF_STAGE_POP();
	}
}

static void lopsided(void)
{
	if (rank != 3)
		work("common", 1);
	if (rank == 11)
		work("X", 7);
}

static void ring(void)
{
	PROF_START("ring");
	PROF_FLOPS(rank + 1);
	pass_around(MPI_COMM_WORLD);
	PROF_STOP("ring");
}

/* Prints the share of this rank's run that a query gives to the event. */
static void spanning(void)
{
	struct prof_perf_info event, run;

	MPI_Barrier(MPI_COMM_WORLD);
	prof_reset();
	PROF_START("all");
	usleep(300000);
	MPI_Barrier(MPI_COMM_WORLD);
	PROF_STOP("all");
	CHECK(prof_get_perf_info(PROF_STAGE_ALL, prof_event("all"), &event) == 0);
	CHECK(prof_get_stage_info(PROF_STAGE_ALL, &run) == 0);
	printf("%f\n", event.time_s / run.time_s);
}

/* Rank 0 sits out, and rank 2's call encloses the others'. Each prints its own time. */
static void uneven(void)
{
	struct prof_perf_info info;

	if (rank == 2)
		PROF_START("work");
	MPI_Barrier(MPI_COMM_WORLD);
	for (int i = 0; rank % 2 && i < rank; i++) {
		PROF_START("work");
		usleep(10000);
		PROF_STOP("work");
	}
	MPI_Barrier(MPI_COMM_WORLD);
	if (rank == 2) {
		usleep(1000);
		PROF_STOP("work");
	}
	CHECK(prof_get_perf_info(PROF_STAGE_ALL, prof_event("work"), &info) == 0);
	if (rank != 0)
		printf("%.9f\n", info.time_s);
}

/* The last rank comes late to each reduction. */
static void late(void)
{
	for (int i = 0; i < 10; i++) {
		int sum = 1;

		PROF_START("compute");
		usleep(rank == ranks - 1 ? 5000 : 500);
		PROF_STOP("compute");
		PROF_START("exchange");
		MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
		pass_around(MPI_COMM_WORLD);
		PROF_STOP("exchange");
	}
}

static void step(int returns_early)
{
	PROF_START("step");
	if (returns_early)
		return;
	PROF_STOP("step");
}

/* The ranks from NUMBER on skip one STOP. */
static void skipping(void)
{
	for (int i = 0; i < 10; i++)
		step(i == 4 && rank >= number);
}

/* A receive that would match any message of a merge on the same communicator. */
static MPI_Request pending;
static int arrived;

static int finish_receive(MPI_Comm comm, int key, void *value, void *unused)
{
	(void)comm, (void)key, (void)value, (void)unused;
	MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, MPI_COMM_WORLD);
	/* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): posted by attributes() */
	MPI_Wait(&pending, MPI_STATUS_IGNORE);
	CHECK(arrived == (rank + ranks - 1) % ranks);
	work("cleanup", 1);
	puts("cleaned up");
	return MPI_SUCCESS;
}

static int count_copy(MPI_Comm comm, int key, void *copies, void *value, void *copy, int *flag)
{
	(void)comm, (void)key, (void)value, (void)copy;
	++*(int *)copies;
	puts("copied");
	*flag = 0;
	return MPI_SUCCESS;
}

static void on_error(MPI_Comm *comm, int *code, ...)
{
	(void)comm, (void)code;
	puts("error handled");
}

static void attributes(void)
{
	static int copies;
	MPI_Errhandler handler;
	MPI_Comm copy;
	int key;

	MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &key, &copies);
	MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
	MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish_receive, &key, NULL);
	MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
	MPI_Comm_create_errhandler(on_error, &handler);
	MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
	MPI_Errhandler_free(&handler);
	MPI_Comm_dup(MPI_COMM_WORLD, &copy);
	pass_around(copy);
	MPI_Comm_free(&copy);
	MPI_Irecv(&arrived, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
	CHECK(prof_mpi_report(MPI_COMM_WORLD, "none") == 0);
	MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
	CHECK(copies == 1);
}

int main(int argc, char **argv)
{
	static const struct act acts[] = {
		{"shuffled", shuffled},     {"lopsided", lopsided}, {"ring", ring},
		{"spanning", spanning},     {"uneven", uneven},     {"skipping", skipping},
		{"attributes", attributes}, {"late", late},         {NULL, NULL},
	};
	static char buffer[BUFSIZ];
	const struct act *act = choose_act(acts, argc, argv);

	begin_mpi();
	/* MPICH leaves it unbuffered, and the ranks' lines would mix. */
	setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
	act->body();
	return MPI_Finalize();
}
