/* SPDX-License-Identifier: MIT */
/* The text report's table of counters and ratios, in as many parts as the page needs. */
#include "base/escape.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	GAP = 2,
	INDENT = 2,
	NAME_WIDTH = 32,
	TITLE_WIDTH = 56,
	MOST_UNREAD = 32, /* named in the heading */
};

_Static_assert(INDENT + NAME_WIDTH + GAP + TITLE_WIDTH + 1 <= PROFI_PAGE_COLUMNS,
	       "any one column fits on the page");

static const char name_title[] = "event";

static void add_column(struct profi_counter_table *table, uint32_t counter,
		       const struct profi_ratio *ratio)
{
	table->columns[table->count++] = (struct profi_counter_column){counter, ratio};
}

struct profi_counter_table profi_counters_choose(const struct profi_order *order)
{
	const struct profi_profile *profile = order->profile;
	struct profi_counter_table table = {.order = order};

	for (uint32_t i = 0; i < profile->counter_names.count; i++) {
		if (!profi_counter_was_read(profile, order->counters[i]))
			continue;
		if (table.count < PROFI_MOST_COLUMNS)
			add_column(&table, order->counters[i], NULL);
		else
			table.left_out++;
	}
	for (uint32_t i = 0; i < order->ratio_count; i++) {
		if (profi_counter_was_read(profile, order->ratios[i].over) &&
		    profi_counter_was_read(profile, order->ratios[i].under))
			add_column(&table, PROFI_NONE, &order->ratios[i]);
	}
	return table;
}

void profi_counters_put_unread(struct profi_paragraph *text, const struct profi_order *order)
{
	const struct profi_profile *profile = order->profile;
	char name[PROFI_PAGE_BYTES];
	uint32_t count = 0;

	for (uint32_t i = 0; i < profile->counter_names.count; i++) {
		if (profi_counter_was_read(profile, order->counters[i]) || ++count > MOST_UNREAD)
			continue;
		if (count == 1)
			profi_paragraph_add(text, "", "Counters unavailable");
		profi_clip(name, sizeof name, profi_text(profile, order->counters[i]), TITLE_WIDTH);
		profi_paragraph_add(text, count == 1 ? ":" : ",", "%s", name);
	}
	if (count > MOST_UNREAD)
		profi_paragraph_add(text, ",", "%s more",
				    profi_figure_count(count - MOST_UNREAD).text);
	if (count)
		profi_paragraph_end(text);
}

static char *fill_title(char *title, const struct profi_profile *profile,
			const struct profi_counter_column *column)
{
	return profi_clip(title, PROFI_PAGE_BYTES,
			  column->ratio ? column->ratio->title
					: profi_text(profile, column->counter),
			  TITLE_WIDTH);
}

struct cell {
	struct profi_figure figure;
	bool is_partial;
};

static struct cell cell_of(const struct profi_profile *profile,
			   const struct profi_counter_column *column, const struct profi_line *line)
{
	const struct cell unavailable = {{"unavailable"}, false};
	struct profi_counter_sum sum;
	double value;

	if (!line->name)
		return (struct cell){{""}, false};
	if (column->ratio && !profi_ratio_value(profile, column->ratio, &line->row, &value))
		return unavailable;
	if (column->ratio)
		return (struct cell){column->ratio->is_share ? profi_figure_share(value, 1)
							     : profi_figure_rate(value, 1),
				     false};
	sum = profi_row_counter(profile, &line->row, column->counter);
	if (!sum.calls)
		return unavailable;
	return (struct cell){profi_figure_count(sum.value),
			     sum.calls < line->row.values[PROFI_CALLS].count};
}

/* The columns that stand side by side. */
struct part {
	const struct profi_line *lines;
	uint32_t line_count;
	uint32_t first, end;
	size_t name_width;
	size_t widths[PROFI_MOST_COLUMNS + PROFI_MOST_RATIOS];
};

static void measure(const struct profi_counter_table *table, struct part *part)
{
	const struct profi_profile *profile = table->order->profile;
	char text[PROFI_PAGE_BYTES];

	part->name_width = strlen(name_title);
	for (uint32_t i = 0; i < part->line_count; i++) {
		profi_line_label(text, &part->lines[i], 0, NAME_WIDTH);
		part->name_width = profi_max(part->name_width, profi_columns(text));
	}
	for (uint32_t c = 0; c < table->count; c++) {
		part->widths[c] = profi_columns(fill_title(text, profile, &table->columns[c]));
		for (uint32_t i = 0; i < part->line_count; i++) {
			struct cell cell = cell_of(profile, &table->columns[c], &part->lines[i]);

			part->widths[c] = profi_max(part->widths[c], strlen(cell.figure.text));
		}
	}
}

/* The mark of a partial value stands in the gap, so that digits line up. */
static void put_line(struct profi_sink *sink, struct profi_counter_table *table,
		     const struct part *part, const struct profi_line *line)
{
	struct profi_cursor cursor = {sink, INDENT};
	char label[PROFI_PAGE_BYTES];

	profi_line_label(label, line, 0, NAME_WIDTH);
	profi_cursor_put(&cursor, label, part->name_width, true);
	cursor.spaces++;
	for (uint32_t c = part->first; c < part->end; c++) {
		struct cell cell = cell_of(table->order->profile, &table->columns[c], line);

		cursor.spaces += GAP - 1;
		profi_cursor_put(&cursor, cell.figure.text, part->widths[c], false);
		profi_cursor_put(&cursor, cell.is_partial ? "*" : "", 1, true);
		table->showed_partial |= cell.is_partial;
	}
	profi_put_char(sink, '\n');
}

static void put_part(struct profi_sink *sink, struct profi_counter_table *table,
		     const struct part *part)
{
	struct profi_cursor cursor = {sink, INDENT};
	char title[PROFI_PAGE_BYTES];

	profi_put_char(sink, '\n');
	profi_cursor_put(&cursor, name_title, part->name_width, true);
	for (uint32_t c = part->first; c < part->end; c++) {
		cursor.spaces += GAP;
		fill_title(title, table->order->profile, &table->columns[c]);
		profi_cursor_put(&cursor, title, part->widths[c], false);
	}
	profi_put_char(sink, '\n');
	for (uint32_t i = 0; i < part->line_count; i++)
		put_line(sink, table, part, &part->lines[i]);
}

void profi_counters_put(struct profi_sink *sink, struct profi_counter_table *table,
			const struct profi_line *lines, uint32_t count)
{
	struct part part = {.lines = lines, .line_count = count};

	if (!count)
		return;
	measure(table, &part);
	for (; part.first < table->count; part.first = part.end) {
		size_t used = INDENT + part.name_width + 1;

		while (part.end < table->count &&
		       used + GAP + part.widths[part.end] <= PROFI_PAGE_COLUMNS)
			used += GAP + part.widths[part.end++];
		put_part(sink, table, &part);
	}
}

void profi_counters_put_legend(struct profi_sink *sink, const struct profi_counter_table *table)
{
	if (table->showed_partial)
		profi_put(sink, "* partial: the counter was read in only some of the calls\n");
	if (!table->left_out)
		return;
	profi_put(sink, "Counters left out: ");
	profi_put(sink, profi_figure_count(table->left_out).text);
	profi_put(sink, "; a .json output lists them all.\n");
}
