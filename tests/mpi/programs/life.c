/* SPDX-License-Identifier: MIT */
/* life ACT: the orders in which a program may begin and end prof and MPI. */
#include "acts.h"

#include <prof.h>
#include <sys/wait.h>
#include <unistd.h>

static void work(void)
{
	PROF_START("work");
	PROF_FLOPS(rank + 1);
	pass_around(MPI_COMM_WORLD);
	PROF_STOP("work");
}

static void never(void)
{
	begin_mpi();
	work();
	MPI_Finalize();
}

/* Only odd ranks call it, which would hang if it were collective. */
static void before(void)
{
	begin_mpi();
	prof_init(NULL, NULL);
	work();
	if (rank % 2)
		CHECK(prof_finalize() == 0);
	MPI_Finalize();
}

static void after(void)
{
	prof_init(NULL, NULL);
	never();
	CHECK(prof_finalize() == 0);
}

static void first(void)
{
	prof_init(NULL, NULL);
	CHECK(prof_finalize() == 0);
	never();
}

static void around(void)
{
	PROF_SCOPE("main");
	never();
}

static void late(void)
{
	never();
	for (int i = 0; rank == 1 && i < 3; i++) {
		PROF_START("late");
		PROF_STOP("late");
	}
}

static void set_after_init(void)
{
	begin_mpi();
	CHECK(prof_set("output", rank == 0 ? "set.json" : "other.json") == 0);
	work();
	MPI_Finalize();
}

static void unfinalized(void)
{
	begin_mpi();
	work();
	if (rank == 1)
		PROF_STOP("stray");
}

static void forking(void)
{
	pid_t child;
	int status;

	begin_mpi();
	work();
	child = fork();
	if (child == 0)
		exit(0);
	CHECK(waitpid(child, &status, 0) == child && status == 0);
	MPI_Finalize();
}

#ifdef MPI_SESSION_NULL
/* With a number, MPI_COMM_WORLD exists as well. */
static void in_a_session(void)
{
	MPI_Session session;
	MPI_Group group;
	MPI_Comm comm;

	if (number)
		begin_mpi();
	MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
	MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
	MPI_Comm_create_from_group(group, "life", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
	MPI_Group_free(&group);
	PROF_START("work");
	PROF_FLOPS(1);
	pass_around(comm);
	PROF_STOP("work");
	MPI_Comm_free(&comm);
	MPI_Session_finalize(&session);
	if (number)
		MPI_Finalize();
}
#endif

int main(int argc, char **argv)
{
	static const struct act acts[] = {
		{"never", never},
		{"first", first},
		{"before", before},
		{"after", after},
		{"around", around},
		{"late", late},
		{"set", set_after_init},
		{"forking", forking},
		{"unfinalized", unfinalized},
#ifdef MPI_SESSION_NULL
		{"session", in_a_session},
#endif
		{NULL, NULL},
	};

	choose_act(acts, argc, argv)->body();
	return 0;
}
