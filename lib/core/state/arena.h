/* SPDX-License-Identifier: MIT */
/*
 * The memory behind logs, names and problems. Records are never freed or moved one by one, so a
 * reader may follow any pointer that it has seen, and it does not come from malloc, which a program
 * may be timing. A record is filled before one store links it in, so the contents make sense at
 * every instruction.
 */
#ifndef PROFI_ARENA_H
#define PROFI_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first cache line of a mapping. */
struct profi_chunk {
	struct profi_chunk *older;
	size_t size;
	struct profi_chunk *self; /* tells a reader in another process what pointers mean */
	uint64_t offset;          /* in the file behind it, or 0 if it has no place there */
	bool is_shared;           /* that file is behind it now */
};

/* All zero is empty. One thread at a time may use it. */
struct profi_arena {
	char *next;
	size_t left;
	size_t chunk_size;
	struct profi_chunk *newest_chunk;
	struct profi_spare *spare; /* blocks that were given back */
	bool is_shared;            /* an observer puts a file behind new chunks */
};

/* Zeroed memory, or NULL. A multiple of 64 bytes begins a cache line. */
void *profi_arena_take(struct profi_arena *arena, size_t size);

/* A larger copy; the old block stays readable. Doubling keeps the waste below what is in use. */
void *profi_arena_grow(struct profi_arena *arena, const void *old, size_t old_size, size_t size);

/* For an array that has been outgrown, and that only its owner and the lock's holder ever read. */
void profi_arena_give_back(struct profi_arena *arena, void *block, size_t size);

/* Takes back every block but the first, of this size. The same next blocks can be had again. */
void profi_arena_empty(struct profi_arena *arena, size_t kept);

void profi_arena_free(struct profi_arena *arena);

#endif
