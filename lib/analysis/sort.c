/* SPDX-License-Identifier: MIT */
/*
 * A key is read as a series of 64-bit words: its group, its weight, and then its name. Keys that
 * tie on one word are sorted by the next. Short events often tie in time and share the start of
 * their names, and there qsort() with strcmp() takes a cache miss for each comparison.
 */
#include "analysis/sort.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
	NAME_LEVEL = 2,
	SHORT_RUN = 48,
	AHEAD = 8, /* of prefetches */
};

/* As a level: the slot ties with the one before it so far. */
#define TIED UINT32_MAX

struct slot {
	uint64_t word;
	uint32_t key;
	uint32_t level; /* on the first slot of a run of ties: the word to sort the run by */
};

static uint64_t word_of(const struct profi_sort_key *key, uint32_t level)
{
	const char *text;
	uint64_t word = 0;

	if (level < NAME_LEVEL)
		return level ? ~key->weight : key->group;
	text = key->name + (size_t)(level - NAME_LEVEL) * sizeof word;
	for (size_t i = 0; i < sizeof word; i++) {
		word = word << 8 | (unsigned char)*text;
		text += *text != '\0';
	}
	return word;
}

static void insertion_sort(struct slot *slots, uint32_t count)
{
	for (uint32_t i = 1; i < count; i++) {
		struct slot slot = slots[i];
		uint32_t j = i;

		for (; j && slots[j - 1].word > slot.word; j--)
			slots[j] = slots[j - 1];
		slots[j] = slot;
	}
}

static void sort_by_byte(struct slot *to, const struct slot *from, uint32_t count, unsigned shift)
{
	uint32_t places[256] = {0};

	for (uint32_t i = 0; i < count; i++)
		places[from[i].word >> shift & 255]++;
	for (uint32_t byte = 0, next = 0; byte < 256; byte++) {
		next += places[byte];
		places[byte] = next - places[byte];
	}
	for (uint32_t i = 0; i < count; i++)
		to[places[from[i].word >> shift & 255]++] = from[i];
}

static void radix_sort(struct slot *slots, struct slot *spare, uint32_t count)
{
	struct slot *from = slots;
	uint64_t varying = 0;

	for (uint32_t i = 1; i < count; i++)
		varying |= slots[i].word ^ slots[0].word;
	for (unsigned shift = 0; shift < 64; shift += 8) {
		struct slot *to = from == slots ? spare : slots;

		if (varying >> shift & 255) {
			sort_by_byte(to, from, count, shift);
			from = to;
		}
	}
	if (from != slots)
		memcpy(slots, from, count * sizeof *slots);
}

/* Sorts a run of ties by its next word, and so splits it into shorter runs. */
static void refine(const struct profi_sort_key *keys, struct slot *run, struct slot *spare,
		   uint32_t count)
{
	uint32_t level = run->level;

	for (uint32_t i = 0; i < count; i++) {
		if (count - i > 2 * AHEAD) {
			__builtin_prefetch(&keys[run[i + 2 * AHEAD].key]);
			if (level >= NAME_LEVEL)
				__builtin_prefetch(keys[run[i + AHEAD].key].name);
		}
		run[i].word = word_of(&keys[run[i].key], level);
	}
	if (count <= SHORT_RUN)
		insertion_sort(run, count);
	else
		radix_sort(run, spare, count);
	for (uint32_t i = 0; i < count; i++) {
		bool name_ended = level >= NAME_LEVEL && !(run[i].word & 255);

		run[i].level =
			i && run[i].word == run[i - 1].word && !name_ended ? TIED : level + 1;
	}
}

uint32_t *profi_sort(const struct profi_sort_key *keys, uint32_t count)
{
	struct slot *slots = calloc((size_t)count + 1, 2 * sizeof *slots);
	uint32_t *sorted = slots ? calloc((size_t)count + 1, sizeof *sorted) : NULL;

	if (!sorted) {
		free(slots);
		return NULL;
	}
	for (uint32_t i = 0; i < count; i++)
		slots[i] = (struct slot){0, i, i ? TIED : 0};
	for (uint32_t first = 0; first < count;) {
		uint32_t end = first + 1;

		while (end < count && slots[end].level == TIED)
			end++;
		if (end - first > 1) {
			refine(keys, slots + first, slots + count, end - first);
		} else {
			sorted[first] = slots[first].key;
			first++;
		}
	}
	free(slots);
	return sorted;
}
