/* SPDX-License-Identifier: MIT */
/*
 * A triangular matrix times a vector, with two schedules. The later rows are longer, so equal
 * shares of rows leave threads idle: compare the two "omp imbalance" rows of the report.
 *
 *   clang -g -O2 -fopenmp ompt_balance.c -lprof
 *   gcc -g -O2 -fopenmp ompt_balance.c -lprof -l:libomp.so.5
 */
#include <prof_ompt.h>
#include <stdio.h>

enum {
	ROWS = 3000,
	REPEATS = 5,
};

static double x[ROWS], y[ROWS];

static double row_times_x(int row)
{
	double sum = 0;

	for (int column = 0; column <= row; column++)
		sum += x[column] / (row - column + 1);
	return sum;
}

static void multiply(int rows_at_a_time)
{
	PROF_FUNCTION();
#pragma omp parallel for schedule(dynamic, rows_at_a_time)
	for (int row = 0; row < ROWS; row++)
		y[row] = row_times_x(row);
}

int main(int argc, char **argv)
{
	prof_init(&argc, &argv);

	/* Leave out the region that starts the threads. */
	prof_ompt_push(0, NULL);
#pragma omp parallel for
	for (int row = 0; row < ROWS; row++)
		x[row] = 1;
	prof_ompt_pop();

	for (int i = 0; i < REPEATS; i++) {
		prof_ompt_push(1, "halves: ");
		multiply(ROWS / 2);
		prof_ompt_pop();

		prof_ompt_push(1, "small chunks: ");
		multiply(16);
		prof_ompt_pop();
	}
	printf("y[%d] = %.6f\n", ROWS - 1, y[ROWS - 1]);
	return 0;
}
