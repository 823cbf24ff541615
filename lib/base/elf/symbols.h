/* SPDX-License-Identifier: MIT */
/*
 * The functions of an ELF file. The file is read and not mapped, since it may be cut short at any
 * time. Nothing here calls malloc or takes a lock, so a process's last report can use it.
 */
#ifndef PROFI_SYMBOLS_H
#define PROFI_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct profi_symbol {
	uint64_t start, size; /* as the file was linked */
	const char *name;
	bool is_global;
};

struct profi_symbols {
	size_t bytes; /* of the mapping that holds all of it */
	size_t count;
	bool is_whole; /* the file has not been stripped, so its static functions are there too */
	struct profi_symbol items[];
};

/* All, or only those that hold an address. NULL if there is none, or the file is not native ELF. */
#define PROFI_ALL_SYMBOLS UINT64_MAX
struct profi_symbols *profi_symbols_read(int fd, uint64_t address);
void profi_symbols_free(struct profi_symbols *symbols);

/* The function that holds an address, or NULL. The symbols may be NULL too. */
const struct profi_symbol *profi_symbol_at(const struct profi_symbols *symbols, uint64_t address);

#endif
