/* SPDX-License-Identifier: MIT */
/* Arithmetic that cannot go wrong, and needs no libm. */
#ifndef PROFI_NUMBERS_H
#define PROFI_NUMBERS_H

#include <stdint.h>

/* The difference, or 0 in place of a negative one, as after a clock has stepped back. */
static inline uint64_t profi_since(uint64_t now, uint64_t then)
{
	return now > then ? now - then : 0;
}

/* To convert a number that is out of range is undefined, and a live file may hold any. */
static inline uint64_t profi_whole(double number)
{
	return number >= 0 && number < (double)INT64_MAX ? (uint64_t)number : 0;
}

static inline uint64_t profi_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline uint64_t profi_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* For qsort(). */
static inline int profi_compare(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

/* A plain -lprof has no libm. Gives 0 for anything that is not positive. */
double profi_sqrt(double x);

#endif
