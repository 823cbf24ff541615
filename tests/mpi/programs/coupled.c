/* SPDX-License-Identifier: MIT */
/* coupled ACT [NUMBER]: one program of a job, to be built with prof and without. */
#include "acts.h"

#include <dlfcn.h>
#include <prof.h>
#include <unistd.h>

static void work(void)
{
	PROF_START("work");
	PROF_FLOPS(1 << rank);
	PROF_STOP("work");
}

/* This stands between prof and MPI's name service, which the variables slow down or take away. */
__attribute__((visibility("hidden"))) int
name_service(const char *name, MPI_Info info, const char *port) __asm__("PMPI_Publish_name");
int name_service(const char *name, MPI_Info info, const char *port)
{
	__typeof__(name_service) *real =
		(__typeof__(name_service) *)dlsym(RTLD_NEXT, "PMPI_Publish_name");
	const char *slow = getenv("SLOW_TO_POST");

	if (getenv("NO_NAME_SERVICE"))
		return MPI_ERR_SERVICE;
	if (slow && strstr(name, slow))
		while (access("closed", F_OK) != 0)
			usleep(1000);
	CHECK(real(name, info, port) == MPI_SUCCESS || strstr(name, "absent"));
	if (strstr(name, "absent")) {
		/* In no report, since that holds only what came before the roll call. */
		if (getenv("WORK_AT_CLOSING"))
			work();
		fclose(fopen("closed", "w"));
	}
	return MPI_SUCCESS;
}

static void plain(void)
{
	work();
}

static void misused(void)
{
	work();
	PROF_STOP(rank == number ? "first" : "second");
}

/* It looks for any message at all, until well after the others have closed the roll. */
static void listening(void)
{
	int has_arrived = 0;

	work();
	for (int naps = 0; naps < 150; naps += access("closed", F_OK) == 0) {
		MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_arrived,
			   MPI_STATUS_IGNORE);
		CHECK(!has_arrived);
		usleep(1000);
	}
}

static void leaving_a_receive(void)
{
	static MPI_Request request;
	static int never;

	work();
	MPI_Irecv(&never, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
}

/* In MPICH, a communicator whose handler was never set follows the world's. */
static void erring(void)
{
	work();
	MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
	CHECK(MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_SELF) != MPI_SUCCESS);
}

/* Rank NUMBER does. */
static void opting_out(void)
{
	if (rank == number)
		CHECK(prof_set("mpi-merge", "0") == 0);
	work();
}

int main(int argc, char **argv)
{
	static const struct act acts[] = {
		{"plain", plain},
		{"misused", misused},
		{"listening", listening},
		{"leaving", leaving_a_receive},
		{"opting_out", opting_out},
		{"erring", erring},
		{NULL, NULL},
	};
	const struct act *act = choose_act(acts, argc, argv);

	begin_mpi();
	act->body();
	return MPI_Finalize();
}
