/* SPDX-License-Identifier: MIT */
#include "base/handles.h"

#include <stdlib.h>

#include "base/hash.h"

enum {
	FIRST_BUCKETS = 64
};

static struct profi_handle **bucket_of(const struct profi_handles *map, const void *key)
{
	return &map->buckets[profi_hash_mix(0, (uintptr_t)key) & (map->bucket_count - 1)];
}

static void put(struct profi_handles *map, struct profi_handle *link)
{
	struct profi_handle **bucket = bucket_of(map, link->key);

	link->next = *bucket;
	*bucket = link;
}

/* Without memory the chains only get longer. */
static void grow(struct profi_handles *map)
{
	struct profi_handles larger = {.bucket_count = map->buckets ? 2 * map->bucket_count
								    : FIRST_BUCKETS};

	larger.buckets = calloc(larger.bucket_count, sizeof(struct profi_handle *));
	if (!larger.buckets)
		return;
	for (size_t i = 0; i < map->bucket_count; i++) {
		for (struct profi_handle *link = map->buckets[i], *next; link; link = next) {
			next = link->next;
			put(&larger, link);
		}
	}
	free(map->buckets);
	map->buckets = larger.buckets;
	map->bucket_count = larger.bucket_count;
}

bool profi_handles_add(struct profi_handles *map, struct profi_handle *link, const void *key)
{
	if (map->count >= map->bucket_count)
		grow(map);
	if (!map->buckets)
		return false;
	link->key = key;
	put(map, link);
	__atomic_store_n(&map->count, map->count + 1, __ATOMIC_RELAXED);
	return true;
}

static struct profi_handle **place_of(const struct profi_handles *map, const void *key)
{
	struct profi_handle **place = bucket_of(map, key);

	while (*place && (*place)->key != key)
		place = &(*place)->next;
	return place;
}

void *profi_handles_find(const struct profi_handles *map, const void *key)
{
	return map->count ? *place_of(map, key) : NULL;
}

void *profi_handles_take(struct profi_handles *map, const void *key)
{
	struct profi_handle **place = map->count ? place_of(map, key) : NULL;
	struct profi_handle *link = place ? *place : NULL;

	if (link) {
		*place = link->next;
		__atomic_store_n(&map->count, map->count - 1, __ATOMIC_RELAXED);
	}
	return link;
}

void profi_handles_visit(const struct profi_handles *map, void (*visit)(void *record))
{
	for (size_t i = 0; i < map->bucket_count; i++)
		for (struct profi_handle *link = map->buckets[i]; link; link = link->next)
			visit(link);
}
