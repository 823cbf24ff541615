/* SPDX-License-Identifier: MIT */
/* A node of a thread's call tree, whole. */
#ifndef PROFI_NODE_H
#define PROFI_NODE_H

#include "core/log/extras.h"

#define PROFI_IN_CALLER __attribute__((always_inline)) static inline

/* The bits of a node's key that hold its event. The others are marks. */
#define PROFI_KEY_EVENT 0x007fffffU

/* STOP must go through the library. */
#define PROFI_KEY_SLOW 0x10000000U

/* A module has counted something in the open call. */
#define PROFI_KEY_COUNTS 0x08000000U

/* For good: STOP must tell the observers. */
#define PROFI_KEY_OBSERVED 0x04000000U

/* It is timed in full for now, and an overhead budget is told of each call. */
#define PROFI_KEY_BUDGETED 0x02000000U

/* Only bursts of its calls are timed, which the library starts. */
#define PROFI_KEY_ESTIMATED 0x01000000U

/* A re-entry of the open call has been stopped. */
#define PROFI_KEY_REENTERED 0x00800000U

/* The key of a node that is never a call. Less any handle, it is still negative. */
#define PROFI_KEY_NO_CALL (UINT64_C(3) << 62 | PROFI_KEY_SLOW)

_Static_assert(PROFI_MAX_NAMES <= PROFI_KEY_EVENT, "an event's id leaves the marks alone");

/* The buckets that a node has needed beside its near ones. A wider copy replaces it. */
struct profi_window {
	uint32_t first;
	uint32_t length;
	uint64_t counts[];
};

/* Doubles, but for calls. Sums of distances from the first call keep the deviation exact. */
struct profi_flops {
	uint64_t total;
	uint64_t calls; /* that logged any work */
	uint64_t first;
	uint64_t distances;
	uint64_t squares;
};

/* The flops and bytes of a node's finished calls. Under the node's sequence. */
struct profi_work {
	struct profi_flops flops;
	uint64_t bytes;
	uint32_t zeroings_asked; /* by prof_zero_flops on any thread; the flops are void ... */
	uint32_t zeroings_done;  /* ... until the owner has caught up, as it has not at first */

	/* What this thread has done for another's calls. Its other work goes in the usual sums. */
	uint64_t credit_flops;    /* a double */
	uint32_t credit_zeroings; /* they are void unless this is what has been asked */
	bool has_credit;
};

/*
 * A guest is a node with a parent and no event. While a thread works at another's place, it is the
 * bottom of the stack in place of the stage's root, and gathers the work for its ancestors. Those
 * copy the place's path, and are not open. tree.c explains folded nodes and markers.
 */
struct profi_node {
	_Alignas(64) struct prof_impl_node head;
	struct profi_work *work; /* NULL until it has had any, as are the next two */
	struct profi_window *window;
	struct profi_extras *extras;
	struct profi_node *parent; /* in the tree; a stage's root has none */
	struct profi_name *event;  /* NULL in a stage's root, and in a guest */

	struct prof_impl_stage *stage;
	struct profi_node *successor;  /* the node that the event used after this one, or NULL */
	struct profi_node *older;      /* all nodes of the log, but for roots */
	struct profi_node *same_event; /* the older ones of its event; of a root, the older roots */

	/*
	 * After an overlap or a change of stage an open call lies on another frame than the one it
	 * began on, and covers that one only from this moment. Otherwise 0.
	 */
	uint64_t moved_ticks;

	prof_place_t place; /* 0 until it is asked for; of a guest, the one that it is at */
	int32_t file;       /* of the START that made the node, among the registry's texts; or 0 */
	int32_t line;
	uint32_t number; /* in order of creation, from 0 */
	bool is_grafted; /* its time is not its parent's thread's */
	bool is_partial; /* any thread sets it, under the lock */
	bool is_timed;   /* a call has been prepared for it */
	bool is_idle;    /* it has not been used since a reset; see changes.h */
	bool is_folded;  /* it adds to its event's row, and is not in the tree */
	bool is_marker;  /* it is in the tree, and has no row */
	bool is_orphan;  /* orphans.c explains these two */
	bool was_skipped;
};

_Static_assert(sizeof(struct profi_node) <= 4 * 64, "most of a large log is nodes");

/* It begins with its inline part. */
static inline struct profi_node *profi_node_of(struct prof_impl_node *head)
{
	return (struct profi_node *)head;
}

extern const struct profi_extras profi_no_extras PROF_IMPL_HIDDEN;
extern const struct profi_work profi_no_work PROF_IMPL_HIDDEN;

/* For reading: neither gives NULL. */
static inline const struct profi_extras *profi_extras(const struct profi_node *node)
{
	const struct profi_extras *extras = PROFI_LOAD(node->extras);

	return extras ? extras : &profi_no_extras;
}

static inline const struct profi_work *profi_work(const struct profi_node *node)
{
	const struct profi_work *work = PROFI_LOAD(node->work);

	return work ? work : &profi_no_work;
}

/* For the node's owner to write: NULL without memory. */
struct profi_extras *profi_node_need_extras(struct profi_arena *arena, struct profi_node *node);
struct profi_work *profi_node_need_work(struct profi_arena *arena, struct profi_node *node);

/* By any thread, with the lock and an arena that it may use. False without memory. */
bool profi_node_share(struct profi_arena *arena, struct profi_node *node,
		      struct profi_sharing *sharing);

/* One of the extras, made if need be. NULL without memory. Only for the node's owner. */
#define PROFI_NEED(arena, node, part)                                                         \
	(profi_extras(node)->part ? profi_extras(node)->part                                  \
				  : (__typeof__(profi_no_extras.part))profi_node_add_part(    \
					    arena, node, offsetof(struct profi_extras, part), \
					    sizeof *profi_no_extras.part))
void *profi_node_add_part(struct profi_arena *arena, struct profi_node *node, size_t offset,
			  size_t size);

static inline struct profi_node *profi_below(const struct profi_node *node)
{
	return profi_node_of(PROFI_LOAD(node->head.below));
}

/* What started on an orphan moves out from under it, once its STOP is known to have been skipped.
 */
static inline struct profi_node *profi_parent(const struct profi_node *node)
{
	return PROFI_LOAD(node->parent->was_skipped) && !node->is_folded &&
			       profi_extras(node)->fallback
		       ? profi_extras(node)->fallback
		       : node->parent;
}

/* The nearest ancestor that has an event, or else the stage's root. */
static inline struct profi_node *profi_caller(const struct profi_node *node)
{
	struct profi_node *parent = profi_parent(node);

	return parent->event || !parent->parent ? parent : parent->parent;
}

/* For the node's owner: those that are still to be stopped. */
static inline uint64_t profi_open_reentries(const struct profi_node *node)
{
	return node->head.key / PROF_IMPL_KEY_REENTRY;
}

/* Takes those away, and gives the STOPs that the open call then still lacks. */
static inline uint64_t profi_drop_reentries(struct profi_node *node)
{
	uint64_t stops = profi_open_reentries(node) + 1;

	node->head.key %= PROF_IMPL_KEY_REENTRY;
	return stops;
}

/* All those of the open call. */
static inline uint64_t profi_call_reentries(const struct profi_node *node)
{
	return profi_since(PROFI_LOAD(node->head.reentries),
			   PROFI_LOAD(profi_extras(node)->earlier_reentries));
}

/* For how long an open call is known to have covered the frame below it. */
static inline uint64_t profi_covered_ticks(const struct profi_node *node, uint64_t now)
{
	if (node->head.skips)
		return 0;
	return profi_since(now, node->moved_ticks ? node->moved_ticks : node->head.start_ticks);
}

/* Lays an open call on another frame. */
static inline void profi_node_move(struct profi_node *node, struct profi_node *below, uint64_t now)
{
	node->head.key |= PROFI_KEY_SLOW;
	PROF_IMPL_STORE(node->moved_ticks, now);
	PROF_IMPL_STORE(node->head.below, &below->head);
}

#endif
