/* SPDX-License-Identifier: MIT */
/*
 * Three barriers and one message per rank. With CALLS_MPI it completes the guest's receive itself,
 * and with UNSEEN it adds a barrier that no tool is meant to see.
 */
#include "../../link/programs/check.h"
#include "guest.h"

#include <prof.h>

int main(void)
{
	MPI_Request request;
	int received = 0;

	guest_begin(&received, &request);
	PROF_START("host");
	guest_send();
#ifdef CALLS_MPI
	MPI_Wait(&request, MPI_STATUS_IGNORE);
#else
	guest_wait(&request);
#endif
#ifdef UNSEEN
	PMPI_Barrier(MPI_COMM_WORLD);
#endif
	PROF_STOP("host");
	CHECK(received == 42);
	guest_end();
	return 0;
}
