/* SPDX-License-Identifier: MIT */
#include "fuzz/fuzz.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"

/* On stdout, since stderr is closed to keep prof's warnings out of the log. */
void fuzz_fail(const char *why)
{
	printf("FAILED: %s\n", why);
	fflush(stdout);
	abort();
}

UNWATCHED bool fuzz_is_printable(const char *text, const char *allowed)
{
	while (*text) {
		struct profi_char c = {.bytes = 1};

		if ((*text < ' ' || *text > '~') && !strchr(allowed, *text))
			c = profi_char_decode(text);
		if (c.kind != PROFI_CHAR_PLAIN)
			return false;
		text += c.bytes;
	}
	return true;
}

size_t fuzz_below(unsigned *seed, size_t limit)
{
	return (size_t)rand_r(seed) % limit;
}

uint64_t fuzz_number(unsigned *seed, uint64_t old)
{
	static const double reals[] = {-0.0,
				       -1,
				       0.5,
				       1e-300,
				       1e19,
				       1e119,
				       1e200,
				       -1e30,
				       DBL_MAX,
				       -DBL_MAX,
				       (double)INFINITY,
				       -(double)INFINITY,
				       (double)NAN};
	uint64_t bit = UINT64_C(1) << fuzz_below(seed, 64);

	switch (fuzz_below(seed, 8)) {
	case 0:
		return 0;
	case 1:
		return fuzz_below(seed, 5);
	case 2:
		return old + fuzz_below(seed, 17) - 8;
	case 3:
		return old ^ bit;
	case 4:
		return bit - fuzz_below(seed, 2);
	case 5:
		return (fuzz_below(seed, 2) ? UINT64_MAX : UINT32_MAX) - fuzz_below(seed, 2);
	case 6:
		return old * (1 + fuzz_below(seed, 1000));
	default:
		return (union profi_value){.real = reals[fuzz_below(seed, LENGTH_OF(reals))]}.count;
	}
}

size_t fuzz_splice(uint8_t *data, size_t size, size_t most, size_t start, size_t end,
		   const void *bytes, size_t length)
{
	size_t new_size = size - (end - start) + length;
	void *copy = new_size <= most ? malloc(length + 1) : NULL;

	if (!copy)
		return size;
	memcpy(copy, bytes, length);
	memmove(data + start + length, data + end, size - end);
	memcpy(data + start, copy, length);
	free(copy);
	return new_size;
}
