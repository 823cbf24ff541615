/* SPDX-License-Identifier: MIT */
#include "core/arena.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum {
	CACHE_LINE = 64,
	FIRST_CHUNK = 64 << 10,
	LARGEST_CHUNK = 4 << 20,
};

/* The one source of all arena memory. */
static void *map(size_t size)
{
	int saved_errno = errno;
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	errno = saved_errno;
	return memory == MAP_FAILED ? NULL : memory;
}

void *profi_arena_take(struct profi_arena *arena, size_t size)
{
	size_t alignment = size % CACHE_LINE ? sizeof(uint64_t) : CACHE_LINE;
	size_t padding = -(uintptr_t)arena->next & (alignment - 1);
	char *block;

	if (padding + size > arena->left) {
		size_t chunk_size = arena->chunk_size ? arena->chunk_size : FIRST_CHUNK;

		if (size > chunk_size / 4)
			return map(size);
		block = map(chunk_size);
		if (!block)
			return NULL;
		*arena = (struct profi_arena){block, chunk_size,
					      chunk_size < LARGEST_CHUNK ? 2 * chunk_size
									 : chunk_size};
		padding = 0;
	}
	block = arena->next + padding;
	arena->next = block + size;
	arena->left -= padding + size;
	return block;
}

void *profi_arena_grow(struct profi_arena *arena, const void *old, size_t old_size, size_t size)
{
	void *block = profi_arena_take(arena, size);

	if (block && old_size)
		memcpy(block, old, old_size);
	return block;
}
