/* SPDX-License-Identifier: MIT */
/* Chooses the rows that the text report shows, and folds the others into counts. */
#include <errno.h>
#include <stdlib.h>

#include "prof.h"
#include "report/text.h"

enum {
	SMALL_PROFILE = 80, /* up to this many stages and rows, all are shown */
	MOST_STAGES = 12,
	MOST_ROWS = 60,
	LEAST_ROWS = 10,     /* shown even if they are trivial */
	TRIVIAL_PART = 1000, /* a row is trivial below one such part of the run */
	MOST_FLAGGED = 20,   /* shown besides, however short they are */
	MOST_CONTEXT = 8,    /* ancestors that are shown only for a flagged row's sake */
	MOST_PATHLESS = 5,   /* in each stage */
	MOST_RANK_ROWS = 40,
	MOST_DEVICE_ROWS = 40,
	MOST_COUNTED_ROWS = 20,
	MOST_MEMORY_ROWS = 20,
	TOP_EVENTS = 10,
};

/* The heaviest of the items offered; of equals, the first. */
struct ranking {
	uint32_t limit;
	uint32_t count;
	struct {
		uint64_t weight;
		uint32_t item;
	} best[SMALL_PROFILE];
};

/* The hidden rows below one that is shown. */
struct fold {
	struct profi_line line;
	uint32_t last_node;
};

struct chooser {
	const struct profi_order *order;
	struct profi_outline *outline;
	bool small;
	int error;
	struct ranking ranking;
	uint64_t *weights;  /* by node: its time, or a descendant's if that is more */
	bool *shown;        /* by node */
	uint32_t *in_stage; /* by string: one more than the last stage with a path of that name */
	struct fold folds[1 + SMALL_PROFILE + MOST_FLAGGED * (MOST_CONTEXT + 1)];
};

static struct ranking *new_ranking(struct chooser *c, uint32_t limit)
{
	c->ranking.limit = limit;
	c->ranking.count = 0;
	return &c->ranking;
}

static void offer(struct ranking *ranking, uint32_t item, uint64_t weight)
{
	uint32_t i = ranking->count;

	if (i < ranking->limit)
		ranking->count++;
	else if (weight <= ranking->best[--i].weight)
		return;
	for (; i && ranking->best[i - 1].weight < weight; i--)
		ranking->best[i] = ranking->best[i - 1];
	ranking->best[i].weight = weight;
	ranking->best[i].item = item;
}

static void append(struct chooser *c, struct profi_lines *lines, const struct profi_line *line)
{
	if (lines->count == lines->capacity) {
		uint32_t capacity = 2 * lines->capacity + 16;
		struct profi_line *items = realloc(lines->items, capacity * sizeof *items);

		if (!items) {
			c->error = -ENOMEM;
			return;
		}
		lines->items = items;
		lines->capacity = capacity;
	}
	lines->items[lines->count++] = *line;
}

static uint32_t marks_of(uint32_t flags, const union profi_value *values)
{
	return flags | (values[PROFI_REENTRIES].count ? PROFI_MARK_REENTERED : 0);
}

static struct profi_line event_line(const struct chooser *c, uint32_t stage, uint32_t event)
{
	struct profi_line line = {.row = *profi_order_event(c->order, event), .stage = stage};

	line.name = profi_text(c->order->profile, line.row.name);
	line.stage_name = c->order->stages[stage].name;
	line.row.flags = marks_of(line.row.flags, line.row.values);
	return line;
}

/* Misuse is known of a name, and so holds for all of its paths. */
static uint32_t flags_of_node(const struct chooser *c, uint32_t node)
{
	const struct profi_path *path = profi_order_path(c->order, node);
	const uint32_t key[3] = {path->stage, path->name, PROFI_ROW_EVENT};
	const struct profi_row *row = profi_table_find(&c->order->profile->rows, sizeof *row, key);

	return path->flags | (row ? row->flags & PROF_INFO_MISUSED : 0);
}

static struct profi_line node_line(const struct chooser *c, uint32_t stage, uint32_t node)
{
	const struct profi_path *path = profi_order_path(c->order, node);
	uint32_t parent = c->order->nodes[node].parent;
	struct profi_line line = {
		.row.flags = marks_of(flags_of_node(c, node), path->values),
		.name = profi_text(c->order->profile, path->name),
		.stage = stage,
		.depth = c->order->nodes[node].depth,
		.detached = parent != PROFI_NONE && !c->shown[parent],
	};

	memcpy(line.row.values, path->values, sizeof path->values);
	return line;
}

static void weigh_nodes(struct chooser *c)
{
	for (uint32_t i = c->order->profile->paths.count; i--;) {
		uint64_t time = profi_order_path(c->order, i)->values[PROFI_TIME].count;
		uint32_t parent = c->order->nodes[i].parent;

		if (c->weights[i] < time)
			c->weights[i] = time;
		if (parent != PROFI_NONE && c->weights[parent] < c->weights[i])
			c->weights[parent] = c->weights[i];
	}
}

/* An event may outlast the stage in which it started, and so may device work. */
static uint64_t weight_of_stage(const struct chooser *c, const struct profi_stage_view *stage)
{
	uint64_t own = profi_max(stage->total->values[PROFI_TIME].count,
				 stage->total->values[PROFI_DEVICE_TIME].count);
	uint64_t longest = stage->first_node < stage->end_node ? c->weights[stage->first_node] : 0;

	return own > longest ? own : longest;
}

static void choose_stages(struct chooser *c)
{
	struct ranking *ranking = new_ranking(c, c->small ? SMALL_PROFILE : MOST_STAGES);

	for (uint32_t i = 0; i < c->order->stage_count; i++)
		offer(ranking, i, weight_of_stage(c, &c->order->stages[i]));
	for (uint32_t i = 0; i < ranking->count; i++)
		c->outline->stage_shown[ranking->best[i].item] = true;
}

/* A parent weighs no less than its child and comes first, so it is chosen if the child is. */
static void choose_longest(struct chooser *c)
{
	struct ranking *ranking = new_ranking(c, c->small ? SMALL_PROFILE : MOST_ROWS);
	uint64_t trivial = c->small ? 0 : c->order->summary.elapsed_ns / TRIVIAL_PART;

	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		const struct profi_stage_view *stage = &c->order->stages[s];

		if (!c->outline->stage_shown[s])
			continue;
		for (uint32_t i = stage->first_node; i < stage->end_node; i++)
			offer(ranking, i, c->weights[i]);
	}
	for (uint32_t i = 0; i < ranking->count; i++) {
		if (i < LEAST_ROWS || ranking->best[i].weight >= trivial)
			c->shown[ranking->best[i].item] = true;
	}
}

static void show_in_context(struct chooser *c, uint32_t node)
{
	const struct profi_place *nodes = c->order->nodes;
	uint32_t above = nodes[node].parent;
	uint32_t stage = 0;

	while (node < c->order->stages[stage].first_node ||
	       node >= c->order->stages[stage].end_node)
		stage++;
	c->outline->stage_shown[stage] = true;
	c->shown[node] = true;
	for (unsigned i = 0; above != PROFI_NONE && !c->shown[above]; i++) {
		if (i == MOST_CONTEXT)
			return;
		above = nodes[above].parent;
	}
	for (uint32_t i = nodes[node].parent; i != above; i = nodes[i].parent)
		c->shown[i] = true;
}

static void choose_flagged(struct chooser *c)
{
	struct ranking *ranking = new_ranking(c, MOST_FLAGGED);

	for (uint32_t i = 0; i < c->order->profile->paths.count; i++) {
		uint32_t flags = c->shown[i] ? 0 : flags_of_node(c, i) & ~PROFI_PATH_WORKERS;

		if (flags)
			offer(ranking, i, flags & PROF_INFO_MISUSED);
	}
	for (uint32_t i = 0; i < ranking->count; i++)
		show_in_context(c, ranking->best[i].item);
}

/* The time of a row whose parent is folded too is already in the parent's, except for the workers'
 * part, which the self times hold. */
static void fold_into(struct profi_line *fold, const struct profi_line *line)
{
	static const enum profi_metric_id inclusive[] = {PROFI_TIME, PROFI_DEVICE_CALLS,
							 PROFI_DEVICE_TIME};

	fold->folded++;
	fold->row.flags |= line->row.flags;
	fold->row.values[PROFI_SELF].count += line->row.values[PROFI_SELF].count;
	fold->row.values[PROFI_CALLS].count += line->row.values[PROFI_CALLS].count;
	for (size_t i = 0; !line->detached && i < sizeof inclusive / sizeof *inclusive; i++)
		fold->row.values[inclusive[i]].count += line->row.values[inclusive[i]].count;
	if (fold->row.flags & PROFI_PATH_WORKERS)
		fold->row.values[PROFI_TIME].count = profi_max(fold->row.values[PROFI_TIME].count,
							       fold->row.values[PROFI_SELF].count);
}

static void close_fold(struct chooser *c, struct fold *fold)
{
	/* One row takes no more room than its count would. */
	if (fold->line.folded == 1)
		fold->line = node_line(c, fold->line.stage, fold->last_node);
	if (fold->line.name || fold->line.folded)
		append(c, &c->outline->tree, &fold->line);
}

static void list_nodes(struct chooser *c, uint32_t s)
{
	const struct profi_stage_view *stage = &c->order->stages[s];
	struct fold *fold = c->folds;

	*fold = (struct fold){.line.stage = s};
	for (uint32_t i = stage->first_node; i < stage->end_node; i++) {
		struct profi_line line = node_line(c, s, i);

		c->in_stage[profi_order_path(c->order, i)->name] = s + 1;
		while (fold->line.depth > line.depth)
			close_fold(c, fold--);
		if (c->shown[i]) {
			append(c, &c->outline->tree, &line);
			*++fold = (struct fold){.line = {.stage = s, .depth = line.depth + 1}};
		} else {
			fold_into(&fold->line, &line);
			fold->last_node = i;
		}
	}
	while (fold > c->folds)
		close_fold(c, fold--);
	close_fold(c, fold);
}

/* Events that the tree lacks must not vanish from their stage. */
static void list_pathless(struct chooser *c, uint32_t s)
{
	const struct profi_stage_view *stage = &c->order->stages[s];
	struct profi_line fold = {.stage = s};
	unsigned listed = 0;

	for (uint32_t i = stage->first_event; i < stage->end_event; i++) {
		const struct profi_row *row = profi_order_event(c->order, i);
		unsigned most = MOST_PATHLESS + (row->flags ? MOST_PATHLESS : 0);
		struct profi_line line;

		if (c->in_stage[row->name] == s + 1)
			continue;
		line = event_line(c, s, i);
		line.row.flags |= PROFI_MARK_NO_PATH;
		if (c->small || listed < most) {
			append(c, &c->outline->tree, &line);
			listed++;
		} else {
			fold_into(&fold, &line);
		}
	}
	if (fold.folded)
		append(c, &c->outline->tree, &fold);
}

static void list_top(struct chooser *c)
{
	struct ranking *ranking = new_ranking(c, TOP_EVENTS);

	for (uint32_t i = 0; i < c->order->event_count; i++) {
		uint64_t self = profi_order_event(c->order, i)->values[PROFI_SELF].count;

		if (self)
			offer(ranking, i, self);
	}
	for (uint32_t i = 0; i < ranking->count; i++) {
		uint32_t event = ranking->best[i].item;
		uint32_t stage = 0;
		struct profi_line line;

		while (event >= c->order->stages[stage].end_event)
			stage++;
		line = event_line(c, stage, event);
		append(c, &c->outline->top, &line);
	}
}

/* Whether a row belongs in the flat table that is ordered by this metric. */
static bool is_listed(const struct profi_row *row, enum profi_metric_id weight)
{
	if (weight == PROFI_MEMORY_GROWTH)
		return row->values[PROFI_MEMORY_PEAK].count != 0;
	return weight == PROFI_DEVICE_TIME ? row->values[PROFI_DEVICE_CALLS].count != 0
					   : !profi_is_device_only(row);
}

/* The bits of a real, less its sign, are in the order of its size. */
static uint64_t weight_of(const struct profi_row *row, enum profi_metric_id weight)
{
	uint64_t bits = row->values[weight].count;

	return profi_metrics[weight].unit == PROFI_UNIT_REAL ? bits << 1 : bits;
}

static struct ranking *rank_events(struct chooser *c, enum profi_metric_id weight, uint32_t most)
{
	struct ranking *ranking = new_ranking(c, c->small ? SMALL_PROFILE : most);

	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		const struct profi_stage_view *stage = &c->order->stages[s];

		if (!c->outline->stage_shown[s])
			continue;
		for (uint32_t i = stage->first_event; i < stage->end_event; i++) {
			const struct profi_row *row = profi_order_event(c->order, i);

			if (is_listed(row, weight))
				offer(ranking, i, weight_of(row, weight));
		}
	}
	return ranking;
}

/* The stage's part of the ranking, and a count of the rest. */
static void list_ranked(struct chooser *c, uint32_t s, enum profi_metric_id weight,
			struct profi_lines *lines)
{
	const struct profi_stage_view *stage = &c->order->stages[s];
	struct profi_line fold = {.stage = s};

	for (uint32_t i = stage->first_event; i < stage->end_event; i++)
		fold.folded += is_listed(profi_order_event(c->order, i), weight);
	for (uint32_t i = 0; i < c->ranking.count; i++) {
		uint32_t event = c->ranking.best[i].item;
		struct profi_line line;

		if (event < stage->first_event || event >= stage->end_event)
			continue;
		line = event_line(c, s, event);
		append(c, lines, &line);
		fold.folded--;
	}
	if (fold.folded)
		append(c, lines, &fold);
}

static void list_events(struct chooser *c, enum profi_metric_id weight, uint32_t most,
			struct profi_lines *lines)
{
	rank_events(c, weight, most);
	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		if (c->outline->stage_shown[s])
			list_ranked(c, s, weight, lines);
	}
}

static void list_ranks_of_stage(struct chooser *c, uint32_t s)
{
	const struct profi_stage_view *stage = &c->order->stages[s];
	struct profi_line whole = {.row = *stage->total, .name = "(whole stage)", .stage = s};

	/* Its time in MPI is that of all threads, so the time that it is a share of must be. */
	whole.row.values[PROFI_TIME].count = stage->all_threads_ns;
	if (whole.row.values[PROFI_RANKS].count)
		append(c, &c->outline->ranks, &whole);
	list_ranked(c, s, PROFI_MAX_THREAD, &c->outline->ranks);
}

/* By the slowest rank and not by the sum, in which one rank that holds up the rest would vanish. */
static void list_ranks(struct chooser *c)
{
	struct ranking *ranking = rank_events(c, PROFI_MAX_THREAD, MOST_RANK_ROWS);
	uint64_t trivial = c->small ? 0 : c->order->summary.elapsed_ns / TRIVIAL_PART;

	while (ranking->count > LEAST_ROWS && ranking->best[ranking->count - 1].weight < trivial)
		ranking->count--;
	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		if (c->outline->stage_shown[s])
			list_ranks_of_stage(c, s);
	}
}

static int choose(struct chooser *c)
{
	const struct profi_order *order = c->order;
	uint32_t paths = order->profile->paths.count;
	uint64_t rows = paths > order->event_count ? paths : order->event_count;

	c->small = rows + order->stage_count <= SMALL_PROFILE;
	weigh_nodes(c);
	choose_stages(c);
	choose_longest(c);
	choose_flagged(c);
	for (uint32_t s = 0; s < order->stage_count; s++) {
		if (!c->outline->stage_shown[s])
			continue;
		list_nodes(c, s);
		list_pathless(c, s);
	}
	if (order->summary.ranks > 1)
		list_ranks(c);
	list_events(c, PROFI_DEVICE_TIME, MOST_DEVICE_ROWS, &c->outline->device);
	if (order->profile->counter_names.count)
		list_events(c, PROFI_TIME, MOST_COUNTED_ROWS, &c->outline->counted);
	list_events(c, PROFI_MEMORY_GROWTH, MOST_MEMORY_ROWS, &c->outline->memory);
	list_top(c);
	return c->error;
}

int profi_outline_build(struct profi_outline *outline, const struct profi_order *order)
{
	size_t nodes = (size_t)order->profile->paths.count + 1;
	size_t strings = (size_t)order->profile->strings.table.count + 1;
	struct chooser *c = calloc(1, sizeof *c);
	int error = -ENOMEM;

	*outline = (struct profi_outline){0};
	if (!c)
		return error;
	outline->stage_shown = calloc((size_t)order->stage_count + 1, sizeof(bool));
	c->order = order;
	c->outline = outline;
	c->weights = calloc(nodes, sizeof *c->weights);
	c->shown = calloc(nodes, sizeof *c->shown);
	c->in_stage = calloc(strings, sizeof *c->in_stage);
	if (outline->stage_shown && c->weights && c->shown && c->in_stage)
		error = choose(c);
	free(c->weights);
	free(c->shown);
	free(c->in_stage);
	free(c);
	return error;
}

void profi_outline_free(struct profi_outline *outline)
{
	free(outline->stage_shown);
	free(outline->tree.items);
	free(outline->ranks.items);
	free(outline->device.items);
	free(outline->counted.items);
	free(outline->memory.items);
	free(outline->top.items);
}
