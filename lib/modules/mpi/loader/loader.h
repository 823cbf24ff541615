/* SPDX-License-Identifier: MIT */
/*
 * The library that prof run preloads. Only the process that makes MPI calls knows which MPI it has,
 * so this one belongs to none: it stands in for each wrapped call, and leads it to the module that
 * fits. It takes no lock, since a call may come from a constructor; threads that race find the
 * same.
 */
#ifndef PROFI_MPI_LOADER_H
#define PROFI_MPI_LOADER_H

#include <stdint.h>

/* Every real MPI has it, and nothing wraps it. A stub of MPI does not. */
#define PROFI_LOADER_LANDMARK "PMPI_Initialized"

/* Any function; it is cast to another type before it is called. */
typedef void (*profi_loader_function)(void);

/* Where one call leads from a range of callers. Plug-ins may each have an MPI or a stub of their
 * own, and must keep it. */
struct profi_loader_target {
	uintptr_t start, size;
	profi_loader_function function;
	const struct profi_loader_target *next;
};

/* next_definition.c. Where a call such as "PMPI_Send" leads when this caller makes it by its plain
 * name, which joins the list. NULL if nothing defines it. */
profi_loader_function profi_loader_add_target(const struct profi_loader_target **targets,
					      const char *name, uintptr_t caller);

/* loader.c. The module's wrapper, which leads to next; or next, if the scope's MPI has none. */
profi_loader_function profi_loader_wrap(void *scope, const char *name, profi_loader_function next);

#endif
