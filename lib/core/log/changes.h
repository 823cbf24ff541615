/* SPDX-License-Identifier: MIT */
/*
 * Which nodes may have changed, so that neither a query nor a reset need look at all of them.
 *
 * An event's nodes, and likewise the roots of stages, lie in a tree of groups in the order of their
 * creation. Each group counts the changes below it. Inline code counts none, so a node that is in
 * the cache, and the root of the present stage, may have changed at any time.
 *
 * A reset leaves the nodes idle, and the next one clears only those that were used in between.
 */
#ifndef PROFI_CHANGES_H
#define PROFI_CHANGES_H

#include "core/log/log.h"

enum {
	PROFI_GROUP_SIZE = 8, /* an event with no more nodes than this has no groups */
	PROFI_GROUP_LEVELS = 5,
};

struct profi_group {
	struct profi_group *parent; /* NULL at the highest level */
	struct profi_group *older;  /* with the same parent */
	void *newest;               /* a node at level 0, and a group above it */
	uint64_t changes;           /* by the log's thread */
	uint64_t edits;             /* by any, under the lock */
	/* So that a query passes over groups that lack its stage: of many stages, and of a few. */
	int32_t least_stage, most_stage;
	uint32_t stage_bits;
	uint16_t level, count;
};

static inline uint32_t profi_stage_bit(int32_t stage)
{
	return 1U << stage % 32;
}

/* For a node that has its stage and same_event, before others can see it. False without memory. */
bool profi_group_join(struct profi_log *log, struct profi_node *node);

/* By the log's thread, after it has changed the node. */
static inline void profi_count_change(const struct profi_node *node)
{
	for (struct profi_group *group = profi_extras(node)->group; PROF_IMPL_UNLIKELY(group);
	     group = group->parent)
		PROF_IMPL_STORE(group->changes, group->changes + 1);
}

/* The same by any thread, with the lock. */
void profi_count_edit(const struct profi_node *node);

void profi_note_use(struct profi_log *log, struct profi_node *node);

/* By the log's thread: after a change, and before inline code can make any. */
static inline void profi_touch(struct profi_log *log, struct profi_node *node)
{
	if (PROF_IMPL_UNLIKELY(node->is_idle))
		profi_note_use(log, node);
	profi_count_change(node);
}

/* With the lock. Clears each node and root that may hold figures, and leaves it idle unless open.
 */
void profi_clear_used(struct profi_log *log, void (*clear)(struct profi_node *node, uint64_t ticks),
		      uint64_t ticks);

#endif
