/* SPDX-License-Identifier: MIT */
/*
 * Another thread is given a request's handle between its completion and the return to prof. With
 * LIBRARY this is the layer under prof that makes room for that.
 */
#include <pthread.h>

#include "cases.h"

extern void (*after_wait)(void);

#ifdef LIBRARY
void (*after_wait)(void);

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
	int result = PMPI_Wait(request, status);

	if (after_wait)
		after_wait();
	return result;
}
#else
static MPI_Request first_handle, request;
static int in[3], out[3];

static void post(void)
{
	MPI_Irecv(in, 3, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
}

static void *take_the_handle(void *unused)
{
	post();
	CHECK(request == first_handle);
	return unused;
}

static void let_another_thread_in(void)
{
	pthread_t thread;

	after_wait = NULL;
	CHECK(pthread_create(&thread, NULL, take_the_handle, NULL) == 0);
	pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
	post();
	first_handle = request;
	PMPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
	after_wait = let_another_thread_in;
	CASE("first", MPI_Wait(&request, MPI_STATUS_IGNORE));
	PMPI_Send(out, 3, MPI_INT, 0, 0, MPI_COMM_WORLD);
	CASE("second", MPI_Wait(&request, MPI_STATUS_IGNORE));
	return MPI_Finalize();
}
#endif
