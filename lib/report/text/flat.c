/* SPDX-License-Identifier: MIT */
/* Chooses the rows of the text report's flat tables. */
#include "analysis/own_time.h"
#include "report/text/chooser.h"

enum {
	MOST_RANK_ROWS = 40,
	MOST_DEVICE_ROWS = 40,
	MOST_COUNTED_ROWS = 20,
	MOST_MEMORY_ROWS = 20,
	TOP_EVENTS = 10,
};

static void list_top(struct profi_chooser *c)
{
	struct profi_ranking *ranking = profi_ranking_new(c, TOP_EVENTS);

	for (uint32_t i = 0; i < c->order->event_count; i++) {
		const struct profi_row *row = profi_order_event(c->order, i);

		if (row->values[PROFI_SELF].count)
			profi_ranking_offer(ranking, i, profi_own_wall_ns(c->order, row));
	}
	for (uint32_t i = 0; i < ranking->count; i++) {
		uint32_t event = ranking->best[i].item;
		uint32_t stage = 0;
		struct profi_line line;

		while (event >= c->order->stages[stage].end_event)
			stage++;
		line = profi_event_line(c, stage, event);
		profi_lines_append(c, &c->outline->top, &line);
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

static struct profi_ranking *rank_events(struct profi_chooser *c, enum profi_metric_id weight,
					 uint32_t most)
{
	struct profi_ranking *ranking = profi_ranking_new(c, c->small ? PROFI_SMALL_PROFILE : most);

	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		const struct profi_stage_view *stage = &c->order->stages[s];

		if (!c->outline->stage_shown[s])
			continue;
		for (uint32_t i = stage->first_event; i < stage->end_event; i++) {
			const struct profi_row *row = profi_order_event(c->order, i);

			if (is_listed(row, weight))
				profi_ranking_offer(ranking, i, weight_of(row, weight));
		}
	}
	return ranking;
}

/* The stage's part of the ranking, and a count of the rest. */
static void list_ranked(struct profi_chooser *c, uint32_t s, enum profi_metric_id weight,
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
		line = profi_event_line(c, s, event);
		profi_lines_append(c, lines, &line);
		fold.folded--;
	}
	if (fold.folded)
		profi_lines_append(c, lines, &fold);
}

static void list_events(struct profi_chooser *c, enum profi_metric_id weight, uint32_t most,
			struct profi_lines *lines)
{
	rank_events(c, weight, most);
	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		if (c->outline->stage_shown[s])
			list_ranked(c, s, weight, lines);
	}
}

static void list_ranks_of_stage(struct profi_chooser *c, uint32_t s)
{
	const struct profi_stage_view *stage = &c->order->stages[s];
	struct profi_line whole = {.row = *stage->total, .name = "(whole stage)", .stage = s};

	if (stage->times.whole_ns > 0)
		whole.mpi_share = stage->times.mpi_ns / stage->times.whole_ns;
	if (whole.row.values[PROFI_RANKS].count)
		profi_lines_append(c, &c->outline->ranks, &whole);
	list_ranked(c, s, PROFI_WALL, &c->outline->ranks);
}

/* By the slowest rank and not by the sum, in which one rank that holds up the rest would vanish. */
static void list_ranks(struct profi_chooser *c)
{
	struct profi_ranking *ranking = rank_events(c, PROFI_WALL, MOST_RANK_ROWS);
	uint64_t trivial = c->small ? 0 : c->order->summary.elapsed_ns / PROFI_TRIVIAL_PART;

	while (ranking->count > PROFI_LEAST_ROWS &&
	       ranking->best[ranking->count - 1].weight < trivial)
		ranking->count--;
	for (uint32_t s = 0; s < c->order->stage_count; s++) {
		if (c->outline->stage_shown[s])
			list_ranks_of_stage(c, s);
	}
}

void profi_choose_flat_tables(struct profi_chooser *c)
{
	if (c->order->summary.ranks > 1)
		list_ranks(c);
	list_events(c, PROFI_DEVICE_TIME, MOST_DEVICE_ROWS, &c->outline->device);
	if (c->order->profile->counter_names.count)
		list_events(c, c->order->lacks_wall ? PROFI_TIME : PROFI_WALL, MOST_COUNTED_ROWS,
			    &c->outline->counted);
	list_events(c, PROFI_MEMORY_GROWTH, MOST_MEMORY_ROWS, &c->outline->memory);
	list_top(c);
}
