/* SPDX-License-Identifier: MIT */
/* The conjugate-gradient example on one thread, built with an event for each row, and bare. */
#ifndef BENCH_SOLVER_H
#define BENCH_SOLVER_H

#include <stdint.h>

/* Each solves a problem of so many rows of that length, and gives the row events that it passed. */
uint64_t solve_with_rows(long side);
uint64_t solve_bare(long side);

#endif
