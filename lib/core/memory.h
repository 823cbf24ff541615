/* SPDX-License-Identifier: MIT */
/* The process's resident memory, and the service that charges it to events under PROF_MEMORY. */
#ifndef PROFI_MEMORY_H
#define PROFI_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct profi_memory {
	uint64_t resident_bytes;
	uint64_t peak_bytes; /* since the program began */
};

/*
 * Both may be called on any thread: they take no lock, allocate nothing, keep no descriptor, leave
 * errno alone, and call nothing that the program can replace. Each takes many microseconds.
 */

/* False where it is unavailable. */
bool profi_memory_read(struct profi_memory *memory);

/* Reads one of the kernel's small files, and ends it with a NUL. False on failure. */
bool profi_read_kernel_file(const char *path, char *buffer, size_t size);

#endif
