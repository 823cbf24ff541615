/* SPDX-License-Identifier: MIT */
#include "report/text/chooser.h"

#include <errno.h>

#include "base/heap.h"

struct profi_ranking *profi_ranking_new(struct profi_chooser *c, uint32_t limit)
{
	c->ranking.limit = limit;
	c->ranking.count = 0;
	return &c->ranking;
}

void profi_ranking_offer(struct profi_ranking *ranking, uint32_t item, uint64_t weight)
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

void profi_lines_append(struct profi_chooser *c, struct profi_lines *lines,
			const struct profi_line *line)
{
	if (lines->count == lines->capacity) {
		uint32_t capacity = 2 * lines->capacity + 16;
		struct profi_line *items = profi_realloc(lines->items, capacity * sizeof *items);

		if (!items) {
			c->error = -ENOMEM;
			return;
		}
		lines->items = items;
		lines->capacity = capacity;
	}
	lines->items[lines->count++] = *line;
}

uint32_t profi_marks_of(uint32_t flags, const union profi_value *values)
{
	return flags | (values[PROFI_REENTRIES].count ? PROFI_MARK_REENTERED : 0);
}

struct profi_line profi_event_line(const struct profi_chooser *c, uint32_t stage, uint32_t event)
{
	struct profi_line line = {.row = *profi_order_event(c->order, event), .stage = stage};

	line.name = profi_text(c->order->profile, line.row.name);
	line.stage_name = c->order->stages[stage].name;
	line.mpi_share = profi_event_mpi_share(c->order, event);
	line.row.flags = profi_marks_of(line.row.flags, line.row.values);
	return line;
}
