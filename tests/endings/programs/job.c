/* SPDX-License-Identifier: MIT */
/* job storm | job hang | job leave RANK | job abort RANK, or -1 for all. "ready" appears in time.
 */
#include <mpi.h>
#include <string.h>

#include "storm.h"

enum {
	ABORT_STATUS = 3,
	AWAITED_TAG = 7,
};

static void be_ready(int rank)
{
	MPI_Barrier(MPI_COMM_WORLD);
	if (rank == 0)
		close(open("ready", O_WRONLY | O_CREAT, 0600));
}

static void storm(int rank)
{
	pthread_t threads[STORM_THREADS];
	struct storm_progress *progress;
	char path[32];

	(void)snprintf(path, sizeof path, "progress.%d", rank);
	progress = storm_progress(path);
	storm_step(progress);
	be_ready(rank);
	storm_begin(progress, threads);
	storm_thread(progress);
}

int main(int argc, char **argv)
{
	int rank, ranks, provided, nothing;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	if (strcmp(argv[1], "storm") == 0)
		storm(rank);
	PROF_START("solve");
	be_ready(rank);
	if (strcmp(argv[1], "abort") == 0) {
		long aborter = strtol(argv[2], NULL, 10);

		if (aborter < 0 || aborter == rank)
			MPI_Abort(MPI_COMM_WORLD, ABORT_STATUS);
	}
	if (strcmp(argv[1], "leave") == 0 && strtol(argv[2], NULL, 10) == rank)
		return MPI_Finalize();
	MPI_Recv(&nothing, 1, MPI_INT, (rank + 1) % ranks, AWAITED_TAG, MPI_COMM_WORLD,
		 MPI_STATUS_IGNORE);
	return 0;
}
