/* SPDX-License-Identifier: MIT */
/* Finding and adding the nodes of a thread's call tree. */
#ifndef PROFI_TREE_H
#define PROFI_TREE_H

#include "core/log/log.h"

/* The name of a marker. */
#define PROFI_OTHER_PATHS "(other paths)"

/* The node for a call of the event that starts now; NULL, and a problem, if none. */
struct profi_node *profi_tree_node(struct profi_log *log, struct profi_name *event,
				   const char *file, int line);

/* The same for figures that are added without opening a call. The event must not be open. */
struct profi_node *profi_tree_place(struct profi_log *log, struct profi_name *event);

/* The same anywhere in the tree. Without an event it adds a guest. */
struct profi_node *profi_tree_child(struct profi_log *log, struct profi_node *parent,
				    struct prof_impl_stage *stage, struct profi_name *event,
				    bool is_folded);

#endif
