/* SPDX-License-Identifier: MIT */
/*
 * What prof adds to waits and tests on a long array of requests, and to a short exchange of
 * nonblocking messages, beside the overhead that it states. One rank; PMPI_ calls are the baseline.
 */
#include <mpi.h>
#include <prof.h>
#include <stdbool.h>
#include <stdio.h>

#include "measure.h"
#include "stated.h"

enum {
	REQUESTS = 10000,
	ROUNDS = 5,
	STRETCHES = 20, /* a round is timed in so many parts, each with a median of its own */
	STRETCH = REQUESTS / STRETCHES,
	TABLE_CALLS = 20, /* of a stretch; MPI_Wait completes the rest, to save time */
	EXCHANGE_ROUNDS = 201,
	EXCHANGES = 200,
	NEIGHBOURS = 6,
};

/* clang-format off */
#define EACH_CALL(X) \
	X(Irecv) X(Isend) X(Wait) X(Waitall) X(Waitany) X(Waitsome) X(Testall) X(Testany) X(Testsome)
#define MEMBER(name) __typeof__(MPI_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define BARE(name) PMPI_##name,
#define WRAPPED(name) MPI_##name,
static const struct calls { EACH_CALL(MEMBER) } sides[2] = {{EACH_CALL(BARE)}, {EACH_CALL(WRAPPED)}};
/* clang-format on */

enum call {
	WAITANY,
	TESTANY,
	WAITSOME,
	TESTSOME,
	TESTALL,
	CALLS
};
enum order {
	ALL_AT_ONCE,
	IN_ORDER,
	IN_REVERSE,
	AT_RANDOM,
	ORDERS
};

struct pattern {
	enum call call;
	enum order order;
	bool is_refilled; /* a new request takes the place of each that completes: no holes */
	int timed_calls;  /* in each stretch */
};

struct cost {
	double bare_ns, added_ns, stated_ns;
};

/* MPICH defines this as address 1, which gcc warns of wherever it can see that. */
static MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;
static MPI_Request requests[REQUESTS];
static int places[REQUESTS]; /* in the order in which their requests complete */

static void arrange(enum order order)
{
	uint64_t state = 1;

	for (int i = 0; i < REQUESTS; i++) {
		int other = i;

		state = state * 6364136223846793005U + 1;
		if (order == AT_RANDOM)
			other = (int)((state >> 33) % (uint64_t)(i + 1));
		places[i] = places[other];
		places[other] = order == IN_REVERSE ? REQUESTS - 1 - i : i;
	}
}

static void post(const struct calls *mpi, int place)
{
	mpi->Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[place]);
}

static void send_one(void)
{
	PMPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
}

static double call_ns(const struct calls *mpi, enum call call)
{
	static int indices[REQUESTS];
	double start = now_ns();
	int done;

	if (call == WAITANY)
		mpi->Waitany(REQUESTS, requests, indices, MPI_STATUS_IGNORE);
	else if (call == TESTANY)
		mpi->Testany(REQUESTS, requests, indices, &done, MPI_STATUS_IGNORE);
	else if (call == WAITSOME)
		mpi->Waitsome(REQUESTS, requests, &done, indices, no_statuses);
	else if (call == TESTSOME)
		mpi->Testsome(REQUESTS, requests, &done, indices, no_statuses);
	else
		mpi->Testall(REQUESTS, requests, &done, no_statuses);
	return now_ns() - start;
}

/* Gives the time of the pattern's calls, in the next stretch of places. */
static double stretch_ns(const struct calls *mpi, struct pattern pattern, const int *next)
{
	double ns = 0;

	for (int i = 0; i < STRETCH; i++) {
		if (pattern.order != ALL_AT_ONCE)
			send_one();
		if (i < pattern.timed_calls)
			ns += call_ns(mpi, pattern.call);
		if (requests[next[i]] != MPI_REQUEST_NULL)
			mpi->Wait(&requests[next[i]], MPI_STATUS_IGNORE);
		if (pattern.is_refilled)
			post(mpi, next[i]);
	}
	return ns;
}

static void post_all(const struct calls *mpi, struct pattern pattern)
{
	for (int i = 0; i < REQUESTS; i++)
		post(mpi, places[i]);
	for (int i = 0; i < REQUESTS && pattern.order == ALL_AT_ONCE; i++)
		send_one();
}

static void complete_rest(const struct calls *mpi, struct pattern pattern)
{
	for (int i = 0; i < REQUESTS && pattern.is_refilled; i++)
		send_one();
	mpi->Waitall(REQUESTS, requests, no_statuses);
}

/* For one call. What is stated covers the round's other calls too. */
static struct cost measure(struct pattern pattern)
{
	double ns[2][STRETCHES][ROUNDS], stated[ROUNDS], totals[2] = {0};
	int calls = STRETCHES * pattern.timed_calls;

	arrange(pattern.order);
	for (int round = 0; round < ROUNDS; round++) {
		for (int side = 0; side < 2; side++) {
			double before;

			post_all(&sides[side], pattern);
			before = stated_overhead_ns();
			for (size_t i = 0; i < STRETCHES; i++)
				ns[side][i][round] =
					stretch_ns(&sides[side], pattern, places + i * STRETCH);
			stated[round] = stated_overhead_ns() - before;
			complete_rest(&sides[side], pattern);
		}
	}
	for (int side = 0; side < 2; side++)
		for (int i = 0; i < STRETCHES; i++)
			totals[side] += spread_of(ns[side][i], ROUNDS).median;
	return (struct cost){totals[0] / calls, (totals[1] - totals[0]) / calls,
			     spread_of(stated, ROUNDS).median / calls};
}

static void print_waitany(void)
{
	struct cost cost = measure((struct pattern){WAITANY, ALL_AT_ONCE, false, STRETCH});

	printf("MPI_Waitany over %d requests that have all arrived: %.2f times MPI's own %.0f ns "
	       "(target 1.3); prof adds %.0f ns, and states %.0f\n",
	       REQUESTS, 1 + cost.added_ns / cost.bare_ns, cost.bare_ns, cost.added_ns,
	       cost.stated_ns);
}

static void print_table(bool is_refilled)
{
	static const char *const names[CALLS] = {"Waitany", "Testany", "Waitsome", "Testsome",
						 "Testall"};

	printf("%-26s%18s%18s%18s\n",
	       is_refilled ? "One by one, each replaced" : "One by one, leaving holes", "in order",
	       "in reverse", "at random");
	for (enum call call = 0; call < CALLS; call++) {
		printf("  MPI_%-20s", names[call]);
		for (enum order order = IN_ORDER; order < ORDERS; order++) {
			struct cost cost =
				measure((struct pattern){call, order, is_refilled, TABLE_CALLS});

			printf("%6.2f x %6.1f us", 1 + cost.added_ns / cost.bare_ns,
			       cost.bare_ns / 1e3);
		}
		printf("\n");
	}
}

static double exchange_ns(const struct calls *mpi)
{
	double in[NEIGHBOURS], out = 0, start = now_ns();

	for (int i = 0; i < EXCHANGES; i++) {
		for (int tag = 0; tag < NEIGHBOURS; tag++)
			mpi->Irecv(&in[tag], 1, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD, &requests[tag]);
		for (int tag = 0; tag < NEIGHBOURS; tag++)
			mpi->Isend(&out, 1, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD,
				   &requests[NEIGHBOURS + tag]);
		mpi->Waitall(2 * NEIGHBOURS, requests, no_statuses);
	}
	return (now_ns() - start) / (EXCHANGES * NEIGHBOURS);
}

static void print_exchange(void)
{
	double added[EXCHANGE_ROUNDS], stated[EXCHANGE_ROUNDS];

	for (int i = 0; i < EXCHANGE_ROUNDS; i++) {
		double before = stated_overhead_ns(), bare = exchange_ns(&sides[0]);

		added[i] = exchange_ns(&sides[1]) - bare;
		stated[i] = (stated_overhead_ns() - before) / (EXCHANGES * NEIGHBOURS);
	}
	printf("MPI_Irecv, MPI_Isend and their share of MPI_Waitall: prof adds %.0f ns, and states "
	       "%.0f\n",
	       spread_of(added, EXCHANGE_ROUNDS).median, spread_of(stated, EXCHANGE_ROUNDS).median);
}

int main(int argc, char **argv)
{
	prof_set("output", "none");
	MPI_Init(&argc, &argv);
	PROF_START("requests");
	print_exchange();
	print_waitany();
	print_table(false);
	print_table(true);
	PROF_STOP("requests");
	return MPI_Finalize();
}
