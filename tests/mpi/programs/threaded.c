/* SPDX-License-Identifier: MIT */
/* Threads of 2 ranks that all send and receive at once, on one new communicator. */
#include <pthread.h>
#include <sched.h>

#include "cases.h"

enum {
	THREADS = 4,
	ROUNDS = 20,
	BATCH = 25
};

struct worker {
	pthread_t thread;
	int number;
	int last;
	MPI_Request left_over;
};

static MPI_Comm reversed;
static int other;
static prof_place_t place;

/* Yields, since there may be fewer cores than threads. */
static void complete(int count, MPI_Request *requests, MPI_Status *statuses)
{
	for (int done = 0; !done; sched_yield())
		MPI_Testall(count, requests, &done, statuses);
}

/* Thread N's messages hold N + 1 ints. */
static void exchange(int number)
{
	int out[THREADS] = {number}, in[BATCH][THREADS];
	MPI_Request requests[2 * BATCH];

	for (int i = 0; i < BATCH; i++) {
		MPI_Irecv(in[i], THREADS, MPI_INT, other, number, reversed, &requests[i]);
		MPI_Isend(out, number + 1, MPI_INT, other, number, reversed, &requests[BATCH + i]);
	}
	complete(2 * BATCH, requests, no_statuses);
	CHECK(in[BATCH - 1][0] == number);
}

static void *work(void *argument)
{
	static const char *const names[THREADS] = {"thread 0", "thread 1", "thread 2", "thread 3"};
	struct worker *worker = argument;

	CHECK(prof_set_place(place) == 0);
	for (int round = 0; round < ROUNDS; round++)
		CASE(names[worker->number], exchange(worker->number));
	MPI_Irecv(&worker->last, 1, MPI_INT, other, THREADS, reversed, &worker->left_over);
	return NULL;
}

int main(int argc, char **argv)
{
	struct worker workers[THREADS];
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
	CHECK(provided == MPI_THREAD_MULTIPLE);
	other = rank_of(2);
	MPI_Comm_split(MPI_COMM_WORLD, 0, -other, &reversed);
	CASE("handed over", place = prof_get_place());
	for (int i = 0; i < THREADS; i++) {
		workers[i].number = i;
		CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
	}
	for (int i = 0; i < THREADS; i++) {
		pthread_join(workers[i].thread, NULL);
		MPI_Send(&i, 1, MPI_INT, other, THREADS, reversed);
	}
	for (int i = 0; i < THREADS; i++)
		CASE("posted by another thread",
		     MPI_Wait(&workers[i].left_over, MPI_STATUS_IGNORE));
	MPI_Comm_free(&reversed);
	return MPI_Finalize();
}
