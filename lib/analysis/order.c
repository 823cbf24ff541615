/* SPDX-License-Identifier: MIT */
#include "analysis/order.h"

#include <errno.h>
#include <string.h>

#include "analysis/keys.h"
#include "base/heap.h"
#include "base/pages.h"
#include "base/sort.h"
#include "profile/programs.h"

enum {
	AHEAD = 4,
	CACHE_LINE = 64,
};

struct sorter {
	struct profi_order *order;
	const struct profi_profile *profile;
	struct profi_key *keys; /* enough for any one table */
	uint32_t *places;       /* by string: its place among the stages, or the kinds of problem */
};

static const struct profi_row no_row;

/* Never NULL for want of items. */
static void *new_array(size_t count, size_t size)
{
	void *array = profi_calloc(count ? count : 1, size);

	if (array)
		profi_on_huge_pages(array, count * size);
	return array;
}

/* Sorts the keys, and gives the positions of their items in a new array. */
static uint32_t *sorted_positions(struct sorter *s, uint32_t count)
{
	uint32_t *positions = new_array(count, sizeof *positions);

	profi_keys_sort(s->keys, count);
	for (uint32_t i = 0; positions && i < count; i++)
		positions[i] = s->keys[i].position;
	return positions;
}

static void forget_places(struct sorter *s)
{
	memset(s->places, 0xff, s->profile->strings.table.count * sizeof *s->places);
}

/* Gives a string a key the first time that it is seen. */
static struct profi_key *key_of_string(struct sorter *s, uint32_t id, uint32_t *count)
{
	if (s->places[id] == PROFI_NONE) {
		s->places[id] = (*count)++;
		s->keys[s->places[id]] = (struct profi_key){0, id, 0, profi_text(s->profile, id)};
	}
	return &s->keys[s->places[id]];
}

static void place_strings(struct sorter *s, uint32_t count)
{
	profi_keys_sort(s->keys, count);
	for (uint32_t i = 0; i < count; i++)
		s->places[s->keys[i].position] = i;
}

static uint32_t find_stages(struct sorter *s)
{
	uint32_t count = 0;

	forget_places(s);
	PROFI_EACH_ITEM (const struct profi_row, row, s->profile->rows) {
		struct profi_key *key = key_of_string(s, row->stage, &count);
		union profi_value first;

		if (row->kind == PROFI_ROW_STAGE && profi_row_value(row, PROFI_FIRST, &first))
			key->weight = UINT64_MAX - first.count;
	}
	PROFI_EACH_ITEM (const struct profi_path, path, s->profile->paths)
		key_of_string(s, path->stage, &count);
	for (uint32_t i = 0; i < count; i++)
		s->keys[i].group = profi_stage_first_rank(s->profile, s->keys[i].name);
	return count;
}

static int order_stages(struct sorter *s)
{
	struct profi_order *order = s->order;
	uint32_t count = find_stages(s);

	order->stages = new_array(count, sizeof *order->stages);
	if (!order->stages)
		return -ENOMEM;
	place_strings(s, count);
	order->stage_count = count;
	for (uint32_t i = 0; i < count; i++)
		order->stages[i] = (struct profi_stage_view){
			.name = s->keys[i].name,
			.total = &no_row,
			.outside = &no_row,
			.ranks = profi_stage_ranks(s->profile, s->keys[i].name)};
	PROFI_EACH_ITEM (const struct profi_row, row, s->profile->rows) {
		struct profi_stage_view *stage = &order->stages[s->places[row->stage]];

		if (row->flags & PROFI_LACKS_WALL)
			order->lacks_wall = true;
		if (row->values[PROFI_THREADS].count > row->values[PROFI_RANKS].count)
			order->threads_are_ranks = false;
		if (row->kind == PROFI_ROW_EVENT)
			stage->end_event++;
		else if (row->kind == PROFI_ROW_STAGE)
			stage->total = row;
		else
			stage->outside = row;
	}
	for (struct profi_stage_view *stage = order->stages; count--; stage++) {
		stage->first_event = order->event_count;
		order->event_count += stage->end_event;
		stage->end_event = order->event_count;
		profi_values_merge(order->totals.values, stage->total->values,
				   PROFI_STORED_METRICS);
		order->totals.flags |= stage->total->flags & PROFI_LACKS_WAIT;
	}
	return 0;
}

/* What is undefined comes last. */
static uint64_t weight_of_row(const struct profi_sorting *sorting, const struct profi_row *row)
{
	const uint64_t sign = UINT64_C(1) << 63;
	enum profi_unit unit = profi_metrics[sorting->metric].unit;
	union profi_value value;

	if (sorting->by == PROFI_BY_TIME)
		return profi_order_length_ns(row->values, row->flags);
	if (sorting->by == PROFI_BY_NAME || !profi_row_value(row, sorting->metric, &value))
		return 0;
	if (unit == PROFI_UNIT_COUNT || unit == PROFI_UNIT_NS)
		return value.count;
	/* This puts the bits of reals in the order of their values. */
	return value.count & sign ? ~value.count : value.count | sign;
}

/* For a metric that paths lack, a path goes by its event. */
uint64_t profi_order_weigh(const struct profi_profile *profile, const struct profi_path *path)
{
	const struct profi_sorting *sorting = &profile->sorting;
	const struct profi_row *row;

	if (sorting->by != PROFI_BY_METRIC)
		return sorting->by == PROFI_BY_TIME
			       ? profi_order_length_ns(path->values, path->flags)
			       : 0;
	if (sorting->metric < PROFI_TREE_METRICS)
		return path->values[sorting->metric].count;
	row = profi_profile_event(profile, path->stage, path->name);
	return row ? weight_of_row(sorting, row) : 0;
}

static int order_events(struct sorter *s)
{
	struct profi_order *order = s->order;
	const struct profi_row *rows = s->profile->rows.items;
	uint32_t count = 0;

	for (uint32_t i = 0; i < s->profile->rows.count; i++) {
		if (rows[i].kind == PROFI_ROW_EVENT)
			s->keys[count++] =
				(struct profi_key){s->places[rows[i].stage], i,
						   weight_of_row(&s->profile->sorting, &rows[i]),
						   profi_text(s->profile, rows[i].name)};
	}
	order->events = sorted_positions(s, count);
	return order->events ? 0 : -ENOMEM;
}

/*
 * Lays the tree out without a stack. A slot holds the size of a path's subtree until the path is
 * placed, and its place after. The keys have roots first, and then children by their parent's
 * position, so a parent is placed before its children are.
 */
static void place_paths(struct sorter *s, uint32_t *slots)
{
	struct profi_order *order = s->order;
	uint32_t group = PROFI_NONE;
	uint32_t next = 0;

	for (uint32_t i = 0; i < s->profile->paths.count; i++) {
		const struct profi_key *key = &s->keys[i];
		struct profi_place node = {key->position, PROFI_NONE, 0};
		bool eldest = key->group != group;
		uint32_t size = slots[node.path];

		group = key->group;
		if (group < order->stage_count) {
			if (eldest)
				order->stages[group].first_node = next;
			order->stages[group].end_node = next + size;
		} else {
			node.parent = slots[group - order->stage_count];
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
		profi_free(slots);
		return -ENOMEM;
	}
	for (uint32_t i = count; i--;) {
		const struct profi_path *path = &paths[i];

		s->keys[i] = (struct profi_key){s->places[path->stage], i,
						profi_order_weigh(s->profile, path),
						profi_text(s->profile, path->name)};
		slots[i]++;
		if (path->parent != PROFI_NONE) {
			s->keys[i].group = s->order->stage_count + path->parent;
			slots[path->parent] += slots[i];
		}
	}
	profi_keys_sort(s->keys, count);
	place_paths(s, slots);
	profi_free(slots);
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
		s->keys[i] = (struct profi_key){s->places[problems[i].kind], i, problems[i].count,
						profi_text(s->profile, problems[i].name)};
	s->order->problems = sorted_positions(s, count);
	return s->order->problems ? 0 : -ENOMEM;
}

static int order_metadata(struct sorter *s)
{
	const struct profi_metadata *metadata = s->profile->metadata.items;
	uint32_t count = s->profile->metadata.count;

	for (uint32_t i = 0; i < count; i++)
		s->keys[i] = (struct profi_key){0, i, 0, profi_text(s->profile, metadata[i].key)};
	s->order->metadata = sorted_positions(s, count);
	return s->order->metadata ? 0 : -ENOMEM;
}

static int order_counters(struct sorter *s)
{
	const struct profi_counter_name *names = s->profile->counter_names.items;
	uint32_t count = s->profile->counter_names.count;

	for (uint32_t i = 0; i < count; i++)
		s->keys[i] = (struct profi_key){0, names[i].name, 0,
						profi_text(s->profile, names[i].name)};
	s->order->counters = sorted_positions(s, count);
	s->order->ratio_count = profi_ratios_find(s->profile, s->order->ratios);
	return s->order->counters ? 0 : -ENOMEM;
}

static void *sorted_copy(const struct profi_table *table, size_t size,
			 int (*compare)(const void *, const void *))
{
	char *items = new_array(table->count + table->count / 2, size);

	if (items && table->count)
		profi_sort(memcpy(items, table->items, table->count * size), table->count, size,
			   compare, items + table->count * size);
	return items;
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
	s->order->runs = sorted_copy(&s->profile->runs, sizeof *s->order->runs, compare_runs);
	return s->order->runs ? 0 : -ENOMEM;
}

static int compare_peers(const void *left, const void *right)
{
	const struct profi_peer *a = left;
	const struct profi_peer *b = right;

	if (a->from != b->from)
		return a->from < b->from ? -1 : 1;
	return (a->to > b->to) - (a->to < b->to);
}

static int order_peers(struct sorter *s)
{
	s->order->peers = sorted_copy(&s->profile->peers, sizeof *s->order->peers, compare_peers);
	return s->order->peers ? 0 : -ENOMEM;
}

static int order_peaks(struct sorter *s)
{
	const struct profi_peak *peaks = s->profile->peaks.items;
	uint32_t count = s->profile->peaks.count;
	uint32_t *positions;

	for (uint32_t i = 0; i < count; i++)
		s->keys[i] = (struct profi_key){0, i, peaks[i].bytes,
						profi_text(s->profile, peaks[i].name)};
	positions = sorted_positions(s, count);
	s->order->peaks = positions ? new_array(count, sizeof *peaks) : NULL;
	for (uint32_t i = 0; s->order->peaks && i < count; i++)
		s->order->peaks[i] = peaks[positions[i]];
	profi_free(positions);
	return s->order->peaks ? 0 : -ENOMEM;
}

static int order_spots(struct sorter *s)
{
	int error = 0;

	for (enum profi_spot_kind kind = 0; kind < PROFI_SPOT_KINDS && !error; kind++)
		error = profi_spot_list_build(&s->order->spots[kind], s->profile, kind);
	return error;
}

static size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

int profi_order_build(struct profi_order *order, const struct profi_profile *profile)
{
	/* Events and paths use the places of stages, which problems then overwrite. */
	static int (*const steps[])(struct sorter *) = {
		order_stages, order_events, order_paths,    order_problems, order_metadata,
		order_runs,   order_peers,  order_counters, order_peaks,    order_spots,
	};
	uint32_t strings = profile->strings.table.count;
	size_t most = larger(larger(strings, profile->problems.count),
			     larger(profile->rows.count, profile->paths.count));
	struct sorter s = {order, profile, new_array(most + most / 2, sizeof *s.keys),
			   new_array(strings, sizeof *s.places)};
	int error = s.keys && s.places ? 0 : -ENOMEM;

	*order =
		(struct profi_order){.profile = profile, .summary = profi_profile_summary(profile)};
	order->threads_are_ranks = order->summary.ranks > 1;
	for (size_t i = 0; !error && i < sizeof steps / sizeof *steps; i++)
		error = steps[i](&s);
	profi_free(s.keys);
	profi_free(s.places);
	if (error)
		profi_order_free(order);
	return error;
}

void profi_order_free(struct profi_order *order)
{
	profi_free(order->stages);
	profi_free(order->events);
	profi_free(order->nodes);
	profi_free(order->problems);
	profi_free(order->metadata);
	profi_free(order->counters);
	profi_free(order->runs);
	profi_free(order->peers);
	profi_free(order->peaks);
	for (enum profi_spot_kind kind = 0; kind < PROFI_SPOT_KINDS; kind++)
		profi_spot_list_free(&order->spots[kind]);
	profi_free(order->own_walls_ns);
	profi_free(order->mpi_overlaps_ns);
}

/* Inline, or the compiler finds that they have no effect, and drops their calls. */
__attribute__((always_inline)) static inline void prefetch_item(const void *item, size_t size)
{
	for (size_t offset = 0; offset < size; offset += CACHE_LINE)
		__builtin_prefetch((const char *)item + offset);
	__builtin_prefetch((const char *)item + size - 1);
}

/* An item leads to its name's entry, and that to the text, so each is asked for a step earlier. */
__attribute__((always_inline)) static inline void
prefetch_names(const struct profi_profile *profile, uint32_t sooner, uint32_t later)
{
	__builtin_prefetch(profi_text(profile, sooner));
	__builtin_prefetch(
		&((const struct profi_string *)profile->strings.table.items)[later].text);
}

void profi_order_prefetch_event(const struct profi_order *order, uint32_t i)
{
	const struct profi_row *row;

	if (order->event_count - i <= 3 * AHEAD)
		return;
	row = profi_order_event(order, i + AHEAD);
	__builtin_prefetch(row->durations_ns.buckets);
	prefetch_names(order->profile, row->name, profi_order_event(order, i + 2 * AHEAD)->name);
	prefetch_item(profi_order_event(order, i + 3 * AHEAD), sizeof *row);
}

void profi_order_prefetch_path(const struct profi_order *order, uint32_t i)
{
	if (order->profile->paths.count - i <= 3 * AHEAD)
		return;
	prefetch_names(order->profile, profi_order_path(order, i + AHEAD)->name,
		       profi_order_path(order, i + 2 * AHEAD)->name);
	prefetch_item(profi_order_path(order, i + 3 * AHEAD), sizeof(struct profi_path));
}
