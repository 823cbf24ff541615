/* SPDX-License-Identifier: MIT */
/* Gives each of an arena's blocks an allocation of its own, so that ASan sees where it ends. */
#include "core/state/arena.h"

#include <stdlib.h>
#include <string.h>

#include "fuzz/fuzz.h"

void *__wrap_profi_arena_take(struct profi_arena *arena, size_t size);
void __wrap_profi_arena_free(struct profi_arena *arena);
void __real_profi_arena_free(struct profi_arena *arena);

static struct block {
	struct block *older;
	const struct profi_arena *arena;
	void *bytes;
} * newest;

void *__wrap_profi_arena_take(struct profi_arena *arena, size_t size)
{
	struct block *block = malloc(sizeof *block);

	REQUIRE(block);
	*block = (struct block){newest, arena, NULL};
	REQUIRE(posix_memalign(&block->bytes, size % 64 ? 8 : 64, size) == 0);
	newest = block;
	return memset(block->bytes, 0, size);
}

void __wrap_profi_arena_free(struct profi_arena *arena)
{
	for (struct block **link = &newest, *block; (block = *link);) {
		if (block->arena != arena) {
			link = &block->older;
			continue;
		}
		*link = block->older;
		free(block->bytes);
		free(block);
	}
	__real_profi_arena_free(arena);
}
