/* SPDX-License-Identifier: MIT */
/*
 * The paths of a process have a budget, which its threads share: a path counts once however many
 * of them take it, so nothing that is kept by path can grow for ever. Past the budget, a call is
 * recorded in a folded node, of which an event has one in each stage, and so is every call inside
 * it. Those nodes make the rows exact. In the tree a marker stands for them, under the last call
 * that was not folded, and gets their calls and self time.
 */
#include "core/record/tree.h"

#include "core/log/buckets.h"
#include "core/log/changes.h"
#include "core/record/cost.h"
#include "core/record/orphans.h"
#include "core/record/progress.h"
#include "core/record/wall.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

enum {
	MAX_CLOSED_ANCESTORS = 8,
	PATH_BUDGET = 10000,
	PATHS_PER_NAME = 4, /* on top of that, so that many names alone fold nothing */
};

static int64_t spare_paths = PATH_BUDGET;

/* What tells one node of a log from the others. Without an event it is a guest. */
struct path {
	struct profi_node *parent;
	struct profi_name *event;
	struct prof_impl_stage *stage;
	bool is_folded, is_marker;
	struct profi_node *fallback;
};

static inline bool has_path(const void *record, const void *key)
{
	const struct profi_node *node = record;
	const struct path *path = key;

	return node->parent == path->parent && node->event == path->event &&
	       node->stage == path->stage && node->is_folded == path->is_folded &&
	       (node->is_folded || profi_extras(node)->fallback == path->fallback);
}

static inline uint32_t hash_of(const struct profi_node *parent, const struct profi_name *event,
			       const struct prof_impl_stage *stage)
{
	return (uint32_t)profi_hash_mix((uintptr_t)parent + ((uintptr_t)stage << 7),
					(uint64_t)event->hash << 16);
}

static uint32_t hash_by_path(const void *record)
{
	const struct profi_node *node = record;

	return hash_of(node->parent, node->event, node->stage);
}

static uint32_t hash_by_event(const void *record)
{
	return ((const struct profi_node *)record)->event->hash;
}

/* The node is about to be used. */
static inline struct profi_node *find(struct profi_log *log, const struct path *path)
{
	struct profi_node *node = path->is_marker ? NULL : profi_newest_node_of(log, path->event);

	if (!node || !has_path(node, path))
		node = profi_index_find(&log->paths,
					hash_of(path->parent, path->event, path->stage), has_path,
					path);
	if (node)
		profi_touch(log, node);
	return node;
}

static bool is_too_deep(const struct profi_node *below, const char *text, const char *file,
			int line)
{
	if (below->head.depth == PROFI_MAX_DEPTH)
		profi_problem(PROFI_DEPTH_LIMIT, text, file, line,
			      "%d events are open already; the call is dropped", PROFI_MAX_DEPTH);
	return below->head.depth == PROFI_MAX_DEPTH;
}

/* Zeroed. NULL, and a problem, if there is no room for it. */
static struct profi_node *take_node(struct profi_log *log, const char *text, const char *file,
				    int line)
{
	uint32_t number = log->newest_node ? log->newest_node->number + 1 : 0;
	struct profi_node *node;

	if (number == PROFI_MAX_NODES) {
		profi_problem(PROFI_TREE_LIMIT, text, file, line,
			      "the thread's call tree has %d paths already; the call is dropped",
			      PROFI_MAX_NODES);
		return NULL;
	}
	node = profi_index_make_room(&log->events, &log->arena, hash_by_event) &&
			       profi_index_make_room(&log->paths, &log->arena, hash_by_path)
		       ? profi_arena_take(&log->arena, sizeof *node)
		       : NULL;
	if (node)
		node->number = number;
	else
		profi_problem_no_memory(text);
	return node;
}

static bool has_extras_if_needed(struct profi_log *log, struct profi_node *node,
				 const struct path *path)
{
	if (!path->fallback && !path->is_folded)
		return true;
	if (!profi_node_need_extras(&log->arena, node))
		return false;
	node->extras->fallback = path->fallback;
	return true;
}

static void link_node(struct profi_log *log, struct profi_node *node)
{
	struct profi_node *by_path = node->is_marker ? node : node->same_event;

	PROF_IMPL_STORE(log->newest_node, node);
	if (by_path)
		profi_index_add(&log->paths, hash_by_path(by_path), by_path);
	if (node->same_event)
		PROF_IMPL_STORE(*profi_index_place(&log->events, node->event->hash,
						   profi_is_of_event, node->event),
				node);
	else if (node->event && !node->is_marker)
		profi_index_add(&log->events, node->event->hash, node);
	profi_touch(log, node);
}

static struct profi_node *make_node(struct profi_log *log, const struct path *path,
				    const char *file, int line)
{
	struct profi_node *parent = path->parent, *node;
	bool is_call = path->event && !path->is_marker;
	const char *text = (path->event ? path->event : parent->event)->text;
	const struct profi_name *file_name =
		file ? profi_names_get(&profi_registry.texts, file) : NULL;

	node = is_too_deep(parent, text, file, line) ? NULL : take_node(log, text, file, line);
	if (!node)
		return NULL;
	node->head = (struct prof_impl_node){.below = &parent->head,
					     .key = is_call ? (uint32_t)path->event->id
							    : PROFI_KEY_NO_CALL,
					     .min_ticks = UINT64_MAX,
					     .due_ticks = profi_progress_step(log),
					     .depth = (uint16_t)(parent->head.depth + 1)};
	profi_buckets_empty(node);
	node->parent = parent;
	node->event = path->event;
	node->stage = path->stage;
	node->older = log->newest_node;
	node->same_event = is_call ? profi_newest_node_of(log, path->event) : NULL;
	node->file = file_name ? file_name->id : 0;
	node->line = line;
	node->is_grafted = parent->parent && !parent->event;
	node->is_idle = log->used.is_whole;
	node->is_folded = path->is_folded;
	node->is_marker = path->is_marker;
	if (!has_extras_if_needed(log, node, path) || !profi_group_join(log, node)) {
		profi_problem_no_memory(text);
		return NULL;
	}
	link_node(log, node);
	return node;
}

__attribute__((noinline)) static struct profi_node *
add(struct profi_log *log, const struct path *path, const char *file, int line)
{
	uint64_t begun = profi_rare_begin(log);
	struct profi_node *node = make_node(log, path, file, line);

	/* A query remembers no sum of nodes that have calls to tell of. */
	if (node && log->listed && profi_extras(node)->group)
		profi_wall_settle(log, false);
	profi_rare_end(log, begun);
	return node;
}

static struct profi_node *find_or_add(struct profi_log *log, const struct path *path,
				      const char *file, int line)
{
	struct profi_node *node = find(log, path);

	return node ? node : add(log, path, file, line);
}

/*
 * Places tell which paths the process has. A path that takes no more room than its row is always
 * let in, and so is one that memory is too short to judge.
 */
static bool is_within_budget(const struct path *path)
{
	const struct profi_name *stage = profi_stage_of(path->stage)->name;
	struct profi_node *parent = path->parent;
	struct profi_place *above;

	if (!PROFI_LOAD(path->event->first_log)) {
		__atomic_fetch_add(&spare_paths, PATHS_PER_NAME, __ATOMIC_RELAXED);
		return true;
	}
	above = parent->parent ? profi_place_of(parent->event ? parent : parent->parent) : NULL;
	if (!above || profi_place_exists(above, path->event, stage))
		return true;
	if (!profi_place_exists(NULL, path->event, stage))
		profi_place_get(NULL, path->event, stage);
	else if (__atomic_load_n(&spare_paths, __ATOMIC_RELAXED) > 0)
		__atomic_fetch_sub(&spare_paths, 1, __ATOMIC_RELAXED);
	else
		return false;
	profi_place_get(above, path->event, stage);
	return true;
}

static struct profi_node *marker_for(struct profi_log *log, const struct path *wanted)
{
	static struct profi_name *name;
	struct profi_node *parent = wanted->parent;
	struct path path = {&profi_stage_of(wanted->stage)->root, PROFI_LOAD(name), wanted->stage,
			    .is_marker = true};

	if (parent->stage == path.stage && parent->is_folded && parent->event)
		return profi_extras(parent)->marker;
	if (parent->stage == path.stage && !parent->is_folded) {
		path.parent = parent;
		path.fallback = wanted->fallback;
	}
	if (!path.event) {
		path.event = profi_register(&profi_registry.texts, PROFI_OTHER_PATHS, NULL, 0);
		PROF_IMPL_STORE(name, path.event);
	}
	return path.event ? find_or_add(log, &path, NULL, 0) : NULL;
}

static struct profi_node *fold(struct profi_log *log, const struct path *wanted, const char *file,
			       int line)
{
	const struct path path = {&profi_stage_of(wanted->stage)->root, wanted->event,
				  wanted->stage, .is_folded = true};
	struct profi_node *marker = is_too_deep(wanted->parent, path.event->text, file, line)
					    ? NULL
					    : marker_for(log, wanted);
	struct profi_node *node = marker ? find_or_add(log, &path, file, line) : NULL;

	if (!node)
		return NULL;
	node->head.depth = (uint16_t)(wanted->parent->head.depth + 1);
	PROF_IMPL_STORE(node->extras->marker, marker);
	if (!log->has_folded) {
		log->has_folded = log->has_overlapped = true;
		profi_problem(PROFI_TREE_LIMIT, "", NULL, 0,
			      "the call tree has over %d paths, so further ones are folded into "
			      "\"" PROFI_OTHER_PATHS "\"; each event's own figures stay exact",
			      PATH_BUDGET);
	}
	return node;
}

/*
 * After an overlap, the path to the innermost call holds calls that have ended. Events that overlap
 * in a chain would make it longer for ever, so an event that is on the path goes back to its place
 * there, and a path that is mostly history begins again at the root.
 */
static struct profi_node *parent_after_overlap(const struct profi_log *log, struct profi_node *top,
					       const struct profi_name *event)
{
	unsigned closed = 0;

	for (const struct profi_node *node = top; node->event; node = profi_parent(node)) {
		if (node->event == event)
			return profi_parent(node);
		if (!node->head.start_ticks && ++closed > MAX_CLOSED_ANCESTORS)
			return &profi_stage_of(log->head.stage)->root;
	}
	return top;
}

static bool has_been_skipped(const struct profi_log *log, const struct profi_name *event)
{
	const struct profi_exceptions *exceptions = profi_find_exceptions(log, event->id);

	return exceptions && exceptions->was_skipped;
}

/* An orphan whose event has had a STOP skipped before is passed over at once. */
static void follow_overlaps(const struct profi_log *log, struct path *path)
{
	struct profi_node *top = path->parent;

	while (top->is_orphan && has_been_skipped(log, top->event))
		top = profi_orphan_fallback(log, top);
	path->parent = parent_after_overlap(log, top, path->event);
	if (path->parent == top && top->is_orphan)
		path->fallback = profi_orphan_fallback(log, top);
}

__attribute__((noinline)) static struct profi_node *
new_path(struct profi_log *log, struct profi_name *event, const char *file, int line)
{
	struct profi_node *top = profi_top(log), *node;
	struct path path = {.parent = top, .event = event, .stage = log->head.stage};

	if (log->has_overlapped && !top->is_folded)
		follow_overlaps(log, &path);
	node = path.parent == top && !path.fallback ? NULL : find(log, &path);
	if (!node)
		node = !top->is_folded && is_within_budget(&path) ? add(log, &path, file, line)
								  : fold(log, &path, file, line);
	if (node && (node->parent != top || node->is_folded || profi_extras(node)->fallback))
		profi_node_move(node, top, 0);
	return node;
}

struct profi_node *profi_tree_node(struct profi_log *log, struct profi_name *event,
				   const char *file, int line)
{
	const struct path path = {
		.parent = profi_top(log), .event = event, .stage = log->head.stage};
	struct profi_node *node =
		path.parent->is_folded || path.parent->is_orphan ? NULL : find(log, &path);

	if (!node)
		node = new_path(log, event, file, line);
	if (node && !node->is_timed) {
		profi_wall_watch(log, node);
		if (!profi_top(log)->parent && log != profi_registry.main_log)
			PROFI_TELL(works_alone, (log));
	}
	return node;
}

struct profi_node *profi_tree_place(struct profi_log *log, struct profi_name *event)
{
	struct profi_node *node = profi_tree_node(log, event, NULL, 0);

	/* No call is opened, so the node stays where the tree has it. */
	if (node && !node->head.start_ticks)
		PROF_IMPL_STORE(node->head.below, &node->parent->head);
	return node;
}

struct profi_node *profi_tree_child(struct profi_log *log, struct profi_node *parent,
				    struct prof_impl_stage *stage, struct profi_name *event,
				    bool is_folded)
{
	const struct path path = {parent, event, stage, .is_folded = is_folded};

	return event ? find_or_add(log, &path, NULL, 0) : add(log, &path, NULL, 0);
}
