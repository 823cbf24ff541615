/* SPDX-License-Identifier: MIT */
#include "solver.h"

#include <string.h>

#include "measure.h"

#ifndef SOLVE
#define SOLVE solve_with_rows
#endif

#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wunused-function"
#define ROW_EVENTS
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define main JOIN(SOLVE, _main)
#include "../examples/cg.c" /* NOLINT(bugprone-suspicious-include): its functions are static */

enum {
	LONGEST_SIDE = 256,
	KERNELS_PER_ITERATION = 6,
};

uint64_t SOLVE(long side)
{
	static double v[4 * (LONGEST_SIDE + 2) * (LONGEST_SIDE + 2) + LONGEST_SIDE + 1];
	const long size = (side + 2) * (side + 2);
	const struct problem p = {side, v, v + size, v + 2 * size, v + 3 * size, v + 4 * size};
	long iterations;

	if (side > LONGEST_SIDE)
		give_up("the side is too long");
	memset(v, 0, (size_t)(4 * size) * sizeof *v);
	assemble(&p);
	iterations = cg(&p);
	if (!(compare(&p) < MAX_ERROR))
		give_up("the solution is wrong");
	return (uint64_t)((KERNELS_PER_ITERATION * iterations + 1) * side);
}
