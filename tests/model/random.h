/* SPDX-License-Identifier: MIT */
/* Seeded random numbers, the same on every machine. */
#ifndef TESTS_MODEL_RANDOM_H
#define TESTS_MODEL_RANDOM_H

#include "support/test.h"

/* SplitMix64. */
static inline uint64_t random_bits(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15U;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
	return bits ^ bits >> 31;
}

static inline unsigned random_below(uint64_t *state, size_t end)
{
	return (unsigned)(random_bits(state) % end);
}

static inline bool one_in(uint64_t *state, unsigned cases)
{
	return random_below(state, cases) == 0;
}

/* Of up to this many bits, with each length as likely as the others. */
static inline uint64_t random_size(uint64_t *state, unsigned most_bits)
{
	unsigned bits = 1 + random_below(state, most_bits);

	return random_bits(state) >> (64 - bits);
}

#define RANDOM_ITEM(state, array) (array)[random_below(state, LENGTH(array))]

struct seeds {
	uint64_t first, end;
};

/* SEED=N in the environment picks that one alone, and SEED_FACTOR=N takes N times as many. */
static inline struct seeds seeds_to_try(uint64_t count)
{
	const char *only = getenv("SEED"), *factor = getenv("SEED_FACTOR");

	if (only)
		return (struct seeds){strtoull(only, NULL, 10), strtoull(only, NULL, 10) + 1};
	return (struct seeds){0, count * (factor ? strtoull(factor, NULL, 10) : 1)};
}

#endif
