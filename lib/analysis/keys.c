/* SPDX-License-Identifier: MIT */
#include "analysis/keys.h"

#include <limits.h>
#include <string.h>

#include "base/sort.h"

enum {
	FEW_KEYS = 64,
	MOST_NAME_BYTES = 32, /* that are sorted by as digits, which bounds the recursion */
	WEIGHT_DIGITS = sizeof(uint64_t),
	DIGITS = WEIGHT_DIGITS + sizeof(uint32_t),
};

static int compare_keys(const void *left, const void *right)
{
	const struct profi_key *a = left;
	const struct profi_key *b = right;

	if (a->group != b->group)
		return a->group < b->group ? -1 : 1;
	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return strcmp(a->name, b->name);
}

/* A byte of the group and weight as one ascending number, of which 0 is the lowest. */
static uint8_t digit_of(const struct profi_key *key, unsigned digit)
{
	return (uint8_t)((digit < WEIGHT_DIGITS ? ~key->weight : key->group) >>
			 digit % WEIGHT_DIGITS * CHAR_BIT);
}

/* The highest digit in which the keys differ, or DIGITS if they are all alike. */
static unsigned leading_digit(const struct profi_key *keys, uint32_t count)
{
	uint64_t weights = 0;
	uint32_t groups = 0;

	for (uint32_t i = 0; i < count; i++) {
		groups |= keys[i].group ^ keys->group;
		weights |= keys[i].weight ^ keys->weight;
	}
	if (groups)
		return WEIGHT_DIGITS + (unsigned)(31 - __builtin_clz(groups)) / CHAR_BIT;
	return weights ? (unsigned)(63 - __builtin_clzll(weights)) / CHAR_BIT : DIGITS;
}

/*
 * Each swap takes one key to its part for good. The key that comes back waits for the next round,
 * so that swaps do not wait for each other. Not inline, to keep the recursion's frames small.
 */
__attribute__((noinline)) static void sort_by_digit(struct profi_key *keys, uint32_t count,
						    unsigned digit)
{
	uint32_t next[UINT8_MAX + 1], ends[UINT8_MAX + 1] = {0};

	for (uint32_t i = 0; i < count; i++)
		ends[digit_of(&keys[i], digit)]++;
	for (uint32_t part = 0, start = 0; part <= UINT8_MAX; start = ends[part++]) {
		next[part] = start;
		ends[part] += start;
	}
	for (uint8_t part = 0; count; part++) {
		for (uint32_t i = next[part]; i < ends[part]; i++, count--) {
			const struct profi_key key = keys[i];
			struct profi_key *place = &keys[next[digit_of(&key, digit)]++];

			keys[i] = *place;
			*place = key;
		}
	}
}

/* Eight bytes of a name, as a weight that puts names in their order. */
static uint64_t weight_of_name(const char *name, size_t offset)
{
	uint64_t word = 0;

	for (; offset && *name; offset--)
		name++;
	for (size_t i = 0; i < sizeof word; i++, name += *name != '\0')
		word = word << CHAR_BIT | (unsigned char)*name;
	return ~word;
}

/* A radix sort. The offset is that of the first bytes of the names that have not been a weight. */
/* NOLINTNEXTLINE(misc-no-recursion): each level takes a digit, or more of the names */
static void sort_from(struct profi_key *keys, uint32_t count, struct profi_key *spare,
		      size_t offset)
{
	unsigned digit;

	if (count <= FEW_KEYS || offset > MOST_NAME_BYTES) {
		profi_sort(keys, count, sizeof *keys, compare_keys, spare);
		return;
	}
	digit = leading_digit(keys, count);
	/* Of many short events, thousands have the same time. */
	if (digit == DIGITS) {
		for (uint32_t i = 0; i < count; i++)
			keys[i].weight = weight_of_name(keys[i].name, offset);
		sort_from(keys, count, spare, offset + sizeof keys->weight);
		return;
	}
	sort_by_digit(keys, count, digit);
	for (uint32_t first = 0, end = 0; first < count; first = end) {
		while (end < count && digit_of(&keys[end], digit) == digit_of(&keys[first], digit))
			end++;
		if (end - first > 1)
			sort_from(keys + first, end - first, spare, offset);
	}
}

void profi_keys_sort(struct profi_key *keys, uint32_t count)
{
	sort_from(keys, count, keys + count, 0);
}
