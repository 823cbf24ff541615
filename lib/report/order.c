/* SPDX-License-Identifier: MIT */
#include "report/order.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* It holds all that a comparison needs, because qsort() passes no context. */
struct key {
	uint32_t group;    /* ascending */
	uint32_t position; /* of the item that the key stands for */
	uint64_t weight;   /* descending */
	const char *name;
};

struct sorter {
	struct profi_order *order;
	const struct profi_profile *profile;
	struct key *keys; /* enough for any one table */
	uint32_t *places; /* by string: its place among the stages, or the kinds of problem */
};

static const struct profi_row no_row;

/* Never NULL for want of items. */
static void *new_array(size_t count, size_t size)
{
	return calloc(count ? count : 1, size);
}

static int compare_keys(const void *left, const void *right)
{
	const struct key *a = left;
	const struct key *b = right;

	if (a->group != b->group)
		return a->group < b->group ? -1 : 1;
	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return strcmp(a->name, b->name);
}

static void sort_keys(struct sorter *s, uint32_t count)
{
	qsort(s->keys, count, sizeof *s->keys, compare_keys);
}

/* Sorts the keys, and gives the positions of their items in a new array. */
static uint32_t *sorted_positions(struct sorter *s, uint32_t count)
{
	uint32_t *positions = new_array(count, sizeof *positions);

	if (!positions)
		return NULL;
	sort_keys(s, count);
	for (uint32_t i = 0; i < count; i++)
		positions[i] = s->keys[i].position;
	return positions;
}

static void forget_places(struct sorter *s)
{
	memset(s->places, 0xff, s->profile->strings.table.count * sizeof *s->places);
}

/* Gives a string a key the first time that it is seen. */
static struct key *key_of_string(struct sorter *s, uint32_t id, uint32_t *count)
{
	if (s->places[id] == PROFI_NONE) {
		s->places[id] = (*count)++;
		s->keys[s->places[id]] = (struct key){0, id, 0, profi_text(s->profile, id)};
	}
	return &s->keys[s->places[id]];
}

static void place_strings(struct sorter *s, uint32_t count)
{
	sort_keys(s, count);
	for (uint32_t i = 0; i < count; i++)
		s->places[s->keys[i].position] = i;
}

static uint32_t place_stages(struct sorter *s)
{
	const struct profi_row *rows = s->profile->rows.items;
	const struct profi_path *paths = s->profile->paths.items;
	uint32_t count = 0;

	forget_places(s);
	for (uint32_t i = 0; i < s->profile->rows.count; i++) {
		struct key *key = key_of_string(s, rows[i].stage, &count);
		union profi_value first;

		if (rows[i].kind == PROFI_ROW_STAGE &&
		    profi_row_value(&rows[i], PROFI_FIRST, &first))
			key->weight = UINT64_MAX - first.count;
	}
	for (uint32_t i = 0; i < s->profile->paths.count; i++)
		key_of_string(s, paths[i].stage, &count);
	place_strings(s, count);
	return count;
}

static int order_stages(struct sorter *s)
{
	struct profi_order *order = s->order;
	const struct profi_row *rows = s->profile->rows.items;
	uint32_t count = place_stages(s);

	order->stages = new_array(count, sizeof *order->stages);
	if (!order->stages)
		return -ENOMEM;
	order->stage_count = count;
	for (uint32_t i = 0; i < count; i++)
		order->stages[i] = (struct profi_stage_view){
			.name = s->keys[i].name, .total = &no_row, .outside = &no_row};
	for (uint32_t i = 0; i < s->profile->rows.count; i++) {
		struct profi_stage_view *stage = &order->stages[s->places[rows[i].stage]];

		if (rows[i].kind == PROFI_ROW_STAGE)
			stage->total = &rows[i];
		else if (rows[i].kind == PROFI_ROW_OUTSIDE)
			stage->outside = &rows[i];
	}
	for (uint32_t i = 0; i < count; i++)
		profi_values_merge(order->totals.values, order->stages[i].total->values,
				   PROFI_STORED_METRICS);
	return 0;
}

static int order_events(struct sorter *s)
{
	struct profi_order *order = s->order;
	const struct profi_row *rows = s->profile->rows.items;
	uint32_t count = 0;

	for (uint32_t i = 0; i < s->profile->rows.count; i++) {
		if (rows[i].kind == PROFI_ROW_EVENT)
			s->keys[count++] = (struct key){s->places[rows[i].stage], i,
							rows[i].values[PROFI_TIME].count,
							profi_text(s->profile, rows[i].name)};
	}
	order->events = sorted_positions(s, count);
	if (!order->events)
		return -ENOMEM;
	order->event_count = count;
	for (uint32_t stage = 0, i = 0; stage < order->stage_count; stage++) {
		order->stages[stage].first_event = i;
		while (i < count && s->keys[i].group == stage)
			i++;
		order->stages[stage].end_event = i;
	}
	return 0;
}

/*
 * Lays the tree out without a stack. A slot holds the size of a path's subtree until the path is
 * placed, and its place after. The keys have roots first, and then children by their parent's
 * position, so a parent is placed before its children are.
 */
static void place_paths(struct sorter *s, uint32_t *slots)
{
	struct profi_order *order = s->order;
	const struct profi_path *paths = s->profile->paths.items;
	uint32_t next = 0;

	for (uint32_t i = 0; i < s->profile->paths.count; i++) {
		const struct key *key = &s->keys[i];
		struct profi_node node = {key->position, PROFI_NONE, 0};
		bool eldest = i == 0 || key[-1].group != key->group;
		uint32_t size = slots[node.path];

		if (paths[node.path].parent == PROFI_NONE) {
			if (eldest)
				order->stages[key->group].first_node = next;
			order->stages[key->group].end_node = next + size;
		} else {
			node.parent = slots[paths[node.path].parent];
			node.depth = order->nodes[node.parent].depth + 1;
			if (eldest)
				next = node.parent + 1;
		}
		order->nodes[next] = node;
		slots[node.path] = next;
		next += size;
	}
}

static int order_paths(struct sorter *s)
{
	const struct profi_path *paths = s->profile->paths.items;
	uint32_t count = s->profile->paths.count;
	uint32_t *slots = new_array(count, sizeof *slots);

	s->order->nodes = new_array(count, sizeof *s->order->nodes);
	if (!slots || !s->order->nodes) {
		free(slots);
		return -ENOMEM;
	}
	for (uint32_t i = count; i--;) {
		const struct profi_path *path = &paths[i];

		s->keys[i] = (struct key){s->places[path->stage], i, path->values[PROFI_TIME].count,
					  profi_text(s->profile, path->name)};
		slots[i]++;
		if (path->parent != PROFI_NONE) {
			s->keys[i].group = s->order->stage_count + path->parent;
			slots[path->parent] += slots[i];
		}
	}
	sort_keys(s, count);
	place_paths(s, slots);
	free(slots);
	return 0;
}

static int order_problems(struct sorter *s)
{
	const struct profi_problem *problems = s->profile->problems.items;
	uint32_t count = s->profile->problems.count;
	uint32_t kinds = 0;

	forget_places(s);
	for (uint32_t i = 0; i < count; i++)
		key_of_string(s, problems[i].kind, &kinds);
	place_strings(s, kinds);
	for (uint32_t i = 0; i < count; i++)
		s->keys[i] = (struct key){s->places[problems[i].kind], i, problems[i].count,
					  profi_text(s->profile, problems[i].name)};
	s->order->problems = sorted_positions(s, count);
	return s->order->problems ? 0 : -ENOMEM;
}

static int order_metadata(struct sorter *s)
{
	const struct profi_metadata *metadata = s->profile->metadata.items;
	uint32_t count = s->profile->metadata.count;

	for (uint32_t i = 0; i < count; i++)
		s->keys[i] = (struct key){0, i, 0, profi_text(s->profile, metadata[i].key)};
	s->order->metadata = sorted_positions(s, count);
	return s->order->metadata ? 0 : -ENOMEM;
}

static int compare_runs(const void *left, const void *right)
{
	const struct profi_run *a = left;
	const struct profi_run *b = right;

	for (size_t i = 0; i < sizeof a->id / sizeof *a->id; i++) {
		if (a->id[i] != b->id[i])
			return a->id[i] < b->id[i] ? -1 : 1;
	}
	return 0;
}

static int order_runs(struct sorter *s)
{
	const struct profi_table *table = &s->profile->runs;
	struct profi_run *runs = new_array(table->count, sizeof *runs);

	if (!runs)
		return -ENOMEM;
	if (table->count)
		memcpy(runs, table->items, table->count * sizeof *runs);
	qsort(runs, table->count, sizeof *runs, compare_runs);
	s->order->runs = runs;
	s->order->summary = profi_profile_summary(s->profile);
	return 0;
}

static size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

int profi_order_build(struct profi_order *order, const struct profi_profile *profile)
{
	/* Events and paths use the places of stages, which problems then overwrite. */
	static int (*const steps[])(struct sorter *) = {
		order_stages, order_events, order_paths, order_problems, order_metadata, order_runs,
	};
	uint32_t strings = profile->strings.table.count;
	size_t most = larger(larger(strings, profile->problems.count),
			     larger(profile->rows.count, profile->paths.count));
	struct sorter s = {order, profile, new_array(most, sizeof *s.keys),
			   new_array(strings, sizeof *s.places)};
	int error = s.keys && s.places ? 0 : -ENOMEM;

	*order = (struct profi_order){.profile = profile};
	for (size_t i = 0; !error && i < sizeof steps / sizeof *steps; i++)
		error = steps[i](&s);
	free(s.keys);
	free(s.places);
	if (error)
		profi_order_free(order);
	return error;
}

void profi_order_free(struct profi_order *order)
{
	free(order->stages);
	free(order->events);
	free(order->nodes);
	free(order->problems);
	free(order->metadata);
	free(order->runs);
}
