/* SPDX-License-Identifier: MIT */
/*
 * An empty region of two threads, inside an event. It is built with prof and without, and given
 * both programs it runs them in turn. With no argument it is such a program, and prints its time.
 */
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"

enum {
	RUNS = 21,
	ROUNDS = 101,
	REPEATS = 200,
};

static double time_region(void)
{
	double rounds[ROUNDS];

	PROF_START("around");
	for (int round = 0; round < ROUNDS; round++) {
		double start = now_ns();

		for (int i = 0; i < REPEATS; i++) {
#pragma omp parallel num_threads(2)
			__asm__ __volatile__("");
		}
		rounds[round] = (now_ns() - start) / REPEATS;
	}
	PROF_STOP("around");
	return spread_of(rounds, ROUNDS).median;
}

static double run(const char *program)
{
	/* NOLINTNEXTLINE(cert-env33-c): the Makefile names the program */
	FILE *output = popen(program, "r");
	char line[64];

	if (!output || !fgets(line, sizeof line, output) || pclose(output) != 0)
		give_up("%s failed", program);
	return strtod(line, NULL);
}

int main(int argc, char **argv)
{
	double bare[RUNS], profiled[RUNS], added[RUNS];
	struct spread spread;

	if (argc == 1)
		return printf("%f\n", time_region()) < 0;
	if (argc != 4)
		give_up("usage: teams [RUNTIME WITHOUT_PROF WITH_PROF]");
	setenv("PROF_OUTPUT", "none", 1);
	for (int i = 0; i < RUNS; i++) {
		bare[i] = run(argv[2]);
		profiled[i] = run(argv[3]);
		added[i] = profiled[i] - bare[i];
	}
	spread = spread_of(added, RUNS);
	printf("  %-8s %6.0f without prof, %6.0f with, %4.0f added (quartiles %.0f to %.0f)\n",
	       argv[1], spread_of(bare, RUNS).median, spread_of(profiled, RUNS).median,
	       spread.median, spread.low, spread.high);
	return 0;
}
