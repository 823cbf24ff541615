/* SPDX-License-Identifier: MIT */
#ifndef PROFI_SORT_H
#define PROFI_SORT_H

#include <stdint.h>

struct profi_sort_key {
	uint32_t group;    /* first, ascending */
	uint32_t position; /* of the item that the key stands for */
	uint64_t weight;   /* second, descending */
	const char *name;  /* third, as strcmp() orders */
};

/* Gives the keys' places in sorted order, in a new array. NULL: no memory. */
uint32_t *profi_sort(const struct profi_sort_key *keys, uint32_t count);

#endif
