/* SPDX-License-Identifier: MIT */
/*
 * Which file an address of code is from. What is found stays true after the file has been unloaded.
 * It goes by the kernel's list of mappings, since a signal handler cannot ask the loader.
 */
#ifndef PROFI_CODE_H
#define PROFI_CODE_H

#include <stdbool.h>
#include <stdint.h>

/* It lasts for the process. */
struct profi_code_file {
	struct profi_code_file *older;
	struct profi_symbols *symbols;         /* once they have been read */
	struct profi_readable_names *readable; /* these two are naming.c's */
	bool is_prepared;
	uint64_t inode;
	uint64_t version; /* of the file at its path, when it was first seen; 0 if it was gone */
	bool is_program;
	const char *name; /* without its folder; or such as "[vdso]" */
	char path[];
};

struct profi_code {
	struct profi_code_file *file; /* NULL if the address was in no mapping */
	uint64_t offset;
};

/*
 * The lock for the next two calls, whose holder takes no other. False if the time runs out, or if a
 * signal handler has interrupted the holder.
 */
bool profi_code_lock(void);
bool profi_code_lock_within(long milliseconds);
void profi_code_unlock(void);
void profi_code_after_fork(void);

struct profi_code profi_code_at(uintptr_t address);

/* After a library has been unloaded, since another may take its addresses. */
void profi_code_forget_addresses(void);

/* The first of the two, for a caller without the lock. */
struct profi_code profi_code_find(uintptr_t address);

/* A descriptor, or a negative number if the file is no longer the one that was mapped. */
int profi_code_open(const struct profi_code_file *file);

#endif
