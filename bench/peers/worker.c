/* SPDX-License-Identifier: MIT */
/*
 * One tool's program. Each use ends with a check of the tool's own count of calls.
 *
 *     PROGRAM turns                        times cases for the driver
 *     PROGRAM instructions PAIRS [CASE]    runs them for callgrind
 *     PROGRAM memory
 */
#include "worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../cases.h"
#include "../measure.h"
#include "../solver.h"

enum {
	SIDE = 32
};

__attribute__((weak)) void fortran_by_handle(uint64_t pairs);
__attribute__((weak)) void fortran_by_name(uint64_t pairs);
__attribute__((weak)) void fortran_by_padded_name(uint64_t pairs);

const struct bench_case cases[CASES] = {
	{"one event", one_event, NOTHING},
	{"four siblings", four_siblings, NOTHING},
	{"by handle", by_handle, HANDLES},
	{"with flops", with_flops, FLOPS},
	{"depth 8", depth_eight, NOTHING},
	{"1,000 sites", thousand_sites, NOTHING},
	{"alternating parents", alternating_parents, NOTHING},
	{"recursion", recursion, NOTHING},
	{"2 threads", one_event, THREADS},
	{"in a shared object", in_shared_object, NOTHING},
	{"run-time name", run_time_name, NOTHING},
	{"8 names at random", random_names, NOTHING},
	{"Fortran by handle", fortran_by_handle, FORTRAN_HANDLES},
	{"Fortran by name", fortran_by_name, FORTRAN_NAMES},
	{"Fortran, padded name", fortran_by_padded_name, FORTRAN_NAMES},
	{"solver, rows of 32", NULL, NOTHING},
};

static uint64_t expected_calls, expected_reentries;

void expect_calls(uint64_t calls)
{
	__atomic_fetch_add(&expected_calls, calls, __ATOMIC_RELAXED);
}

const char *why_not(const struct bench_case *bench)
{
	if (tool.lacks[bench->need])
		return tool.lacks[bench->need];
	return bench->need != NOTHING && !bench->loop ? "was built without Fortran" : NULL;
}

/* Besides its rows, the solver has six kernels and an iteration, and four events that come once. */
static uint64_t solve(void)
{
	uint64_t rows = solve_with_rows(SIDE), iterations = rows / SIDE / 6;

	return rows + 7 * iterations + 4;
}

uint64_t run_case(const struct bench_case *bench, uint64_t pairs)
{
	uint64_t reentries = bench->loop == recursion ? pairs - pairs / RECURSION_DEPTH : 0;

	if (bench->loop)
		bench->loop(pairs);
	else
		pairs = solve();
	expect_calls(pairs - reentries);
	expected_reentries += reentries;
	return pairs;
}

bool run_bare(const struct bench_case *bench)
{
	return !bench->loop && solve_bare(SIDE);
}

int main(int argc, char **argv)
{
	const char *use = argc > 1 ? argv[1] : "", *why_left_out = tool_start();

	if (strcmp(use, "turns") == 0)
		serve_turns(why_left_out);
	else if (why_left_out)
		(void)fprintf(stderr, "%s is left out, as %s\n", tool.name, why_left_out);
	else if (strcmp(use, "instructions") == 0 && argc > 2)
		count_instructions(strtoull(argv[2], NULL, 10), argv[3]);
	else if (strcmp(use, "memory") == 0)
		measure_memory();
	else
		give_up("usage: %s turns | instructions PAIRS [CASE] | memory", argv[0]);
	(void)fflush(stdout);
	if (!why_left_out && !tool_counted(expected_calls, expected_reentries))
		give_up("%s: its count of calls is wrong", tool.name);
	_exit(0); /* no tool is to write a report */
}
