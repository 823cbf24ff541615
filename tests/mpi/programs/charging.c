/* SPDX-License-Identifier: MIT */
/* Traffic from rank 0 to rank 1 of 2, among events that nest, overlap, pause and are off. */
#include "cases.h"

static int rank;
static char data[4096];

static void pass(int bytes)
{
	if (rank == 0)
		MPI_Send(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
	else
		MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void prepare(int bytes, MPI_Request *request)
{
	if (rank == 0)
		MPI_Send_init(data, bytes, MPI_BYTE, 1, 1, MPI_COMM_WORLD, request);
	else
		MPI_Recv_init(data, bytes, MPI_BYTE, 0, 1, MPI_COMM_WORLD, request);
}

static void run_once(MPI_Request *request)
{
	MPI_Start(request);
	MPI_Wait(request, MPI_STATUS_IGNORE);
	MPI_Request_free(request);
}

static void reset(void)
{
	MPI_Request request;

	CASE("warm-up", pass(4000));
	prepare(1, &request);
	CASE("across a reset", {
		pass(4000);
		MPI_Barrier(MPI_COMM_WORLD);
		prof_reset();
		run_once(&request);
	});
}

static void nest(void)
{
	CASE("outer", {
		pass(2);
		CASE("inner", pass(4); CASE("outer", pass(8)));
	});
	PROF_START("first");
	pass(16);
	PROF_START("second");
	pass(32);
	PROF_STOP("first");
	pass(64);
	PROF_STOP("second");
}

static void stage(void)
{
	CASE("around a stage", {
		PROF_STAGE_PUSH("solve");
		pass(3);
		CASE("in a stage", pass(5));
		PROF_STAGE_POP();
	});
}

static void control(void)
{
	MPI_Request request;

	CASE("Pcontrol", {
		MPI_Pcontrol(0);
		MPI_Pcontrol(0);
		pass(4000);
		MPI_Pcontrol(2);
		MPI_Barrier(MPI_COMM_WORLD);
		prepare(7, &request);
		MPI_Pcontrol(1);
		pass(6);
		MPI_Pcontrol(1);
		MPI_Pcontrol(2);
	});
	CASE("prepared in a pause", run_once(&request));
}

static void switch_off(void)
{
	prof_switch_events("hidden", 0);
	CASE("around a hidden event", CASE("hidden", pass(9)));
	prof_switch_class("MPI", 0);
	CASE("calls off", {
		pass(10);
		MPI_Allreduce(MPI_IN_PLACE, data, 3, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
	});
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	rank = rank_of(2);
	reset();
	nest();
	stage();
	control();
	switch_off();
	return MPI_Finalize();
}
