/* SPDX-License-Identifier: MIT */
#include "core/snapshot/view.h"

#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "core/record/cost.h"
#include "core/record/messages.h"
#include "core/record/tree.h"
#include "core/snapshot/leaders.h"
#include "core/snapshot/read_details.h"
#include "core/state/doom.h"
#include "core/state/problems.h"
#include "profile/by_rank.h"

enum {
	FEWEST_LEADERS = 256,
	MOST_NODES_IN_A_HURRY = 50000,
	WRITER_BYTES_PER_ROW = 80, /* or path */
};

/* Of a node that is open or has children. The key is its number. */
struct node_state {
	uint32_t key[3];
	uint32_t path; /* its position plus one, or 0 while it has none */
	bool is_done;
	const struct profi_node *waiting; /* the child that needs this node's path */
};

/* One log on its way into a profile. Nodes that its owner adds meanwhile are left out. */
struct reading {
	const struct profi_log *log;
	const struct profi_view *view;
	enum profi_snapshot_kind kind;
	struct profi_profile *profile;
	uint32_t node_count;
	const struct profi_strings *leaders; /* the only events to list, or NULL */
	struct profi_table states;
	const struct prof_impl_stage *listed_stage; /* the last that was given a row */
};

static const char *stage_name(const struct reading *reading, struct prof_impl_stage *stage)
{
	return reading->kind == PROFI_SNAPSHOT_UNSTAGED ? "" : profi_stage_of(stage)->name->text;
}

/* A call whose parent started in another stage is a root of its own stage's tree. */
static const struct profi_node *tree_parent(const struct profi_node *node)
{
	const struct profi_node *parent = profi_caller(node);

	return parent->event && parent->stage == node->stage ? parent : NULL;
}

static struct node_state *state_of(struct reading *reading, const struct profi_node *node)
{
	return profi_table_get(&reading->states, sizeof(struct node_state),
			       (uint32_t[]){0, node->number, 0});
}

/* Adds a path of this name in the node's place, and before it those of ancestors that have none. */
static struct profi_path *path_of(struct reading *reading, const struct profi_node *node,
				  const char *name)
{
	const char *stage = stage_name(reading, node->stage);
	const struct profi_node *waiting = NULL;
	uint32_t parent = PROFI_NONE;
	struct node_state *state;

	for (const struct profi_node *at = tree_parent(node); at && parent == PROFI_NONE;
	     at = tree_parent(at)) {
		state = state_of(reading, at);
		if (!state)
			return NULL;
		parent = state->path - 1;
		state->waiting = waiting;
		waiting = state->path ? waiting : at;
	}
	for (; waiting; waiting = state->waiting) {
		const struct profi_path *path =
			profi_profile_path(reading->profile, stage, waiting->event->text, parent);

		if (!path)
			return NULL;
		parent = (uint32_t)(path - (struct profi_path *)reading->profile->paths.items);
		state = state_of(reading, waiting);
		state->path = parent + 1;
	}
	return profi_profile_path(reading->profile, stage, name, parent);
}

static bool is_listed(const struct reading *reading, const struct profi_node *node)
{
	return !reading->leaders ||
	       profi_strings_find(reading->leaders, node->event->text) != PROFI_NONE;
}

static bool has_listed_ancestors(const struct reading *reading, const struct profi_node *node)
{
	while (reading->leaders && (node = tree_parent(node)))
		if (!is_listed(reading, node))
			return false;
	return true;
}

static int add_to_row(struct reading *reading, const struct profi_node *node,
		      struct profi_row *figures)
{
	const char *stage = stage_name(reading, node->stage);
	struct profi_row *row =
		profi_profile_row(reading->profile, PROFI_ROW_EVENT, stage, node->event->text);

	if (!row || profi_row_absorb(row, figures) ||
	    (reading->kind == PROFI_SNAPSHOT_WHOLE &&
	     profi_read_course(reading->log, node, reading->view, &row->course)))
		return -ENOMEM;
	if (reading->listed_stage != node->stage &&
	    !profi_profile_row(reading->profile, PROFI_ROW_STAGE, stage, NULL))
		return -ENOMEM;
	reading->listed_stage = node->stage;
	return 0;
}

static int add_to_path(struct reading *reading, const struct profi_node *node, uint32_t flags,
		       union profi_value *values, const struct profi_cut *cut)
{
	bool is_marker = node->is_marker || !is_listed(reading, node);
	struct profi_path *path;

	if (!has_listed_ancestors(reading, node))
		return 0;
	path = path_of(reading, node, is_marker ? PROFI_OTHER_PATHS : node->event->text);
	if (!path)
		return -ENOMEM;
	/* A marker has no children, and no wall: all that is known of that is its longest thread.
	 */
	if (is_marker)
		values[PROFI_SELF] = values[PROFI_OVERLAP_TIME] = values[PROFI_OVERLAP_DOUBT] =
			values[PROFI_TIME];
	path->flags |= flags;
	if (PROFI_LOAD(node->is_grafted) || profi_caller(node) != profi_parent(node))
		path->flags |= PROFI_PATH_WORKERS;
	profi_values_merge(path->values, values, PROFI_TREE_METRICS);
	path->values[PROFI_THREADS].count |= values[PROFI_CALLS].count ||
					     values[PROFI_REENTRIES].count ||
					     values[PROFI_DEVICE_CALLS].count;
	path->values[PROFI_MAX_THREAD] = path->values[PROFI_TIME];
	return is_marker
		       ? 0
		       : profi_read_samples(reading->log, node, reading->view, cut, &path->samples);
}

/* Gives the marker what it would get if the folded call ended now. */
static int cut_folded(struct reading *reading, const struct profi_node *node,
		      const struct profi_cut *cut)
{
	const struct profi_node *marker = PROFI_LOAD(profi_extras(node)->marker),
				*below = profi_below(node);
	union profi_value values[PROFI_TREE_METRICS] = {[PROFI_CALLS] = {1}};

	if (!cut || !cut->calls || !marker || marker->number >= reading->node_count)
		return 0;
	values[PROFI_TIME].count = values[PROFI_SELF].count = cut->self_ns;
	if (!below->is_folded || PROFI_LOAD(profi_extras(below)->marker) != marker) {
		values[PROFI_FLOPS].real = cut->flops;
		values[PROFI_BYTES].count = cut->bytes;
	}
	return add_to_path(reading, marker, PROF_INFO_OPEN, values, NULL);
}

static int add_counters(struct reading *reading, const struct profi_node *node, bool is_cut)
{
	const struct profi_registry *registry = reading->view->registry;
	int error = 0;

	for (unsigned counter = 0; counter < registry->counter_count && !error; counter++) {
		struct profi_counter_sum sum =
			profi_counter_of(reading->view, reading->log, node, counter, is_cut);

		if (sum.calls || sum.value)
			error = profi_profile_add_counter(
				reading->profile, stage_name(reading, node->stage),
				node->event->text, registry->counter_names[counter], sum);
	}
	return error;
}

static int add_figures(struct reading *reading, const struct profi_node *node,
		       const struct profi_cut *cut, struct profi_row *figures,
		       union profi_value *of_path)
{
	if (!node->is_marker && is_listed(reading, node) &&
	    (add_to_row(reading, node, figures) || add_counters(reading, node, cut != NULL)))
		return -ENOMEM;
	if (reading->kind != PROFI_SNAPSHOT_WHOLE)
		return 0;
	return node->is_folded ? cut_folded(reading, node, cut)
			       : add_to_path(reading, node, figures->flags, of_path, cut);
}

static int add_node(struct reading *reading, const struct profi_node *node, struct profi_cut *cut)
{
	union profi_value overlap[PROFI_TREE_METRICS] = {{0}}, of_path[PROFI_TREE_METRICS];
	struct profi_row figures = {0};
	struct node_state *state;
	int error;

	if (!node->event || node->number >= reading->node_count)
		return 0;
	state = cut ? state_of(reading, node)
		    : profi_table_find(&reading->states, sizeof *state,
				       (uint32_t[]){0, node->number, 0});
	if (cut && !state)
		return -ENOMEM;
	if (state && state->is_done)
		return 0;
	if (cut)
		state->is_done = true;
	error = profi_read_node(reading->log, node, reading->view, cut, &figures, overlap);
	memcpy(of_path, figures.values, sizeof of_path);
	of_path[PROFI_OVERLAP_TIME] = overlap[PROFI_OVERLAP_TIME];
	of_path[PROFI_OVERLAP_DOUBT] = overlap[PROFI_OVERLAP_DOUBT];
	if (!error &&
	    (profi_row_is_used(&figures) || (PROFI_LOAD(profi_work(node)->has_credit) &&
					     !profi_log_is_void(reading->view, reading->log))))
		error = add_figures(reading, node, cut, &figures, of_path);
	profi_row_free(&figures);
	return error;
}

static int add_nodes(struct reading *reading, const struct profi_node *newest)
{
	const struct profi_node *node = profi_top(reading->log);
	struct profi_cut cut = {0};
	int error = 0;

	/* Open calls first, from the inside out. Bounded, since the owner may be moving them. */
	for (uint32_t steps = 0; reading->kind == PROFI_SNAPSHOT_WHOLE && node->event && !error &&
				 steps < PROFI_MAX_NODES;
	     steps++, node = profi_below(node))
		error = add_node(reading, node, &cut);
	for (node = newest; node && !error; node = node->older) {
		if (node->older && node->older->event)
			profi_strings_prefetch(&reading->profile->strings,
					       node->older->event->text);
		error = add_node(reading, node, NULL);
	}
	return error;
}

static int add_stage_row(struct reading *reading, const char *stage,
			 const struct profi_row *figures)
{
	struct profi_row *row = profi_profile_row(reading->profile, figures->kind, stage, NULL);

	if (!row)
		return -ENOMEM;
	if (!row->values[PROFI_THREADS].count)
		row->values[PROFI_FIRST] = figures->values[PROFI_FIRST];
	return profi_row_merge(row, figures);
}

static int add_stages(struct reading *reading)
{
	int error = 0;

	for (struct profi_stage_log *stage = PROFI_LOAD(reading->log->newest_stage);
	     stage && !error; stage = stage->older) {
		const char *name = stage_name(reading, &stage->head);
		struct profi_row total = {0}, outside = {0};

		if (profi_read_stage(reading->log, stage, reading->view, &total, &outside) ||
		    profi_profile_find_row(reading->profile, PROFI_ROW_STAGE, name, NULL))
			error = add_stage_row(reading, name, &total);
		if (!error && profi_row_has_work(&outside))
			error = add_stage_row(reading, name, &outside);
	}
	return error;
}

static int seal_thread(const struct reading *reading)
{
	struct profi_profile *profile = reading->profile;
	struct profi_run *run = profi_profile_run(profile, reading->view->registry->run_id);

	if (!run)
		return -ENOMEM;
	run->threads = profile->rows.count > 0;
	if (reading->kind == PROFI_SNAPSHOT_WHOLE)
		run->overhead_ns = profi_view_ns(
			reading->view, profi_overhead_ticks(reading->view->registry, reading->log));
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows)
		if (row->kind != PROFI_ROW_EVENT || profi_row_is_used(row))
			profi_row_seal_thread(row);
	return 0;
}

static int read_log(const struct profi_log *log, const struct profi_view *view,
		    enum profi_snapshot_kind kind, const struct profi_strings *leaders,
		    struct profi_profile *profile)
{
	const struct profi_node *newest = PROFI_LOAD(log->newest_node);
	struct reading reading = {
		log, view, kind, profile, newest ? newest->number + 1 : 0, .leaders = leaders};
	int error = add_nodes(&reading, newest);

	profi_table_free(&reading.states);
	if (!error)
		error = add_stages(&reading);
	if (!error && kind == PROFI_SNAPSHOT_WHOLE && !profi_log_is_void(view, log))
		error = profi_tallies_collect(log, view->registry->rank, profile);
	return error ? error : seal_thread(&reading);
}

int profi_snapshot_log(const struct profi_log *log, const struct profi_view *view,
		       enum profi_snapshot_kind kind, struct profi_profile *profile)
{
	return read_log(log, view, kind, NULL, profile);
}

/* A call that is not cut adds nothing, but its event may have a row from other paths or threads. */
static void flag_open_calls(const struct profi_log *log, enum profi_snapshot_kind kind,
			    struct profi_profile *profile)
{
	const struct reading reading = {.kind = kind};
	const struct profi_node *node = profi_top(log);

	for (uint32_t steps = 0; node->event && steps < PROFI_MAX_NODES;
	     steps++, node = profi_below(node)) {
		struct profi_row *row = (struct profi_row *)profi_profile_find_row(
			profile, PROFI_ROW_EVENT, stage_name(&reading, node->stage),
			node->event->text);

		if (row)
			row->flags |= PROF_INFO_OPEN;
	}
}

static int add_threads(const struct profi_view *view, enum profi_snapshot_kind kind,
		       const struct profi_strings *leaders, struct profi_profile *profile)
{
	int error = 0;

	for (const struct profi_log *log = view->registry->logs; log && !error; log = log->next) {
		struct profi_profile thread = {0};

		error = read_log(log, view, kind, leaders, &thread);
		if (!error)
			error = profi_profile_absorb(profile, &thread);
		profi_profile_free(&thread);
	}
	return error;
}

/* A profile that leaves no room to write it is of no use. */
static bool leaves_room(const struct profi_profile *profile)
{
	size_t rows = profi_max(profile->rows.count, profile->paths.count);
	void *room = rows > FEWEST_LEADERS ? profi_malloc(rows * WRITER_BYTES_PER_ROW) : NULL;

	profi_free(room);
	return room || rows <= FEWEST_LEADERS;
}

/* With 0, all are listed. On failure the profile is empty. */
static int try_threads(const struct profi_view *view, uint64_t leading_nodes,
		       struct profi_profile *profile)
{
	struct profi_strings leaders = {0};
	int error =
		leading_nodes ? profi_choose_leaders(view->registry, leading_nodes, &leaders) : 0;

	/* An earlier try has added its calls to the copies. */
	profi_table_free(view->walls);
	if (!error)
		error = add_threads(view, PROFI_SNAPSHOT_WHOLE, leading_nodes ? &leaders : NULL,
				    profile);
	if (!error && leading_nodes)
		error = profi_profile_add_problem(
			profile, PROFI_OUT_OF_MEMORY, PROFI_OTHER_PATHS,
			"there was no memory or no time for a whole report, so only the longest "
			"events are listed; stages and totals are complete",
			1);
	profi_strings_free(&leaders);
	if (!error && !leaves_room(profile))
		error = -ENOMEM;
	if (error)
		profi_profile_free(profile);
	return error;
}

/* A smaller report is better than none. */
static int add_threads_that_fit(const struct profi_view *view, struct profi_profile *profile)
{
	struct profi_profile threads = {0};
	uint64_t nodes = profi_count_nodes(view->registry);
	bool is_hurried = profi_is_doomed() && nodes > MOST_NODES_IN_A_HURRY;
	int error = try_threads(view, is_hurried ? MOST_NODES_IN_A_HURRY : 0, &threads);

	while (error && nodes > FEWEST_LEADERS) {
		nodes = profi_max(nodes / 4, FEWEST_LEADERS);
		error = try_threads(view, nodes, &threads);
	}
	return error ? error : profi_profile_absorb(profile, &threads);
}

static int describe_row(struct profi_profile *profile, struct profi_row *row,
			const struct profi_name *event)
{
	if (event->misused)
		row->flags |= PROF_INFO_MISUSED;
	if (!event->class_name)
		return 0;
	row->class_name = profi_strings_get(&profile->strings, event->class_name->text);
	return row->class_name == PROFI_NONE ? -ENOMEM : 0;
}

/* Adds classes and marks of misuse. Few events have either, so only those are looked up. */
static int describe_events(const struct profi_registry *registry, struct profi_profile *profile)
{
	struct profi_row *rows = profile->rows.items;
	struct profi_path *paths = profile->paths.items;
	const struct profi_name **events =
		profi_calloc(profile->strings.table.count + 1, sizeof(void *));
	int error = events ? 0 : -ENOMEM;

	for (uint32_t i = 0; events && i < registry->events.count; i++) {
		const struct profi_name *event = registry->events.by_id[i];
		uint32_t name = event->misused || event->class_name
					? profi_strings_find(&profile->strings, event->text)
					: PROFI_NONE;

		if (name != PROFI_NONE)
			events[name] = event;
	}
	for (uint32_t i = 0; events && i < profile->paths.count; i++)
		if (events[paths[i].name] && events[paths[i].name]->misused)
			paths[i].flags |= PROF_INFO_MISUSED;
	for (uint32_t i = 0; i < profile->rows.count && !error; i++)
		if (rows[i].kind == PROFI_ROW_EVENT && events[rows[i].name])
			error = describe_row(profile, &rows[i], events[rows[i].name]);
	profi_free(events);
	return error;
}

static int seal_process(const struct profi_view *view, struct profi_profile *profile)
{
	const struct profi_registry *registry = view->registry;
	struct profi_run *run = profi_profile_run(profile, registry->run_id);
	struct profi_row *rows = profile->rows.items;
	struct profi_path *paths = profile->paths.items;
	uint64_t paused_ticks = registry->paused_ticks;

	if (!run)
		return -ENOMEM;
	if (registry->pause_depth)
		paused_ticks += profi_since(view->now_ticks, registry->pause_ticks);
	run->ranks = 1;
	run->elapsed_ns = profi_view_ns(view, profi_since(view->now_ticks, registry->begin_ticks));
	run->paused_ns = profi_view_ns(view, paused_ticks);
	for (unsigned counter = 0; counter < registry->counter_count; counter++)
		if (profi_profile_list_counter(profile, registry->counter_names[counter]))
			return -ENOMEM;
	for (uint32_t i = 0; i < profile->rows.count; i++) {
		profi_row_seal_rank(&rows[i], registry->rank);
		if (profi_row_has_partial_counter(profile, &rows[i]))
			rows[i].flags |= PROF_INFO_ESTIMATED;
	}
	for (uint32_t i = 0; i < profile->paths.count; i++)
		profi_seal_wall(paths[i].values, &paths[i].flags);
	if (describe_events(registry, profile))
		return -ENOMEM;
	profi_profile_find_work(profile);
	return 0;
}

int profi_snapshot_view(const struct profi_view *view, enum profi_snapshot_kind kind,
			struct profi_profile *profile)
{
	struct profi_table walls = {0};
	struct profi_view own = *view;
	int error;

	own.walls = &walls;
	own.row_level = kind == PROFI_SNAPSHOT_UNSTAGED ? PROFI_WALL_OF_EVENT : PROFI_WALL_OF_ROW;
	error = kind == PROFI_SNAPSHOT_WHOLE ? add_threads_that_fit(&own, profile)
					     : add_threads(&own, kind, NULL, profile);
	profi_table_free(&walls);
	for (const struct profi_log *log = view->registry->logs;
	     log && kind != PROFI_SNAPSHOT_WHOLE; log = log->next)
		flag_open_calls(log, kind, profile);
	if (error || seal_process(view, profile))
		return -ENOMEM;
	return kind == PROFI_SNAPSHOT_WHOLE ? profi_problems_collect(view->registry, profile) : 0;
}
