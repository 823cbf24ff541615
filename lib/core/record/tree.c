/* SPDX-License-Identifier: MIT */
#include "core/record/tree.h"

#include "base/hash.h"
#include "core/record/wall.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

enum {
	FIRST_INDEX_SIZE = 64,
	MAX_CLOSED_ANCESTORS = 8,
};

static struct profi_node **index_slot(const struct profi_log *log, const struct profi_node *parent,
				      const struct profi_name *event,
				      const struct prof_impl_stage *stage)
{
	uint64_t at = profi_hash_mix((uintptr_t)parent + ((uintptr_t)stage << 7),
				     (uint64_t)event->hash << 16);

	for (;; at++) {
		struct profi_node **slot = &log->index[at & log->index_mask];
		const struct profi_node *node = *slot;

		if (!node ||
		    (node->parent == parent && node->event == event && node->head.stage == stage))
			return slot;
	}
}

static struct profi_node *find(const struct profi_log *log, const struct profi_node *parent,
			       const struct profi_name *event)
{
	return log->index ? *index_slot(log, parent, event, log->head.stage) : NULL;
}

static bool make_room(struct profi_log *log, uint32_t node_count)
{
	uint32_t size = log->index ? 2 * (log->index_mask + 1) : FIRST_INDEX_SIZE;
	struct profi_node **index;

	if (2 * node_count < log->index_mask)
		return true;
	index = profi_arena_take(&log->arena, size * sizeof(struct profi_node *));
	if (!index)
		return false;
	log->index = index;
	log->index_mask = size - 1;
	for (struct profi_node *node = log->newest_node; node; node = node->older)
		if (node->event)
			*index_slot(log, node->parent, node->event, node->head.stage) = node;
	return true;
}

/* Without an event it is a guest. */
static struct profi_node *add(struct profi_log *log, struct profi_node *parent,
			      struct prof_impl_stage *stage, struct profi_name *event,
			      const char *file, int line)
{
	uint32_t number = log->newest_node ? log->newest_node->number + 1 : 0;
	struct profi_slot *slot = event ? &log->slots[event->id] : NULL;
	const char *text = (event ? event : parent->event)->text;
	struct profi_node *node;

	if (parent->depth == PROFI_MAX_DEPTH) {
		profi_problem(PROFI_DEPTH_LIMIT, text, file, line,
			      "%d events are open already; the call is dropped", PROFI_MAX_DEPTH);
		return NULL;
	}
	if (number == PROFI_MAX_NODES) {
		profi_problem(PROFI_TREE_LIMIT, text, file, line,
			      "the thread's call tree has %d paths already; the call is dropped",
			      PROFI_MAX_NODES);
		return NULL;
	}
	node = make_room(log, number) ? profi_arena_take(&log->arena, sizeof *node) : NULL;
	if (!node) {
		profi_problem_no_memory(text);
		return NULL;
	}
	*node = (struct profi_node){
		.head = {.below = &parent->head,
			 .stage = stage,
			 .key = event ? (uint32_t)event->id : PROFI_KEY_SLOW,
			 .min_ticks = UINT64_MAX,
			 .due_ticks = UINT64_MAX},
		.parent = parent,
		.event = event,
		.older = log->newest_node,
		.same_event = slot ? slot->nodes : NULL,
		.file = file ? profi_names_get(&profi_registry.texts, file) : NULL,
		.line = line,
		.number = number,
		.depth = (uint16_t)(parent->depth + 1),
		.is_grafted = parent->parent && !parent->event,
	};
	PROF_IMPL_STORE(log->newest_node, node);
	if (slot) {
		*index_slot(log, parent, event, stage) = node;
		PROF_IMPL_STORE(slot->nodes, node);
	}
	return node;
}

/*
 * After an overlap, the path to the innermost call holds calls that have ended. Events that overlap
 * in a chain would make it longer for ever, so an event that is on the path goes back to its place
 * there, and a path that is mostly history begins again at the root.
 */
static struct profi_node *parent_after_overlap(const struct profi_log *log,
					       const struct profi_name *event)
{
	struct profi_node *top = profi_top(log);
	unsigned closed = 0;

	for (const struct profi_node *node = top; node->event; node = node->parent) {
		if (node->event == event)
			return node->parent;
		if (!node->head.start_ticks && ++closed > MAX_CLOSED_ANCESTORS)
			return &profi_stage_of(log->head.stage)->root;
	}
	return top;
}

__attribute__((noinline)) static struct profi_node *
new_path(struct profi_log *log, struct profi_name *event, const char *file, int line)
{
	struct profi_node *top = profi_top(log);
	struct profi_node *parent = log->has_overlapped ? parent_after_overlap(log, event) : top;
	struct profi_node *node = parent == top ? NULL : find(log, parent, event);

	if (!node)
		node = add(log, parent, log->head.stage, event, file, line);
	if (node && parent != top)
		profi_node_move(node, top, 0);
	return node;
}

struct profi_node *profi_tree_node(struct profi_log *log, struct profi_name *event,
				   const char *file, int line)
{
	struct profi_node *node = find(log, profi_top(log), event);

	if (!node)
		node = new_path(log, event, file, line);
	if (node && !node->is_timed) {
		profi_wall_watch(log, node);
		if (!node->parent->parent && log != profi_registry.main_log)
			PROFI_TELL(works_alone, (log));
	}
	return node;
}

struct profi_node *profi_tree_place(struct profi_log *log, struct profi_name *event)
{
	struct profi_node *node;

	if ((uint32_t)event->id >= log->slot_count && !profi_log_add_slots(log, event->id)) {
		profi_problem_no_memory(event->text);
		return NULL;
	}
	node = profi_tree_node(log, event, NULL, 0);
	/* No call is opened, so the node stays where the tree has it. */
	if (node && !node->head.start_ticks)
		PROF_IMPL_STORE(node->head.below, &node->parent->head);
	return node;
}

struct profi_node *profi_tree_child(struct profi_log *log, struct profi_node *parent,
				    struct prof_impl_stage *stage, struct profi_name *event)
{
	struct profi_node *node =
		event && log->index ? *index_slot(log, parent, event, stage) : NULL;

	if (node)
		return node;
	if (event && (uint32_t)event->id >= log->slot_count &&
	    !profi_log_add_slots(log, event->id)) {
		profi_problem_no_memory(event->text);
		return NULL;
	}
	return add(log, parent, stage, event, NULL, 0);
}
