/* SPDX-License-Identifier: MIT */
#include "core/arena.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "profile/pages.h"

enum {
	CACHE_LINE = 64,
	FIRST_CHUNK = 64 << 10,
	LARGEST_CHUNK = 16 << 20,
};

/* The first cache line of a mapping. */
struct profi_chunk {
	struct profi_chunk *older;
	size_t size;
};

/* The one source of all arena memory. Gives the room after the header. */
static char *add_chunk(struct profi_arena *arena, size_t size)
{
	int saved_errno = errno;
	struct profi_chunk *chunk =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	errno = saved_errno;
	if (chunk == MAP_FAILED)
		return NULL;
	profi_on_huge_pages(chunk, size);
	*chunk = (struct profi_chunk){arena->newest_chunk, size};
	arena->newest_chunk = chunk;
	return (char *)chunk + CACHE_LINE;
}

static void begin_chunk(struct profi_arena *arena, char *room, size_t size)
{
	arena->next = room;
	arena->left = size - CACHE_LINE;
	arena->chunk_size = size < LARGEST_CHUNK ? 2 * size : size;
}

void *profi_arena_take(struct profi_arena *arena, size_t size)
{
	size_t alignment = size % CACHE_LINE ? sizeof(uint64_t) : CACHE_LINE;
	size_t padding = -(uintptr_t)arena->next & (alignment - 1);
	char *block;

	if (padding + size > arena->left) {
		size_t chunk_size = arena->chunk_size ? arena->chunk_size : FIRST_CHUNK;

		if (size > chunk_size / 4)
			return add_chunk(arena, CACHE_LINE + size);
		block = add_chunk(arena, chunk_size);
		if (!block)
			return NULL;
		begin_chunk(arena, block, chunk_size);
		padding = 0;
	}
	block = arena->next + padding;
	arena->next = block + size;
	arena->left -= padding + size;
	return block;
}

void profi_arena_empty(struct profi_arena *arena)
{
	struct profi_chunk *chunk = arena->newest_chunk;
	size_t unused;

	if (!chunk)
		return;
	unused = chunk->older ? 0 : arena->left;
	while (chunk->older) {
		struct profi_chunk *older = chunk->older;

		munmap(chunk, chunk->size);
		chunk = older;
	}
	arena->newest_chunk = chunk;
	begin_chunk(arena, memset((char *)chunk + CACHE_LINE, 0, chunk->size - CACHE_LINE - unused),
		    chunk->size);
}

void *profi_arena_grow(struct profi_arena *arena, const void *old, size_t old_size, size_t size)
{
	void *block = profi_arena_take(arena, size);

	if (block && old_size)
		memcpy(block, old, old_size);
	return block;
}
