/* SPDX-License-Identifier: MIT */
/*
 * For a preloaded library that stands in for another's function: finding the definition that a
 * caller would have reached without it. This takes no lock of its own, since a call may come from a
 * constructor; threads that race find the same.
 */
#ifndef PROFI_NEXT_DEFINITION_H
#define PROFI_NEXT_DEFINITION_H

#include <stdint.h>

/* Any function; it is cast to another type before it is called. */
typedef void (*profi_any_function)(void);

/* The library that is stood in for. */
struct profi_replaced {
	const char *landmark; /* a function that it has, and that no stub or wrapper of it has */
	/* What to call in place of next. The scope is for dlsym, and lasts for this call. */
	profi_any_function (*wrap)(void *scope, const char *name, profi_any_function next);
};

/* Where one call leads from a range of callers. Plug-ins may each have a library or a stub of their
 * own, and must keep it. */
struct profi_target {
	uintptr_t start, size;
	profi_any_function function;
	const struct profi_target *next;
};

/* Where the call leads from this caller, which joins the list. NULL if nothing defines it. */
profi_any_function profi_target_add(const struct profi_target **targets,
				    const struct profi_replaced *library, const char *name,
				    uintptr_t caller);

static inline profi_any_function profi_target_of(const struct profi_target **targets,
						 const struct profi_replaced *library,
						 const char *name, uintptr_t caller)
{
	const struct profi_target *target = __atomic_load_n(targets, __ATOMIC_ACQUIRE);

	for (; target; target = target->next)
		if (caller - target->start < target->size)
			return target->function;
	return profi_target_add(targets, library, name, caller);
}

#endif
