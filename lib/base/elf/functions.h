/* SPDX-License-Identifier: MIT */
/*
 * Naming the function at an address, for modules. dladdr will not do: it knows only exported
 * functions, and takes the lock that a thread holds while it runs a library's constructors.
 */
#ifndef PROFI_FUNCTIONS_H
#define PROFI_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A loaded object's file, and its program headers as the loader has them. */
struct profi_object_file {
	int fd;
	const void *headers;
	size_t header_count;
};

/*
 * Gives the symbol that holds an address, counted from the object's load address, and how far into
 * it that lies. False if there is none, or the file is no longer the one that was loaded.
 */
bool profi_function_at(const struct profi_object_file *file, uintptr_t address, char *name,
		       size_t size, uintptr_t *offset);

#endif
