/* SPDX-License-Identifier: MIT */
/* Chooses the stages and the tree that the text report shows, and folds the rest into counts. */
#include <errno.h>

#include "base/heap.h"
#include "prof.h"
#include "report/text/chooser.h"

enum {
	MOST_STAGES = 12,
	MOST_ROWS = 60,
	MOST_FLAGGED = 20, /* shown besides, however short they are */
	MOST_CONTEXT = 8,  /* ancestors that are shown only for a flagged row's sake */
	MOST_PATHLESS = 5, /* in each stage */
	MOST_FOLDS = 1 + PROFI_SMALL_PROFILE + MOST_FLAGGED * (MOST_CONTEXT + 1),
};

/* The flags for which a row is shown however short it is. */
#define ALARMING (PROF_INFO_ESTIMATED | PROF_INFO_OPEN | PROF_INFO_MISUSED | PROF_INFO_TORN)

/* The hidden rows below one that is shown. */
struct profi_fold {
	struct profi_line line;
	uint32_t last_node;
};

/* Misuse is known of a name, and so holds for all of its paths. */
static uint32_t flags_of_node(const struct profi_chooser *c, uint32_t node)
{
	const struct profi_path *path = profi_order_path(c->order, node);
	const struct profi_row *row =
		profi_profile_event(c->order->profile, path->stage, path->name);

	return path->flags | (row ? row->flags & PROF_INFO_MISUSED : 0);
}

static struct profi_line node_line(const struct profi_chooser *c, uint32_t stage, uint32_t node)
{
	const struct profi_path *path = profi_order_path(c->order, node);
	uint32_t parent = c->order->nodes[node].parent;
	struct profi_line line = {
		.row.flags = profi_marks_of(flags_of_node(c, node), path->values),
		.name = profi_text(c->order->profile, path->name),
		.stage = stage,
		.depth = c->order->nodes[node].depth,
		.detached = parent != PROFI_NONE && !c->shown[parent],
	};

	memcpy(line.row.values, path->values, sizeof path->values);
	return line;
}

/* Names give an order, but do not say which rows matter. */
static bool goes_by_time(const struct profi_chooser *c)
{
	const struct profi_sorting *sorting = &c->order->profile->sorting;

	return sorting->by != PROFI_BY_METRIC || sorting->metric == PROFI_TIME;
}

static void weigh_nodes(struct profi_chooser *c)
{
	for (uint32_t i = c->order->profile->paths.count; i--;) {
		const struct profi_path *path = profi_order_path(c->order, i);
		uint64_t own = c->order->profile->sorting.by == PROFI_BY_NAME
				       ? profi_order_length_ns(path->values, path->flags)
				       : profi_order_weigh(c->order->profile, path);
		uint32_t parent = c->order->nodes[i].parent;

		c->weights[i] = profi_max(c->weights[i], own);
		if (parent != PROFI_NONE && c->weights[parent] < c->weights[i])
			c->weights[parent] = c->weights[i];
	}
}

/* An event may outlast the stage in which it started, and so may device work. */
static uint64_t weight_of_stage(const struct profi_chooser *c, const struct profi_stage_view *stage)
{
	uint64_t own = 0;

	if (goes_by_time(c))
		own = profi_max(profi_order_length_ns(stage->total->values, stage->total->flags),
				stage->total->values[PROFI_DEVICE_TIME].count);
	for (uint32_t i = stage->first_node; i < stage->end_node; i++)
		own = profi_max(own, c->weights[i]);
	return own;
}

static void choose_stages(struct profi_chooser *c)
{
	struct profi_ranking *ranking =
		profi_ranking_new(c, c->small ? PROFI_SMALL_PROFILE : MOST_STAGES);

	for (uint32_t i = 0; i < c->order->stage_count; i++)
		profi_ranking_offer(ranking, i, weight_of_stage(c, &c->order->stages[i]));
	for (uint32_t i = 0; i < ranking->count; i++)
		c->outline->stage_shown[ranking->best[i].item] = true;
}

/* A parent weighs no less than its child and comes first, so it is chosen if the child is. */
static void choose_heaviest(struct profi_chooser *c)
{
	struct profi_ranking *ranking =
		profi_ranking_new(c, c->small ? PROFI_SMALL_PROFILE : MOST_ROWS);
	uint64_t trivial = c->small || !goes_by_time(c)
				   ? 0
				   : c->order->summary.elapsed_ns / PROFI_TRIVIAL_PART;

	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		const struct profi_stage_view *stage = &c->order->stages[s];

		if (!c->outline->stage_shown[s])
			continue;
		for (uint32_t i = stage->first_node; i < stage->end_node; i++)
			profi_ranking_offer(ranking, i, c->weights[i]);
	}
	for (uint32_t i = 0; i < ranking->count; i++) {
		if (i < PROFI_LEAST_ROWS || ranking->best[i].weight >= trivial)
			c->shown[ranking->best[i].item] = true;
	}
}

static void show_in_context(struct profi_chooser *c, uint32_t node)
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

static void choose_flagged(struct profi_chooser *c)
{
	struct profi_ranking *ranking = profi_ranking_new(c, MOST_FLAGGED);

	for (uint32_t i = 0; i < c->order->profile->paths.count; i++) {
		uint32_t flags = c->shown[i] ? 0 : flags_of_node(c, i) & ALARMING;

		if (flags)
			profi_ranking_offer(ranking, i, flags & PROF_INFO_MISUSED);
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

static void close_fold(struct profi_chooser *c, struct profi_fold *fold)
{
	/* One row takes no more room than its count would. */
	if (fold->line.folded == 1)
		fold->line = node_line(c, fold->line.stage, fold->last_node);
	if (fold->line.name || fold->line.folded)
		profi_lines_append(c, &c->outline->tree, &fold->line);
}

static void list_nodes(struct profi_chooser *c, uint32_t s)
{
	const struct profi_stage_view *stage = &c->order->stages[s];
	struct profi_fold *fold = c->folds;

	*fold = (struct profi_fold){
		.line = {.stage = s, .overlaps = c->order->profile->sorting.is_flat}};
	for (uint32_t i = stage->first_node; i < stage->end_node; i++) {
		struct profi_line line = node_line(c, s, i);

		c->in_stage[profi_order_path(c->order, i)->name] = s + 1;
		while (fold->line.depth > line.depth)
			close_fold(c, fold--);
		if (c->shown[i]) {
			profi_lines_append(c, &c->outline->tree, &line);
			*++fold =
				(struct profi_fold){.line = {.stage = s, .depth = line.depth + 1}};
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
static void list_pathless(struct profi_chooser *c, uint32_t s)
{
	const struct profi_stage_view *stage = &c->order->stages[s];
	struct profi_line fold = {.stage = s};
	unsigned listed = 0;

	for (uint32_t i = stage->first_event; i < stage->end_event; i++) {
		const struct profi_row *row = profi_order_event(c->order, i);
		unsigned most = MOST_PATHLESS + (row->flags & ALARMING ? MOST_PATHLESS : 0);
		struct profi_line line;

		if (c->in_stage[row->name] == s + 1)
			continue;
		line = profi_event_line(c, s, i);
		line.row.flags |= PROFI_MARK_NO_PATH;
		if (c->small || listed < most) {
			profi_lines_append(c, &c->outline->tree, &line);
			listed++;
		} else {
			fold_into(&fold, &line);
		}
	}
	if (fold.folded)
		profi_lines_append(c, &c->outline->tree, &fold);
}

static int choose(struct profi_chooser *c)
{
	const struct profi_order *order = c->order;
	uint32_t paths = order->profile->paths.count;
	uint64_t rows = paths > order->event_count ? paths : order->event_count;

	c->small = rows + order->stage_count <= PROFI_SMALL_PROFILE;
	weigh_nodes(c);
	choose_stages(c);
	choose_heaviest(c);
	choose_flagged(c);
	for (uint32_t s = 0; s < order->stage_count; s++) {
		if (!c->outline->stage_shown[s])
			continue;
		list_nodes(c, s);
		list_pathless(c, s);
	}
	profi_choose_flat_tables(c);
	return c->error;
}

int profi_outline_build(struct profi_outline *outline, const struct profi_order *order)
{
	size_t nodes = (size_t)order->profile->paths.count + 1;
	size_t strings = (size_t)order->profile->strings.table.count + 1;
	struct profi_chooser *c = profi_calloc(1, sizeof *c);
	int error = -ENOMEM;

	*outline = (struct profi_outline){0};
	if (!c)
		return error;
	outline->stage_shown = profi_calloc((size_t)order->stage_count + 1, sizeof(bool));
	c->order = order;
	c->outline = outline;
	c->weights = profi_calloc(nodes, sizeof *c->weights);
	c->shown = profi_calloc(nodes, sizeof *c->shown);
	c->in_stage = profi_calloc(strings, sizeof *c->in_stage);
	c->folds = profi_malloc(MOST_FOLDS * sizeof *c->folds);
	if (outline->stage_shown && c->weights && c->shown && c->in_stage && c->folds)
		error = choose(c);
	profi_free(c->weights);
	profi_free(c->shown);
	profi_free(c->in_stage);
	profi_free(c->folds);
	profi_free(c);
	return error;
}

void profi_outline_free(struct profi_outline *outline)
{
	profi_free(outline->stage_shown);
	profi_free(outline->tree.items);
	profi_free(outline->ranks.items);
	profi_free(outline->device.items);
	profi_free(outline->counted.items);
	profi_free(outline->memory.items);
	profi_free(outline->top.items);
}
