/* SPDX-License-Identifier: MIT */
/* prof_mpi.h on 4 ranks: groups ACT. It is C and C++ alike. */
#include "acts.h"

#include <errno.h>
#include <prof_mpi.h>

static struct prof_perf_info info;

static int ask(MPI_Comm comm, prof_event_t event)
{
	memset(&info, 0xff, sizeof info);
	return prof_mpi_get_perf_info(comm, PROF_STAGE_ALL, event, &info);
}

static void expect_error(MPI_Comm comm, int error)
{
	CHECK(prof_mpi_report(comm, "refused.json") == error);
	CHECK(ask(comm, 1) == error);
	CHECK(info.calls == 0 && info.ranks == 0);
}

/* Rank r makes r + 1 calls of 10 flops, and the handles differ between ranks. */
static prof_event_t work(void)
{
	if (rank % 2)
		prof_event("first");
	for (int i = 0; i <= rank; i++) {
		PROF_START("work");
		PROF_FLOPS(10);
		PROF_STOP("work");
	}
	return prof_event("work");
}

/* Even or odd ranks, the higher one first. */
static MPI_Comm split(void)
{
	MPI_Comm half;

	MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
	return half;
}

static void on_world(prof_event_t event)
{
	double highest;

	CHECK(ask(MPI_COMM_WORLD, event) == 0);
	CHECK(info.ranks == 4 && info.calls == 10 && info.flops == 100);
	CHECK(info.min_rank_s <= info.mean_rank_s && info.mean_rank_s <= info.max_rank_s);
	PMPI_Allreduce(&info.time_s, &highest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
	CHECK(info.time_s == highest);
	CHECK(prof_mpi_report(MPI_COMM_WORLD, "world.json") == 0);

	if (rank == 3) {
		PROF_START("alone");
		PROF_STOP("alone");
	}
	CHECK(ask(MPI_COMM_WORLD, prof_event("alone")) == 0);
	CHECK(info.ranks == 1 && info.calls == 1 && info.slowest_rank == 3);
	CHECK(ask(MPI_COMM_WORLD, prof_event("nowhere")) == 0);
	CHECK(info.ranks == 0 && info.calls == 0);
}

static void reports(void)
{
	prof_event_t event = work();
	MPI_Comm half = split();

	on_world(event);
	CHECK(ask(half, event) == 0);
	CHECK(info.ranks == 2 && info.calls == (rank % 2 ? 6U : 4U));
	CHECK(info.slowest_rank % 2 == (unsigned)rank % 2);
	CHECK(prof_mpi_report(half, rank % 2 ? "odd.json" : "even.json") == 0);
	CHECK(prof_mpi_report(half, NULL) == 0);
	CHECK(ask(MPI_COMM_SELF, event) == 0);
	CHECK(info.ranks == 1 && info.calls == (unsigned)rank + 1);
	MPI_Comm_free(&half);
	work();
}

static void errors(void)
{
	prof_event_t event = work();
	MPI_Comm half = split(), inter;

	MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank % 2 ? 2 : 3, 0, &inter);
	expect_error(inter, -EINVAL);
	expect_error(MPI_COMM_NULL, -EINVAL);
	MPI_Comm_free(&inter);
	MPI_Comm_free(&half);

	CHECK(ask(MPI_COMM_WORLD, rank == 0 ? 12345 : event) == (rank == 0 ? -EINVAL : 0));
	CHECK(info.calls == (rank == 0 ? 0U : 9U));
	CHECK(prof_mpi_get_perf_info(MPI_COMM_WORLD, PROF_STAGE_ALL, event,
				     rank == 1 ? NULL : &info) == (rank == 1 ? -EINVAL : 0));
	CHECK(prof_mpi_report(MPI_COMM_WORLD, "missing/run.json") == -ENOENT);
	CHECK(prof_mpi_report(MPI_COMM_WORLD, "run.xyz") == -EINVAL);
}

static void refused(void)
{
	work();
	expect_error(MPI_COMM_WORLD, -ENOTSUP);
}

static void rank_2_is_off(void)
{
	int error = rank == 2 ? -ENOTSUP : 0;

	CHECK(ask(MPI_COMM_WORLD, work()) == error);
	CHECK(info.calls == (error ? 0U : 7U) && info.ranks == (error ? 0U : 3U));
	CHECK(prof_mpi_report(MPI_COMM_WORLD, "world.json") == error);
}

static void compiled_away(void)
{
	CHECK(ask(MPI_COMM_WORLD, work()) == -ENOTSUP && info.calls == 0);
	CHECK(prof_mpi_report(MPI_COMM_WORLD, "world.json") == prof_report("world.json"));
}

static void outside_mpi(void)
{
#ifndef PROF_DISABLE
	expect_error(MPI_COMM_WORLD, -ENOTCONN);
#endif
}

int main(int argc, char **argv)
{
	static const struct act acts[] = {
		{"reports", reports},       {"errors", errors},      {"refused", refused},
		{"one_off", rank_2_is_off}, {"away", compiled_away}, {NULL, NULL},
	};

	outside_mpi();
	begin_mpi();
	choose_act(acts, argc, argv)->body();
	MPI_Finalize();
	outside_mpi();
	return 0;
}
