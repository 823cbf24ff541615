/* SPDX-License-Identifier: MIT */
/* Sorting what a report lists, in linear time where that is long. */
#ifndef PROFI_KEYS_H
#define PROFI_KEYS_H

#include <stdint.h>

struct profi_key {
	uint32_t group;    /* first, ascending */
	uint32_t position; /* of the item that the key stands for */
	uint64_t weight;   /* second, descending */
	const char *name;  /* third; no two keys of a group have the same */
};

/* The array has room for half as many keys again. The weights are overwritten. */
void profi_keys_sort(struct profi_key *keys, uint32_t count);

#endif
