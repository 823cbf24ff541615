/* SPDX-License-Identifier: MIT */
/* What hot spots and function events cost. Each figure is from a child with its own settings. */
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

#define DEFAULT_RATE "200"

enum {
	RUNS = 41,
	STEPS = 100000000,
	ROUNDS = 301,
	PAIRS = 20000,
	THREADS = 2000,
	SLOW_STEPS = 20000,
};

/* What the compiler would call, so that the same function can be timed with and without. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __cyg_profile_func_enter(void *function, void *caller);
void __cyg_profile_func_exit(void *function, void *caller);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void compute(int steps)
{
	uint64_t state = 1;

	for (int i = 0; i < steps; i++) {
		state = state * 6364136223846793005U + 1;
		__asm__ __volatile__("" : "+r"(state));
	}
}

static double fixed_work(void)
{
	double start = now_ns();

	compute(STEPS);
	return now_ns() - start;
}

static void pairs(void)
{
	for (int i = 0; i < PAIRS; i++) {
		PROF_START("pair");
		PROF_STOP("pair");
	}
}

static void functions(void)
{
	for (int i = 0; i < PAIRS; i++) {
		__cyg_profile_func_enter((void *)functions, NULL);
		__cyg_profile_func_exit((void *)functions, NULL);
	}
}

static double times_the_floor(void (*body)(void))
{
	double ratios[ROUNDS];

	for (int round = 0; round < ROUNDS; round++) {
		double start = now_ns(), middle;

		read_counter_twice(PAIRS);
		middle = now_ns();
		body();
		ratios[round] = (now_ns() - middle) / (middle - start);
	}
	return spread_of(ratios, ROUNDS).median;
}

static double pair_cost(void)
{
	return times_the_floor(pairs);
}

static double counted_function_cost(void)
{
	return times_the_floor(functions);
}

/* A function whose first calls are long is timed from then on. */
static double timed_function_cost(void)
{
	struct prof_perf_info info;
	double cost;

	for (int i = 0; i < 1000; i++) {
		__cyg_profile_func_enter((void *)functions, NULL);
		compute(SLOW_STEPS);
		__cyg_profile_func_exit((void *)functions, NULL);
	}
	cost = times_the_floor(functions);
	if (prof_get_perf_info(prof_stage("main"), prof_event("functions"), &info) ||
	    info.calls != 1000 + ROUNDS * PAIRS || info.flags & PROF_INFO_ESTIMATED)
		give_up("the function's calls were not all timed");
	return cost;
}

static void *nothing(void *unused)
{
	return unused;
}

static double thread_cost(void)
{
	double start = now_ns();

	for (int i = 0; i < THREADS; i++) {
		pthread_t thread;

		if (pthread_create(&thread, NULL, nothing, NULL) || pthread_join(thread, NULL))
			give_up("a thread could not be made");
	}
	return (now_ns() - start) / THREADS;
}

static double peak_kib(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return (double)usage.ru_maxrss;
}

/* The first seconds touch the whole ring, and all the code that empties it. */
static double growth_kib(void)
{
	double before = 0, start = now_ns();

	while (now_ns() - start < 12e9) {
		compute(STEPS);
		before = now_ns() - start < 2e9 ? peak_kib() : before;
	}
	return peak_kib() - before;
}

static double in_child(double (*measure)(void), const char *rate)
{
	double result, *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE,
				      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t child = shared == MAP_FAILED ? -1 : fork();
	int status;

	if (child == 0) {
		if (prof_set("hotspots", rate) || prof_set("output", "none") ||
		    prof_init(NULL, NULL))
			_exit(1);
		*shared = measure();
		_exit(0);
	}
	if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
		give_up("the run at %s samples a second failed", rate);
	result = *shared;
	munmap(shared, sizeof *shared);
	return result;
}

/* With sampling, and without, in turn. */
static struct spread compare(double (*measure)(void), double *without)
{
	double ratios[RUNS], plain[RUNS];

	for (int run = 0; run < RUNS; run++) {
		double figures[2];

		for (int turn = run; turn < run + 2; turn++)
			figures[turn % 2] = in_child(measure, turn % 2 ? DEFAULT_RATE : "0");
		ratios[run] = figures[1] / figures[0];
		plain[run] = figures[0];
	}
	*without = spread_of(plain, RUNS).median;
	return spread_of(ratios, RUNS);
}

int main(void)
{
	double without;
	struct spread ratio = compare(fixed_work, &without);

	printf("Hot spots at " DEFAULT_RATE " samples a second\n");
	printf("  added to %.0f ms of work  %+.2f%% (quartiles %+.2f to %+.2f; target under "
	       "0.5%%)\n",
	       without / 1e6, 100 * (ratio.median - 1), 100 * (ratio.low - 1),
	       100 * (ratio.high - 1));
	printf("  a pair                   %.2f times the floor (target 1.25), and %.2f without\n",
	       in_child(pair_cost, DEFAULT_RATE), in_child(pair_cost, "0"));
	ratio = compare(thread_cost, &without);
	printf("  an empty thread          %.1f us, and %.1f without\n",
	       ratio.median * without / 1e3, without / 1e3);
	printf("  100,000 more samples of one loop take %.0f KiB\n", in_child(growth_kib, "10000"));
	printf("A function event, in times the floor (target 1.5)\n");
	printf("  timed         %.2f, and %.2f with hot spots\n",
	       in_child(timed_function_cost, "0"), in_child(timed_function_cost, DEFAULT_RATE));
	printf("  only counted  %.2f\n", in_child(counted_function_cost, "0"));
	return 0;
}
