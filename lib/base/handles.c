/* SPDX-License-Identifier: MIT */
#include "base/handles.h"

#include <stdlib.h>

enum {
	FIRST_BUCKETS = 64
};

static void put(struct profi_handles *map, struct profi_handle *link)
{
	struct profi_handle **bucket = profi_handles_bucket(map, link->key);

	link->next = *bucket;
	*bucket = link;
}

/* Without memory the chains only get longer. */
static void grow(struct profi_handles *map)
{
	size_t count = map->bucket_count ? 2 * map->bucket_count : FIRST_BUCKETS;
	struct profi_handles larger = {calloc(count, sizeof(struct profi_handle *)), count, 0};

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

void profi_handles_visit(const struct profi_handles *map, void (*visit)(void *record))
{
	for (size_t i = 0; i < map->bucket_count; i++)
		for (struct profi_handle *link = map->buckets[i]; link; link = link->next)
			visit(link);
}
