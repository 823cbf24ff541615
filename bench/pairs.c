/* SPDX-License-Identifier: MIT */
/*
 * What a START and STOP cost.
 *
 *     pairs              times every case against the floor
 *     pairs --list       names the cases
 *     pairs CASE PAIRS   only runs one, for a tool that counts instructions
 */
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "measure.h"

enum {
	ROUNDS = 201,
	PAIRS = 20 * PAIRS_STEP,
	MAX_THREADS = 2,
};

static const struct bench_case {
	const char *name;
	void (*run)(uint64_t pairs);
	unsigned threads;
} cases[] = {
	{"one event", one_event, 1},
	{"four siblings", four_siblings, 1},
	{"by handle", by_handle, 1},
	{"depth 8", depth_eight, 1},
	{"1,000 sites", thousand_sites, 1},
	{"2 threads", one_event, 2},
	{"with PROF_FLOPS", with_flops, 1},
	{"alternating parents", alternating_parents, 1},
	{"in a shared object", in_shared_object, 1},
	{"run-time name", run_time_name, 1},
	{"8 names at random", random_names, 1},
};
#define CASES_END (cases + sizeof cases / sizeof *cases)

/* One thread's rounds, and where their results go. */
struct rounds {
	const struct bench_case *bench;
	pthread_barrier_t *barrier;
	double *floors_ns, *costs_ns, *ratios;
};

static double time_ns(void (*run)(uint64_t pairs))
{
	double start = now_ns();

	run(PAIRS);
	return (now_ns() - start) / PAIRS;
}

/* The speed of a virtual machine comes and goes, so each round has its own floor on both sides. */
static void *run_rounds(void *arg)
{
	const struct rounds *rounds = arg;

	rounds->bench->run(PAIRS);
	for (int i = 0; i < ROUNDS; i++) {
		double before;

		pthread_barrier_wait(rounds->barrier);
		before = time_ns(read_counter_twice);
		rounds->costs_ns[i] = time_ns(rounds->bench->run);
		rounds->floors_ns[i] = (before + time_ns(read_counter_twice)) / 2;
		rounds->ratios[i] = rounds->costs_ns[i] / rounds->floors_ns[i];
	}
	return NULL;
}

static int add_calls(const char *stage, const char *name, const struct prof_perf_info *info,
		     void *calls)
{
	(void)stage, (void)name;
	*(uint64_t *)calls += info->calls;
	return 0;
}

static void time_case(const struct bench_case *bench)
{
	double floors_ns[MAX_THREADS * ROUNDS], costs_ns[MAX_THREADS * ROUNDS];
	double ratios[MAX_THREADS * ROUNDS];
	size_t count = (size_t)bench->threads * ROUNDS;
	struct rounds rounds[MAX_THREADS];
	pthread_t threads[MAX_THREADS];
	pthread_barrier_t barrier;
	struct spread ratio;
	uint64_t calls = 0;

	prof_reset();
	pthread_barrier_init(&barrier, NULL, bench->threads);
	for (size_t i = 0; i < bench->threads; i++) {
		rounds[i] = (struct rounds){bench, &barrier, floors_ns + i * ROUNDS,
					    costs_ns + i * ROUNDS, ratios + i * ROUNDS};
		if (pthread_create(&threads[i], NULL, run_rounds, &rounds[i]))
			give_up("cannot start a thread");
	}
	for (size_t i = 0; i < bench->threads; i++)
		pthread_join(threads[i], NULL);
	pthread_barrier_destroy(&barrier);
	if (prof_walk(add_calls, &calls) ||
	    calls != (uint64_t)bench->threads * (ROUNDS + 1) * PAIRS)
		give_up("%s: prof did not count every call", bench->name);
	ratio = spread_of(ratios, count);
	printf("%-22s %8.1f %8.1f %7.2f   %.2f-%.2f\n", bench->name,
	       spread_of(costs_ns, count).median, spread_of(floors_ns, count).median, ratio.median,
	       ratio.low, ratio.high);
}

int main(int argc, char **argv)
{
	prof_set("output", "none");
	if (argc == 1)
		printf("%-22s %8s %8s %7s   %s\n", "Time per pair", "ns", "floor", "ratio",
		       "quartiles");
	for (const struct bench_case *bench = cases; bench < CASES_END; bench++) {
		if (argc == 1) {
			time_case(bench);
		} else if (argc == 2 && bench->threads == 1) {
			puts(bench->name);
		} else if (argc == 3 && strcmp(argv[1], bench->name) == 0) {
			bench->run(strtoull(argv[2], NULL, 10));
			return 0;
		}
	}
	if (argc > 2)
		give_up("there is no case \"%s\"", argv[1]);
	return 0;
}
