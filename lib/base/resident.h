/* SPDX-License-Identifier: MIT */
/* Asking the kernel how much memory the process holds. */
#ifndef PROFI_RESIDENT_H
#define PROFI_RESIDENT_H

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
