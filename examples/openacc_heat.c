/* SPDX-License-Identifier: MIT */
/*
 * Heat along a rod, with OpenACC's constructs under the program's own events.
 *
 *     gcc -O2 -fopenacc openacc_heat.c -lprof -o heat && ./heat
 */
#include <prof_openacc.h>
#include <stdio.h>

enum {
	POINTS = 10000,
	STEPS = 100,
	STEPS_PER_READING = 25,
};

static double rod[POINTS], scratch[POINTS];

/* gcc gives no source position, so prof names a construct after the function that holds it. */
__attribute__((noinline)) static void diffuse(const double *restrict from, double *restrict to)
{
#pragma acc parallel loop present(from [0:POINTS], to [0:POINTS])
	for (int i = 1; i < POINTS - 1; i++)
		to[i] = 0.5 * from[i] + 0.25 * (from[i - 1] + from[i + 1]);
	PROF_FLOPS(4 * (POINTS - 2));
}

int main(int argc, char **argv)
{
	prof_init(&argc, &argv);
	prof_acc_start();
	rod[POINTS / 2] = 1000;

	PROF_START("solve");
#pragma acc data copy(rod) copyin(scratch)
	for (int step = 1; step <= STEPS; step++) {
		PROF_START("step");
		diffuse(rod, scratch);
		diffuse(scratch, rod);
		PROF_STOP("step");
		if (step % STEPS_PER_READING == 0) {
#pragma acc update self(rod [POINTS / 2:1])
			printf("step %3d: %.2f degrees in the middle\n", step, rod[POINTS / 2]);
		}
	}
	PROF_STOP("solve");
	return prof_finalize() != 0;
}
