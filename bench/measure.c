/* SPDX-License-Identifier: MIT */
#include "measure.h"

#include <prof.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

struct spread spread_of(double *values, size_t count)
{
	qsort(values, count, sizeof *values, compare);
	return (struct spread){values[count / 4], values[count / 2], values[3 * count / 4]};
}

void read_counter_twice(uint64_t times)
{
	for (uint64_t i = 0; i < times; i++) {
		(void)prof_impl_ticks();
		(void)prof_impl_ticks();
	}
}

void give_up(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	(void)vfprintf(stderr, format, arguments);
	va_end(arguments);
	(void)fputc('\n', stderr);
	exit(1);
}
