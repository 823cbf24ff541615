/* SPDX-License-Identifier: MIT */
/* Callbacks that do not return, on one rank. As C they leave by longjmp, and as C++ they throw. */
#include <setjmp.h>

#include "cases.h"

#ifdef __cplusplus
#define ESCAPE() throw 1
#define TRY(call)         \
	try {             \
		call;     \
		CHECK(0); \
	} catch (int) {   \
	}
#else
static jmp_buf way_out;
#define ESCAPE() longjmp(way_out, 1)
#define TRY(call)               \
	if (!setjmp(way_out)) { \
		call;           \
		CHECK(0);       \
	}
#endif

static int data, returns;

static void exchange(void)
{
	MPI_Sendrecv_replace(&data, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void leave_comm(MPI_Comm *comm, int *code, ...)
{
	CHECK(*comm == MPI_COMM_WORLD && *code != MPI_SUCCESS);
	ESCAPE();
}

static void leave_win(MPI_Win *win, int *code, ...)
{
	(void)win, (void)code;
	ESCAPE();
}

static void leave_file(MPI_File *file, int *code, ...)
{
	(void)file, (void)code;
	ESCAPE();
}

static void come_back(MPI_Comm *comm, int *code, ...)
{
	(void)comm, (void)code;
	returns++;
}

static void fail_on_the_world(MPI_Errhandler handler)
{
	MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
	MPI_Send(&data, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
	MPI_Errhandler handler;
	MPI_File file;
	MPI_Win win;
	void *base;

	MPI_Init(&argc, &argv);
	MPI_Comm_create_errhandler(come_back, &handler);
	CASE("returned", fail_on_the_world(handler); exchange());
	CHECK(returns == 1);

	/* More often than prof has room for distinct handlers. */
	for (int i = 0; i < 100; i++)
		MPI_Comm_create_errhandler(leave_comm, &handler);
	CASE("comm", TRY(fail_on_the_world(handler)) CASE("after", exchange()));

#ifdef __cplusplus
	/* As those of Open MPI's C++ bindings are. */
	PMPI_Comm_create_errhandler(leave_comm, &handler);
	CASE("unseen", TRY(fail_on_the_world(handler)) CASE("after", exchange()));
#endif

	PMPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
	MPI_Win_create_errhandler(leave_win, &handler);
	MPI_Win_set_errhandler(win, handler);
	CASE("win", TRY(MPI_Win_lock(-1, 0, 0, win)) CASE("after", exchange()));
	PMPI_Win_free(&win);

	MPI_File_create_errhandler(leave_file, &handler);
	MPI_File_set_errhandler(MPI_FILE_NULL, handler);
	CASE("file", TRY(MPI_File_open(MPI_COMM_WORLD, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL,
				       &file)) CASE("after", exchange()));
	return MPI_Finalize();
}
