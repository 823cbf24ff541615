/* SPDX-License-Identifier: MIT */
#include "core/state/arena.h"

#include <string.h>
#include <sys/mman.h>

#include "base/pages.h"
#include "core/state/lock.h"
#include "core/state/observer.h"

enum {
	CACHE_LINE = 64,
	FIRST_CHUNK = 64 << 10,
	LAST_DOUBLED_CHUNK = 1 << 20,
	LARGEST_CHUNK = 16 << 20,
	LARGEST_SMALL_BLOCK = 64 << 10, /* any larger one has a chunk to itself */
	SMALLEST_SPARE = 256,
};

/* At the start of such a block, which is used from its end. */
struct profi_spare {
	struct profi_spare *older;
	size_t size;
};

static struct profi_chunk *map_chunk(size_t size)
{
	struct profi_chunk *chunk = profi_map(size);

	if (!chunk)
		return NULL;
	profi_on_huge_pages(chunk, size);
	*chunk = (struct profi_chunk){.size = size, .self = chunk};
	return chunk;
}

/* The one source of all arena memory. Gives the room after the header. */
static char *add_chunk(struct profi_arena *arena, size_t size)
{
	PROFI_KEEP_ERRNO();
	struct profi_chunk *chunk = NULL;

	PROFI_EACH_OBSERVER (observer, take_chunk)
		chunk = arena->is_shared ? observer->take_chunk(size) : NULL;
	if (!chunk)
		chunk = map_chunk(size);
	if (!chunk)
		return NULL;
	if (arena->is_shared && !chunk->is_shared)
		PROFI_TELL(share_chunk, (chunk));
	chunk->older = arena->newest_chunk;
	PROF_IMPL_STORE(arena->newest_chunk, chunk);
	return (char *)chunk + CACHE_LINE;
}

/* Four sizes to each power of two, so that chunks which an observer keeps are soon used again. */
static size_t own_chunk_size(size_t size)
{
	size_t step = (size_t)1 << (61 - __builtin_clzll(size));

	return (size + step - 1) / step * step;
}

/* What is mapped and unused counts against a program's limit, so it is kept to a few percent. */
static size_t next_chunk_size(size_t size)
{
	if (size < LAST_DOUBLED_CHUNK)
		return 2 * size;
	return size < LARGEST_CHUNK ? size + size / LAST_DOUBLED_CHUNK * (FIRST_CHUNK / 2) : size;
}

static void begin_chunk(struct profi_arena *arena, char *room, size_t size)
{
	arena->next = room;
	arena->left = size - CACHE_LINE;
	arena->chunk_size = next_chunk_size(size);
}

/* Only whole cache lines, which leave the rest aligned. */
static void *take_spare(struct profi_arena *arena, size_t size)
{
	struct profi_spare *spare = arena->spare;

	if (!spare || size % CACHE_LINE || size > spare->size)
		return NULL;
	spare->size -= size;
	if (spare->size < SMALLEST_SPARE)
		arena->spare = spare->older;
	return memset((char *)spare + spare->size, 0, size);
}

void *profi_arena_take(struct profi_arena *arena, size_t size)
{
	size_t alignment = size % CACHE_LINE ? sizeof(uint64_t) : CACHE_LINE;
	size_t padding = -(uintptr_t)arena->next & (alignment - 1);
	char *block = take_spare(arena, size);

	if (block)
		return block;
	if (padding + size > arena->left || size > LARGEST_SMALL_BLOCK) {
		size_t chunk_size = arena->chunk_size ? arena->chunk_size : FIRST_CHUNK;

		if (size > chunk_size / 4 || size > LARGEST_SMALL_BLOCK)
			return add_chunk(arena, own_chunk_size(CACHE_LINE + size));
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

static void drop_newest_chunk(struct profi_arena *arena)
{
	struct profi_chunk *chunk = arena->newest_chunk;

	arena->newest_chunk = chunk->older;
	if (chunk->is_shared)
		PROFI_TELL(keep_chunk, (chunk));
	else
		munmap(chunk, chunk->size);
}

/* A reader of the file behind a chunk may still be in it. */
void profi_arena_give_back(struct profi_arena *arena, void *block, size_t size)
{
	PROFI_KEEP_ERRNO();
	struct profi_chunk **link = &arena->newest_chunk, *chunk;

	if (size <= LARGEST_SMALL_BLOCK) {
		if (size >= SMALLEST_SPARE && size % CACHE_LINE == 0) {
			*(struct profi_spare *)block = (struct profi_spare){arena->spare, size};
			arena->spare = block;
		}
		return;
	}
	chunk = (struct profi_chunk *)((char *)block - CACHE_LINE);
	profi_lock();
	if (!arena->is_shared && !chunk->offset) {
		while (*link != chunk)
			link = &(*link)->older;
		PROF_IMPL_STORE(*link, chunk->older);
		munmap(chunk, chunk->size);
	}
	profi_unlock();
}

void profi_arena_free(struct profi_arena *arena)
{
	while (arena->newest_chunk)
		drop_newest_chunk(arena);
	*arena = (struct profi_arena){0};
}

void profi_arena_empty(struct profi_arena *arena, size_t kept)
{
	size_t unused = arena->newest_chunk->older ? 0 : arena->left;
	struct profi_chunk *chunk;

	while (arena->newest_chunk->older)
		drop_newest_chunk(arena);
	chunk = arena->newest_chunk;
	arena->spare = NULL;
	begin_chunk(arena, (char *)chunk + CACHE_LINE + kept, chunk->size);
	arena->left -= kept;
	memset(arena->next, 0, arena->left - unused);
}

void *profi_arena_grow(struct profi_arena *arena, const void *old, size_t old_size, size_t size)
{
	void *block = profi_arena_take(arena, size);

	if (block && old_size)
		memcpy(block, old, old_size);
	return block;
}
