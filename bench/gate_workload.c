/* SPDX-License-Identifier: MIT */
/*
 * The program that gate.sh runs: heat on a grid, in five events of unlike size and kind.
 * Usage: gate_workload PERCENT, by which the sweep does more work.
 */
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	SIDE = 402, /* with the border */
	STEPS = 150,
};

static double grid[SIDE][SIDE], next[SIDE][SIDE], sorted[SIDE];

static void assemble(void)
{
	PROF_FUNCTION();
	for (int i = 0; i < SIDE; i++) {
		for (int j = 0; j < SIDE; j++)
			next[i][j] = grid[i][j] = (i * 31 + j * 17) % 101;
	}
}

/* The extra work is rows that are swept again, so the results stay the same. */
static void sweep(long percent)
{
	PROF_FUNCTION();
	for (long row = 0; row < (SIDE - 2) * (100 + percent) / 100; row++) {
		long i = 1 + row % (SIDE - 2);

		for (int j = 1; j < SIDE - 1; j++)
			next[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] +
				      grid[i][j + 1]) /
				     4;
	}
}

static double residual(void)
{
	double sum = 0;

	PROF_FUNCTION();
	for (int i = 0; i < SIDE; i++) {
		for (int j = 0; j < SIDE; j++)
			sum += (next[i][j] - grid[i][j]) * (next[i][j] - grid[i][j]);
	}
	return sum;
}

static void copy(void)
{
	PROF_FUNCTION();
	memcpy(grid, next, sizeof grid);
}

static int compare(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static double median_of_row(int i)
{
	PROF_FUNCTION();
	memcpy(sorted, grid[i], sizeof sorted);
	qsort(sorted, SIDE, sizeof *sorted, compare);
	return sorted[SIDE / 2];
}

int main(int argc, char **argv)
{
	double sum = 0;
	long percent;

	if (prof_init(&argc, &argv) || argc != 2)
		return 2;
	percent = strtol(argv[1], NULL, 10);
	assemble();
	PROF_STAGE_PUSH("solve");
	for (int step = 0; step < STEPS; step++) {
		sweep(percent);
		sum += residual();
		copy();
		sum += median_of_row(step);
	}
	PROF_STAGE_POP();
	printf("%g\n", sum);
	return prof_finalize() != 0;
}
