/* SPDX-License-Identifier: MIT */
/*
 * A performance test: it fails if a kernel does other work than it should, or has become slow.
 *
 *     cc -O2 perf_test.c -lprof -o perf_test && ./perf_test [SECONDS-PER-ITERATION]
 *
 * Counts are exact, so they are compared exactly. The time is that of the fastest iteration: a busy
 * machine can slow down some of the iterations, but only slow code slows down all of them.
 */
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POINTS 10000
#define WARM_UP 10
#define ITERATIONS 200
#define DEFAULT_BUDGET_S 0.01

static double grid[2][POINTS + 2] = {{1}, {1}};

static void smooth(double *to, const double *from)
{
	PROF_FUNCTION();
	for (int i = 1; i <= POINTS; i++)
		to[i] = 0.5 * (from[i - 1] + from[i + 1]);
	PROF_FLOPS(2 * POINTS);
}

static void iterate(int count)
{
	for (int i = 0; i < count; i++) {
		PROF_SCOPE("iteration");
		smooth(grid[1], grid[0]);
		smooth(grid[0], grid[1]);
	}
}

static struct prof_perf_info measured(const char *name)
{
	struct prof_perf_info info;
	int result = prof_get_perf_info(PROF_STAGE_ALL, prof_event(name), &info);

	if (result < 0) {
		fprintf(stderr, "perf_test: no figures for %s: %s\n", name, strerror(-result));
		exit(1);
	}
	return info;
}

/* Returns the number of failures: 0 or 1. */
static int check(const char *what, double value, double least, double most)
{
	int good = value >= least && value <= most;

	printf("%s %s: %g (allowed: %g to %g)\n", good ? "ok  " : "FAIL", what, value, least, most);
	return !good;
}

int main(int argc, char **argv)
{
	struct prof_perf_info iteration, kernel;
	char *rest = "";
	double budget_s = argc > 1 ? strtod(argv[1], &rest) : DEFAULT_BUDGET_S;
	int failures = 0;

	if (argc > 2 || *rest || !(budget_s > 0)) {
		fprintf(stderr, "usage: perf_test [SECONDS-PER-ITERATION]\n");
		return 2;
	}
	prof_set("output", "none"); /* a default: PROF_OUTPUT=stderr brings the report back */
	iterate(WARM_UP);
	prof_reset();
	iterate(ITERATIONS);

	iteration = measured("iteration");
	kernel = measured("smooth");
	failures += check("iterations", (double)iteration.calls, ITERATIONS, ITERATIONS);
	failures += check("sweeps per iteration", (double)kernel.calls / ITERATIONS, 2, 2);
	failures +=
		check("flops per iteration", iteration.flops / ITERATIONS, 4 * POINTS, 4 * POINTS);
	failures += check("seconds per iteration", iteration.min_s, 0, budget_s);
	failures += check("heat next to the source", grid[0][1], 0.5, 1);
	return failures != 0;
}
