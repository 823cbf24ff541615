/* SPDX-License-Identifier: MIT */
/* A hash table from a runtime's handles to records that hold their own link. The caller locks. */
#ifndef PROFI_HANDLES_H
#define PROFI_HANDLES_H

#include <stdbool.h>
#include <stddef.h>

/* The first member of a record. */
struct profi_handle {
	struct profi_handle *next;
	const void *key;
};

/* All zero is empty. */
struct profi_handles {
	struct profi_handle **buckets;
	size_t bucket_count; /* a power of two */
	size_t count;        /* an atomic load may read it without the lock */
};

/* A key may be there several times. False for want of memory. */
bool profi_handles_add(struct profi_handles *map, struct profi_handle *link, const void *key);

/* Both give the record, or NULL if there is none. */
void *profi_handles_find(const struct profi_handles *map, const void *key);
void *profi_handles_take(struct profi_handles *map, const void *key);

/* In no particular order. The function must not add to this map or take from it. */
void profi_handles_visit(const struct profi_handles *map, void (*visit)(void *record));

#endif
