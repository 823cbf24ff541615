/* SPDX-License-Identifier: MIT */
/* Finding and adding the nodes of a thread's call tree. */
#ifndef PROFI_TREE_H
#define PROFI_TREE_H

#include "core/record/log.h"

/*
 * The node for a call of the event that starts now; NULL, and a problem, if none. The first
 * puts it under a copy of another thread's path, whose nodes this thread never opens.
 */
struct profi_node *profi_tree_graft(struct profi_log *log, struct profi_name *event,
				    const struct profi_node *context);
struct profi_node *profi_tree_node(struct profi_log *log, struct profi_name *event,
				   const char *file, int line);

/* The same for figures that are added without opening a call. The event must not be open. */
struct profi_node *profi_tree_place(struct profi_log *log, struct profi_name *event);

#endif
