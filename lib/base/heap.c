/* SPDX-License-Identifier: MIT */
#include "base/heap.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/numbers.h"
#include "base/pages.h"

enum {
	GRAIN = 16,
	FINE_CLASSES = 64, /* a grain apart; each of the others is twice the last */
	CLASSES = FINE_CLASSES + 9,
	LARGEST_CLASS = FINE_CLASSES * GRAIN << (CLASSES - 1 - FINE_CLASSES),
	FIRST_SLAB = 1 << 20,
	MAPPINGS = 512,
};

/* Before each of prof's own blocks. One above the largest class is a mapping to itself. */
struct header {
	_Alignas(GRAIN) size_t size; /* with the header */
	struct header *next_free;
};

struct profi_heap {
	uintptr_t owner; /* the thread that has left malloc, or 0; it alone writes the rest */
	char *next;
	size_t left, slab_bytes;
	struct header *free[CLASSES];
	unsigned mapping_count;
	struct mapping {
		uintptr_t start;
		size_t size; /* 0 if the place is vacant */
	} mappings[MAPPINGS];
};

struct profi_heap profi_own_heap, *profi_heap = &profi_own_heap;

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

static bool has_left_malloc(const struct profi_heap *heap)
{
	uintptr_t owner = LOAD(heap->owner);

	return owner && owner == (uintptr_t)pthread_self();
}

/* NULL if the block is malloc's. */
static struct mapping *mapping_of(struct profi_heap *heap, const void *block)
{
	for (unsigned i = LOAD(heap->mapping_count); i--;)
		if ((uintptr_t)block - LOAD(heap->mappings[i].start) < LOAD(heap->mappings[i].size))
			return &heap->mappings[i];
	return NULL;
}

static void *place(struct mapping *mapping, void *start, size_t size)
{
	PROF_IMPL_STORE(mapping->start, (uintptr_t)start);
	PROF_IMPL_STORE(mapping->size, size);
	return start;
}

static void *map(struct profi_heap *heap, size_t size)
{
	unsigned at = 0;
	void *start;

	while (at < heap->mapping_count && heap->mappings[at].size)
		at++;
	if (at == MAPPINGS)
		return NULL;
	start = profi_map(size);
	if (!start)
		return NULL;
	if (at == heap->mapping_count)
		PROF_IMPL_STORE(heap->mapping_count, at + 1);
	return place(&heap->mappings[at], start, size);
}

static bool add_slab(struct profi_heap *heap)
{
	size_t size = profi_max(FIRST_SLAB, heap->slab_bytes / 4);
	char *slab = map(heap, size);

	if (!slab)
		return false;
	heap->next = slab;
	heap->left = size;
	heap->slab_bytes += size;
	return true;
}

/* Rounds the size up to that of its class. */
static unsigned class_of(size_t *size)
{
	unsigned number = (unsigned)profi_min((*size + GRAIN - 1) / GRAIN, FINE_CLASSES);
	size_t rounded = (size_t)number * GRAIN;

	for (; rounded < *size; rounded *= 2)
		number++;
	*size = rounded;
	return number;
}

static struct header *take_small(struct profi_heap *heap, size_t *size)
{
	struct header **list = &heap->free[class_of(size)], *header = *list;

	if (header) {
		*list = header->next_free;
		return memset(header, 0, *size);
	}
	if (heap->left < *size && !add_slab(heap))
		return NULL;
	header = (struct header *)heap->next;
	heap->next += *size;
	heap->left -= *size;
	return header;
}

/* Zeroed. */
static void *take(struct profi_heap *heap, size_t size)
{
	struct header *header;

	if (__builtin_add_overflow(size, sizeof *header, &size))
		return NULL;
	header = size > LARGEST_CLASS ? map(heap, size) : take_small(heap, &size);
	if (!header)
		return NULL;
	header->size = size;
	return header + 1;
}

static void give_back(struct profi_heap *heap, struct mapping *mapping, struct header *header)
{
	size_t size = header->size;
	struct header **list;

	if (size > LARGEST_CLASS) {
		PROF_IMPL_STORE(mapping->size, 0);
		munmap(header, size);
		return;
	}
	list = &heap->free[class_of(&size)];
	header->next_free = *list;
	*list = header;
}

/* The kernel moves the pages, so the old and the new size are never needed at once. */
static void *remap(struct mapping *mapping, struct header *header, size_t size)
{
	struct header *moved;

	PROF_IMPL_STORE(mapping->size, 0);
	moved = mremap(header, header->size, size, MREMAP_MAYMOVE);
	if (moved == MAP_FAILED) {
		place(mapping, header, header->size);
		return NULL;
	}
	moved->size = size;
	place(mapping, moved, size);
	return moved + 1;
}

void *profi_malloc(size_t size)
{
	struct profi_heap *heap = LOAD(profi_heap);

	return has_left_malloc(heap) ? take(heap, size) : malloc(size);
}

void *profi_calloc(size_t count, size_t size)
{
	struct profi_heap *heap = LOAD(profi_heap);

	if (!has_left_malloc(heap))
		return calloc(count, size);
	return __builtin_mul_overflow(count, size, &size) ? NULL : take(heap, size);
}

char *profi_strdup(const char *text)
{
	size_t size = strlen(text) + 1;
	char *copy = profi_malloc(size);

	return copy ? memcpy(copy, text, size) : NULL;
}

/* A block is abandoned if the other heap has it. */
void profi_free(void *block)
{
	struct profi_heap *heap = LOAD(profi_heap);
	struct mapping *mapping;
	bool has_left;

	if (!block)
		return;
	mapping = mapping_of(heap, block);
	has_left = has_left_malloc(heap);
	if (mapping && has_left)
		give_back(heap, mapping, (struct header *)block - 1);
	else if (!mapping && !has_left)
		free(block);
}

void *profi_realloc(void *block, size_t size)
{
	struct profi_heap *heap = LOAD(profi_heap);
	struct mapping *mapping = mapping_of(heap, block);
	bool has_left = has_left_malloc(heap);
	struct header *header;
	void *larger;

	if (!mapping && !has_left)
		return realloc(block, size);
	if (!mapping)
		return block ? NULL : take(heap, size);
	header = (struct header *)block - 1;
	if (size <= header->size - sizeof *header)
		return block;
	if (has_left && header->size > LARGEST_CLASS && size < SIZE_MAX / 2)
		return remap(mapping, header, size + sizeof *header);
	larger = profi_malloc(size);
	if (larger) {
		memcpy(larger, block, header->size - sizeof *header);
		profi_free(block);
	}
	return larger;
}

void profi_heap_reserve(void)
{
	if (!profi_heap->slab_bytes)
		add_slab(profi_heap);
}

void profi_heap_leave_malloc(void)
{
	PROF_IMPL_STORE(profi_heap->owner, (uintptr_t)pthread_self());
}

void profi_heap_use_malloc(void)
{
	PROF_IMPL_STORE(profi_heap->owner, 0);
}

bool profi_heap_has_left_malloc(void)
{
	return has_left_malloc(LOAD(profi_heap));
}
