/* SPDX-License-Identifier: MIT */
/* PETSc's flops among the program's own events. The argument is the case. */
#include <petscsys.h>
#include <prof.h>
#include <pthread.h>

#define CHECK(call) PetscCallAbort(PETSC_COMM_SELF, call)

static PetscLogEvent assemble;
static pthread_barrier_t barrier;

static void work(double flops)
{
	PROF_SCOPE("own");

	if (flops > 0)
		CHECK(PetscLogFlops(flops));
}

static void edges(void)
{
	for (int i = 0; i < 5; i++) {
		CHECK(PetscLogFlops(1));
		work(100);
	}
	CHECK(PetscLogFlops(1));
	PROF_STAGE_PUSH("s");
	CHECK(PetscLogFlops(7));
	PROF_STAGE_POP();
}

static void reset_and_pause(void)
{
	CHECK(PetscLogFlops(1e9));
	prof_reset();
	PROF_START("run");
	CHECK(PetscLogFlops(1));
	prof_pause();
	CHECK(PetscLogFlops(1e6));
	prof_resume();
	CHECK(PetscLogFlops(10));
	PROF_STOP("run");
}

static void *assemble_and_linger(void *arg)
{
	CHECK(PetscLogEventBegin(assemble, 0, 0, 0, 0));
	CHECK(PetscLogFlops(1000));
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	CHECK(PetscLogEventEnd(assemble, 0, 0, 0, 0));
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	return arg;
}

/* The main thread's events come during the worker's, after it, and after the worker is gone. */
static void worker(void)
{
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, 2);
	pthread_create(&thread, NULL, assemble_and_linger, NULL);
	pthread_barrier_wait(&barrier);
	PROF_START("poll");
	PROF_STOP("poll");
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	work(20);
	pthread_barrier_wait(&barrier);
	pthread_join(thread, NULL);
	work(3);
}

static void *assemble_often(void *arg)
{
	for (int i = 0; i < 200000; i++) {
		CHECK(PetscLogEventBegin(assemble, 0, 0, 0, 0));
		if (i == 0)
			pthread_barrier_wait(&barrier);
		CHECK(PetscLogFlops(1));
		CHECK(PetscLogEventEnd(assemble, 0, 0, 0, 0));
	}
	return arg;
}

static void race(void)
{
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, 2);
	pthread_create(&thread, NULL, assemble_often, NULL);
	assemble_often(NULL);
	pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
	/* These calls come to be inline before PETSc starts. */
	for (int i = 0; i < 3; i++)
		work(0);
	CHECK(PetscInitialize(&argc, &argv, NULL, NULL));
	CHECK(PetscLogEventRegister("assemble", 0, &assemble));
	if (strcmp(argv[1], "race") == 0) {
		race();
	} else if (strcmp(argv[1], "worker") == 0) {
		worker();
	} else {
		reset_and_pause();
		edges();
	}
	return PetscFinalize();
}
