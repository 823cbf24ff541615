/* SPDX-License-Identifier: MIT */
/* Numbers as decimal text. Each gives the end of its text, which has no NUL. */
#ifndef PROFI_DECIMAL_H
#define PROFI_DECIMAL_H

#include <stdint.h>

/* The room that each needs. Any of it may be overwritten. */
enum {
	PROFI_DECIMAL_BYTES = 32
};

char *profi_decimal_digits(char *out, uint64_t count);

/* Most counts of a profile are 0 or 1. */
static inline char *profi_decimal_count(char *out, uint64_t count)
{
	*out = (char)('0' + count);
	return count < 10 ? out + 1 : profi_decimal_digits(out, count);
}

/* Exactly, as seconds. */
char *profi_decimal_seconds(char *out, uint64_t ns);

/* As printf's %.17g, so that it reads back to the same value. It must be finite. */
char *profi_decimal_real(char *out, double x);

#endif
