/* SPDX-License-Identifier: MIT */
/* What the benchmarks share. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stddef.h>
#include <stdint.h>

struct spread {
	double low; /* the first quartile */
	double median;
	double high; /* the third */
};

double now_ns(void);

/* Sorts the values. */
struct spread spread_of(double *values, size_t count);

/* The floor: two bare reads of the counter, this many times. */
void read_counter_twice(uint64_t times);

/* Ends the benchmark, whose figures would mean nothing. */
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);

#endif
