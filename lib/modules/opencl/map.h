/* SPDX-License-Identifier: MIT */
/* A hash table from OpenCL's handles to records that hold their own link. The caller locks. */
#ifndef PROFI_OPENCL_MAP_H
#define PROFI_OPENCL_MAP_H

#include <stdbool.h>
#include <stddef.h>

/* The first member of a record. */
struct profi_cl_link {
	struct profi_cl_link *next;
	const void *key;
};

/* All zero is empty. */
struct profi_cl_map {
	struct profi_cl_link **buckets;
	unsigned bits;
	size_t count;
};

/* A key may be there several times. False for want of memory. */
bool profi_cl_map_add(struct profi_cl_map *map, struct profi_cl_link *link, const void *key);

/* Both give the record, or NULL if there is none. */
void *profi_cl_map_find(const struct profi_cl_map *map, const void *key);
void *profi_cl_map_take(struct profi_cl_map *map, const void *key);

#endif
