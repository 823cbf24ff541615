/* SPDX-License-Identifier: MIT */
/* A hash table from a runtime's handles to records that hold their own link. The caller locks. */
#ifndef PROFI_HANDLES_H
#define PROFI_HANDLES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/hash.h"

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

/* In no particular order. The function must not add to this map or take from it. */
void profi_handles_visit(const struct profi_handles *map, void (*visit)(void *record));

static inline struct profi_handle **profi_handles_bucket(const struct profi_handles *map,
							 const void *key)
{
	return &map->buckets[profi_hash_mix(0, (uintptr_t)key) & (map->bucket_count - 1)];
}

static inline struct profi_handle **profi_handles_place(const struct profi_handles *map,
							const void *key)
{
	struct profi_handle **place = profi_handles_bucket(map, key);

	while (*place && (*place)->key != key)
		place = &(*place)->next;
	return place;
}

/* Both give the record, or NULL if there is none. */
static inline void *profi_handles_find(const struct profi_handles *map, const void *key)
{
	return map->count ? *profi_handles_place(map, key) : NULL;
}

static inline void *profi_handles_take(struct profi_handles *map, const void *key)
{
	struct profi_handle **place = map->count ? profi_handles_place(map, key) : NULL;
	struct profi_handle *link = place ? *place : NULL;

	if (link) {
		*place = link->next;
		__atomic_store_n(&map->count, map->count - 1, __ATOMIC_RELAXED);
	}
	return link;
}

#endif
