/* SPDX-License-Identifier: MIT */
/* Asking the kernel how much memory the process holds. */
#ifndef PROFI_RESIDENT_H
#define PROFI_RESIDENT_H

#include <stdbool.h>
#include <stdint.h>

struct profi_memory {
	uint64_t resident_bytes;
	uint64_t peak_bytes; /* since the program began */
};

/* False where it is unavailable. It is as safe, and as slow, as profi_read_kernel_file(). */
bool profi_memory_read_slowly(struct profi_memory *memory);

/* The same in a tenth of the time. It keeps a descriptor among those of the program. */
bool profi_memory_read(struct profi_memory *memory);

/* In the child of a fork, where that descriptor tells of the parent. */
void profi_memory_leave_parent(void);

#endif
