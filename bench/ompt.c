/* SPDX-License-Identifier: MIT */
/* What the OpenMP tool adds to empty constructs. A runtime keeps its tool, so each run forks. */
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

enum {
	RUNS = 7,
	ROUNDS = 41,
	REPEATS = 100,
	CASES = 6,
};

static void nothing(void)
{
	__asm__ __volatile__("");
}

static void region_of(int threads)
{
#pragma omp parallel num_threads(threads)
	nothing();
}

static void region_of_one(void)
{
	region_of(1);
}

static void region_of_two(void)
{
	region_of(2);
}

static void loop(void)
{
#pragma omp for schedule(dynamic) nowait
	for (int i = 0; i < 1; i++)
		nothing();
}

static void barrier(void)
{
#pragma omp barrier
}

static void task(void)
{
#pragma omp task
	nothing();
}

static void critical(void)
{
#pragma omp critical
	nothing();
}

static const struct {
	const char *name;
	void (*run)(void);
	int callbacks; /* on the primary thread */
} cases[CASES] = {
	{"parallel, 2 threads", region_of_two, 6},
	{"parallel, 1 thread", region_of_one, 4},
	{"loop", loop, 2},
	{"barrier", barrier, 2},
	{"task", task, 3},
	{"critical", critical, 2},
};

static double time_case(void (*run)(void))
{
	double rounds[ROUNDS];

	for (int round = 0; round < ROUNDS; round++) {
		double start = now_ns();

		for (int i = 0; i < REPEATS; i++)
			run();
		rounds[round] = (now_ns() - start) / REPEATS;
	}
	return spread_of(rounds, ROUNDS).median;
}

static int is_region(const char *stage, const char *name, const struct prof_perf_info *info,
		     void *arg)
{
	(void)stage, (void)arg;
	return !strncmp(name, "omp parallel", strlen("omp parallel")) && info->calls;
}

static void run_child(const char *tool, double times[CASES][RUNS], int run)
{
	pid_t child = fork();
	int status;

	if (child == 0) {
		setenv("OMP_TOOL_LIBRARIES", tool, 1);
		setenv("PROF_OUTPUT", "none", 1);
		for (int i = 0; i < CASES; i++)
			times[i][run] = time_case(cases[i].run);
		_exit(prof_walk(is_region, NULL) != (*tool != '\0'));
	}
	if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
		give_up("the run with OMP_TOOL_LIBRARIES=\"%s\" failed or had the wrong rows",
			tool);
}

int main(int argc, char **argv)
{
	double(*times)[CASES][RUNS] = mmap(NULL, 2 * sizeof *times, PROT_READ | PROT_WRITE,
					   MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (argc != 2 || times == MAP_FAILED)
		give_up("usage: ompt PATH/libprof-ompt.so");
	for (int run = 0; run < RUNS; run++) {
		run_child("", times[0], run);
		run_child(argv[1], times[1], run);
	}
	printf("OpenMP, empty constructs on libomp: medians of %d alternating runs, in ns\n", RUNS);
	printf("  %-20s %8s %10s %7s %13s\n", "", "no tool", "with prof", "added", "per callback");
	for (int i = 0; i < CASES; i++) {
		double bare = spread_of(times[0][i], RUNS).median;
		double profiled = spread_of(times[1][i], RUNS).median;

		printf("  %-20s %8.0f %10.0f %7.0f %13.0f\n", cases[i].name, bare, profiled,
		       profiled - bare, (profiled - bare) / cases[i].callbacks);
	}
	printf("  target: at most 1000 added per parallel region\n");
	return 0;
}
