/* SPDX-License-Identifier: MIT */
/*
 * For a runtime that only adds its flops to a variable. Its module must read that wherever a thread
 * enters or leaves an event or a stage, or they would be charged on the wrong side.
 */
#ifndef PROFI_EDGES_H
#define PROFI_EDGES_H

#include "core/state/names.h"

/* NULL until a module has given one. It is called on the thread, just before the step. */
extern void (*profi_edge_reader)(void) PROF_IMPL_HIDDEN;

static inline void profi_read_at_edge(void)
{
	void (*read)(void) = PROFI_LOAD(profi_edge_reader);

	if (PROF_IMPL_UNLIKELY(read != NULL))
		read();
}

/* Then its every START and STOP goes through the library. */
static inline bool profi_has_read_edges(const struct profi_name *event)
{
	return PROF_IMPL_UNLIKELY(PROFI_LOAD(profi_edge_reader) != NULL) &&
	       !profi_has_trait(event, PROFI_NEEDS_NO_READING);
}

#endif
