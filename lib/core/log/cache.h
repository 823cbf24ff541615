/* SPDX-License-Identifier: MIT */
/*
 * What lets START stay inline. The cache holds an event's open node, or else the last one used, at
 * the low bits of its id. It grows when events keep displacing each other.
 *
 * Each stage has a permit, which is what the gate holds while it is open. A node starts inline only
 * if the library has put that in its tag, so to make all permits void stops them all at once.
 */
#ifndef PROFI_CACHE_H
#define PROFI_CACHE_H

#include "core/log/changes.h"

/* In a node's tag: no gate has it. */
#define PROFI_TAG_VOID (UINT64_C(1) << 63)

/* What an empty entry holds: it is closed, and of no event. */
extern struct profi_node profi_no_node PROF_IMPL_HIDDEN;

bool profi_cache_create(struct profi_log *log);

/* NULL if it holds none of the event's. For the owner; others take the lock and the next. */
static inline struct profi_node *profi_cached(const struct prof_impl_log *self, prof_event_t event)
{
	struct prof_impl_node *head = self->cache[(uint32_t)event & self->cache_mask];

	return event && (head->tag & PROFI_KEY_EVENT) == (uint32_t)event ? profi_node_of(head)
									 : NULL;
}

struct profi_node *profi_cached_for_reader(const struct profi_log *log,
					   const struct profi_name *event);

void profi_cache_put(struct profi_log *log, struct profi_node *node);

struct profi_node *profi_find_evicted(struct profi_log *log, prof_event_t event);

/* For the log's own thread. NULL if the event is not open there. */
static inline struct profi_node *profi_open_node(struct profi_log *log, prof_event_t event)
{
	struct profi_node *node = profi_cached(&log->head, event);

	if (node)
		return node->head.start_ticks ? node : NULL;
	return log->has_evicted_open ? profi_find_evicted(log, event) : NULL;
}

static inline bool profi_is_permitted(const struct profi_log *log, const struct profi_node *node)
{
	return node->head.tag >> 32 == log->stage_gate >> 32;
}

/* After a change in how a budget treats the node. The library starts the calls of a burst. */
static inline void profi_retag(struct profi_node *node)
{
	node->head.tag &= ~(uint64_t)PROF_IMPL_TAG_UNTIMED;
	if (node->head.skips)
		node->head.tag |= PROF_IMPL_TAG_UNTIMED;
	else if (node->head.key & PROFI_KEY_ESTIMATED)
		node->head.tag |= PROFI_TAG_VOID;
}

/* As a call starts in the present stage. */
static inline void profi_permit(const struct profi_log *log, struct profi_node *node,
				bool is_inline)
{
	node->head.tag = (is_inline ? log->stage_gate : PROFI_TAG_VOID) | (uint32_t)node->event->id;
	profi_retag(node);
}

/* After a change of stage. Both close the gate until the owner has caught up. */
void profi_take_permit(struct profi_log *log);
void profi_void_permits(struct profi_log *log);

/* An event that has several parents usually goes round them in the same order. */
static inline bool profi_try_successor(struct prof_impl_log *self, prof_event_t event)
{
	struct prof_impl_node **entry = &self->cache[(uint32_t)event & self->cache_mask];
	const struct profi_node *last = profi_node_of(*entry);
	struct profi_node *node = last->successor;
	uint64_t tag = prof_impl_gate(self) + (uint32_t)event;

	if (!node || last->head.start_ticks || node->head.below != self->top ||
	    (node->head.tag & ~(uint64_t)PROF_IMPL_TAG_UNTIMED) != tag)
		return false;
	profi_count_change(last);
	PROF_IMPL_STORE(*entry, &node->head);
	prof_impl_push(self, &node->head, node->head.skips ? 1 : prof_impl_ticks());
	return true;
}

#endif
