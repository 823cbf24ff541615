/* SPDX-License-Identifier: MIT */
/* What the sampler adds to a fixed amount of instrumented work, and what PROF_MEMORY costs. */
#include <prof.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "measure.h"

enum {
	ROUNDS = 13,
	STEPS = 300000,
	STEP_LENGTH = 1000,
	MEMORY_PAIRS = 20000,
};

struct result {
	double ns;
	double other_threads_ns; /* of CPU time */
};

static double cpu_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double other_threads_ns(void)
{
	double own = cpu_ns(CLOCK_THREAD_CPUTIME_ID);

	return cpu_ns(CLOCK_PROCESS_CPUTIME_ID) - own;
}

static void work(void)
{
	uint64_t state = 1;

	for (int step = 0; step < STEPS; step++) {
		PROF_START("step");
		for (int i = 0; i < STEP_LENGTH; i++) {
			state = state * 6364136223846793005U + 1;
			__asm__ __volatile__("" : "+r"(state));
		}
		PROF_STOP("step");
	}
}

static void make_pairs(void)
{
	for (int i = 0; i < MEMORY_PAIRS; i++) {
		PROF_START("pair");
		PROF_STOP("pair");
	}
}

/* Settings are fixed at the start, so each run is a child of a process that never starts prof. */
static struct result run(void (*body)(void), const char *setting, const char *value)
{
	struct result result, *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE,
					     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t child = shared == MAP_FAILED ? -1 : fork();
	int status;

	if (child == 0) {
		double start;

		if (prof_set(setting, value))
			_exit(1);
		start = now_ns();
		body();
		*shared = (struct result){now_ns() - start, other_threads_ns()};
		_exit(0);
	}
	if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
		give_up("the run with %s=%s failed", setting, value);
	result = *shared;
	munmap(shared, sizeof *shared);
	return result;
}

int main(void)
{
	double plain[ROUNDS], added[ROUNDS], shares[ROUNDS], pairs[ROUNDS];
	struct spread spread;

	for (int round = 0; round < ROUNDS; round++) {
		struct result runs[2];

		for (int turn = round; turn < round + 2; turn++)
			runs[turn % 2] = run(work, "sample-hz", turn % 2 ? "100" : "0");
		plain[round] = runs[0].ns;
		added[round] = 100 * (runs[1].ns / runs[0].ns - 1);
		shares[round] = 100 * runs[1].other_threads_ns / runs[1].ns;
		pairs[round] = run(make_pairs, "memory", "1").ns / MEMORY_PAIRS;
	}
	spread = spread_of(added, ROUNDS);
	printf("Sampler at 100 Hz: medians of %d interleaved rounds of %.0f ms\n", ROUNDS,
	       spread_of(plain, ROUNDS).median / 1e6);
	printf("  added to the run       %+6.2f%% (quartiles %+.2f to %+.2f; target under 1%%)\n",
	       spread.median, spread.low, spread.high);
	printf("  its thread's CPU time  %6.2f%% of the run\n", spread_of(shares, ROUNDS).median);
	printf("A pair with PROF_MEMORY=1: %.1f us (target 4)\n",
	       spread_of(pairs, ROUNDS).median / 1e3);
	return 0;
}
