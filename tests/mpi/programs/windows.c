/* SPDX-License-Identifier: MIT */
/* Every one-sided call, from rank 0 to rank 1 of 2. */
#include "cases.h"

enum {
	ROOM = 32
};

static int out[ROOM], in[ROOM];
static MPI_Win win;

/* Each access is complete before the next, so that they may overlap. */
#define ACCESS(name, ...) CASE(name, __VA_ARGS__; MPI_Win_flush(1, win))
#define REQUEST(name, ...) ACCESS(name, __VA_ARGS__; MPI_Wait(&request, MPI_STATUS_IGNORE))

static void accesses(void)
{
	MPI_Request request;

	ACCESS("Put", SIZED(Put)(out, 2, MPI_INT, 1, 0, 2, MPI_INT, win));
	ACCESS("Get", SIZED(Get)(in, 3, MPI_INT, 1, 0, 3, MPI_INT, win));
	CHECK(in[1] == 1);
	ACCESS("Accumulate", SIZED(Accumulate)(out, 4, MPI_INT, 1, 0, 4, MPI_INT, MPI_SUM, win));
	ACCESS("Get_accumulate", SIZED(Get_accumulate)(out, 5, MPI_INT, in, 5, MPI_INT, 1, 0, 5,
						       MPI_INT, MPI_SUM, win));
	ACCESS("Get_accumulate, no op",
	       SIZED(Get_accumulate)(NULL, 9, MPI_DATATYPE_NULL, in, 5, MPI_INT, 1, 0, 5, MPI_INT,
				     MPI_NO_OP, win));
	ACCESS("Fetch_and_op", MPI_Fetch_and_op(out, in, MPI_INT, 1, 0, MPI_SUM, win));
	ACCESS("Fetch_and_op, no op", MPI_Fetch_and_op(NULL, in, MPI_INT, 1, 1, MPI_NO_OP, win));
	CHECK(in[0] == 3);
	ACCESS("Compare_and_swap", MPI_Compare_and_swap(out, out + 1, in, MPI_INT, 1, 0, win));
	REQUEST("Rput", SIZED(Rput)(out, 6, MPI_INT, 1, 0, 6, MPI_INT, win, &request));
	REQUEST("Rget", SIZED(Rget)(in, 7, MPI_INT, 1, 0, 7, MPI_INT, win, &request));
	REQUEST("Raccumulate",
		SIZED(Raccumulate)(out, 8, MPI_INT, 1, 0, 8, MPI_INT, MPI_SUM, win, &request));
	REQUEST("Rget_accumulate", SIZED(Rget_accumulate)(out, 9, MPI_INT, in, 9, MPI_INT, 1, 0, 9,
							  MPI_INT, MPI_SUM, win, &request));
	ACCESS("null target", SIZED(Put)(out, 2, MPI_INT, MPI_PROC_NULL, 0, 2, MPI_INT, win));
}

static void synchronise(int rank)
{
	MPI_Group all;

	MPI_Win_fence(0, win);
	MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
	MPI_Win_get_group(win, &all);
	MPI_Win_post(all, 0, win);
	MPI_Win_start(all, 0, win);
	MPI_Win_complete(win);
	if (rank == 0)
		MPI_Win_wait(win);
	for (int done = rank == 0; !done;)
		MPI_Win_test(win, &done);
	MPI_Group_free(&all);
	meet();
	MPI_Win_lock_all(0, win);
	MPI_Win_flush_all(win);
	MPI_Win_flush_local(0, win);
	MPI_Win_flush_local_all(win);
	MPI_Win_sync(win);
	MPI_Win_unlock_all(win);
}

int main(int argc, char **argv)
{
	static int exposed[ROOM];
	void *base;
	int rank;

	MPI_Init(&argc, &argv);
	rank = rank_of(2);
	for (int i = 0; i < ROOM; i++)
		out[i] = i;
	SIZED(Win_create)
	(exposed, sizeof exposed, sizeof *exposed, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
	if (rank == 0) {
		MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
		accesses();
		MPI_Win_unlock(1, win);
	}
	meet();
	CASE("synchronising", synchronise(rank));
	MPI_Win_free(&win);
	CASE("allocating", {
		SIZED(Win_allocate)(ROOM, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
		MPI_Win_free(&win);
		SIZED(Win_allocate_shared)(ROOM, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
		MPI_Win_free(&win);
	});
	return MPI_Finalize();
}
