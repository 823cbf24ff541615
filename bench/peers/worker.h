/* SPDX-License-Identifier: MIT */
/* The cases as a tool's program runs them, and the three ways in which it measures them. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include "tool.h"
#include "turn.h"

extern const struct bench_case {
	const char *name;
	void (*loop)(uint64_t pairs); /* NULL for the solver, and without Fortran */
	enum need need;
} cases[CASES];

/* NULL if the tool can do it. */
const char *why_not(const struct bench_case *bench);

/* Gives the pairs that it made, which for the solver are not those asked for. */
uint64_t run_case(const struct bench_case *bench, uint64_t pairs);

/* The case's own work, with no events. Tells whether it has any. */
bool run_bare(const struct bench_case *bench);

/* For calls that are not made by run_case(). Any thread may use it. */
void expect_calls(uint64_t calls);

void serve_turns(const char *why_left_out);
void count_instructions(uint64_t pairs, const char *only_case);
void measure_memory(void);

#endif
