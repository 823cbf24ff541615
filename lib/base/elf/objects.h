/* SPDX-License-Identifier: MIT */
/*
 * The objects that the process has loaded. Unlike dladdr, these calls do not take the lock that a
 * thread holds while it runs a library's constructors.
 */
#ifndef PROFI_OBJECTS_H
#define PROFI_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct profi_object {
	const char *path; /* empty for the program itself */
	uintptr_t bias;
	uintptr_t start, size; /* of the segment with the address that it was found by */
	const ElfW(Phdr) * headers;
	size_t header_count;
};

/* The segment that holds an address, or NULL. */
const ElfW(Phdr) * profi_segment_at(const struct dl_phdr_info *object, uintptr_t address);

bool profi_object_at(uintptr_t address, struct profi_object *object);

/* dlopen, which does take that lock. It leaves no error behind, and a static program gets NULL. */
void *profi_object_open(const char *name, int flags);

/* How many objects the process has unloaded. While that is the same, so are their addresses. */
uint64_t profi_object_unloads(void);

/* A number that is never 0, and rises whenever an object is loaded or unloaded. */
uint64_t profi_object_changes(void);

static inline uint64_t profi_changes_of(const struct dl_phdr_info *any_object)
{
	return any_object->dlpi_adds + any_object->dlpi_subs + 1;
}

#endif
