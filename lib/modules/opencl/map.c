/* SPDX-License-Identifier: MIT */
#include "modules/opencl/map.h"

#include <stdint.h>
#include <stdlib.h>

enum {
	FIRST_BITS = 6
};

static size_t bucket_count(const struct profi_cl_map *map)
{
	return map->buckets ? (size_t)1 << map->bits : 0;
}

static struct profi_cl_link **bucket_of(const struct profi_cl_map *map, const void *key)
{
	return &map->buckets[(uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - map->bits)];
}

static void put(struct profi_cl_map *map, struct profi_cl_link *link)
{
	struct profi_cl_link **bucket = bucket_of(map, link->key);

	link->next = *bucket;
	*bucket = link;
	map->count++;
}

/* Without memory the chains only get longer. */
static void grow(struct profi_cl_map *map)
{
	struct profi_cl_map larger = {.bits = map->buckets ? map->bits + 1 : FIRST_BITS};

	larger.buckets = calloc((size_t)1 << larger.bits, sizeof(struct profi_cl_link *));
	if (!larger.buckets)
		return;
	for (size_t i = 0; i < bucket_count(map); i++) {
		for (struct profi_cl_link *link = map->buckets[i], *next; link; link = next) {
			next = link->next;
			put(&larger, link);
		}
	}
	free(map->buckets);
	*map = larger;
}

bool profi_cl_map_add(struct profi_cl_map *map, struct profi_cl_link *link, const void *key)
{
	if (map->count >= bucket_count(map))
		grow(map);
	if (!map->buckets)
		return false;
	link->key = key;
	put(map, link);
	return true;
}

static struct profi_cl_link **place_of(const struct profi_cl_map *map, const void *key)
{
	struct profi_cl_link **place = bucket_of(map, key);

	while (*place && (*place)->key != key)
		place = &(*place)->next;
	return place;
}

void *profi_cl_map_find(const struct profi_cl_map *map, const void *key)
{
	return map->count ? *place_of(map, key) : NULL;
}

void *profi_cl_map_take(struct profi_cl_map *map, const void *key)
{
	struct profi_cl_link **place = map->count ? place_of(map, key) : NULL;
	struct profi_cl_link *link = place ? *place : NULL;

	if (link) {
		*place = link->next;
		map->count--;
	}
	return link;
}
