/* SPDX-License-Identifier: MIT */
/*
 * The OpenMP runtimes of a process. Plug-ins may each bring their own, and must keep it: a body
 * that one runtime starts would ask the other for its share of the work. None of this takes the
 * loader's lock.
 */
#ifndef PROFI_RUNTIMES_H
#define PROFI_RUNTIMES_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

enum profi_entry {
#define REGION(name, ...) PROFI_ENTRY_##name,
#define OTHER REGION
#include "modules/teams/entries.def"
	PROFI_ENTRIES
};

/* Calls visit for the loaded object that holds an address, and gives its answer or else false. */
bool profi_ask_object_at(uintptr_t address,
			 bool (*visit)(const struct dl_phdr_info *object, void *arg), void *arg);

unsigned profi_runtime_count(void);
bool profi_is_in_libgomp(uintptr_t address);

/* Whether the object is the one that prof run preloads, which only stands in for a runtime. */
bool profi_is_run_loader(const struct dl_phdr_info *object);

/* Of the calling thread. The first also knows a static runtime, and the second goes through all. */
bool profi_is_worker_of_linked_runtime(void);
bool profi_is_worker_of_loaded_runtime(void);

struct profi_binding {
	uintptr_t function; /* 0 if nothing defines it */
	bool is_proven;     /* the object's other calls are bound to the same runtime */
};

/* What the object's call of a name should reach, given the global definition or 0. */
struct profi_binding profi_bind(const struct dl_phdr_info *object, const char *name,
				uintptr_t global);

#endif
