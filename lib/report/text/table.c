/* SPDX-License-Identifier: MIT */
/* The tables of the text report: fitting their columns to the page, and writing them. */
#include <stdio.h>

#include "base/escape.h"
#include "base/units.h"
#include "report/text/columns.h"

enum {
	GAP = 2,
	INDENT = 2,
	MOST_LEVELS = 8,       /* a deeper row shows its depth as a number */
	LEAST_NAME_WIDTH = 24, /* columns give way before names get less than this */
	LEAST_TEXT_WIDTH = 14, /* indentation gives way before one name gets less than this */
	NOTE_WIDTH = 42, /* of the words that stand for the cells of device work in the tree */
};

static const char name_title[] = "event";

void profi_line_label(char *label, const struct profi_line *line, size_t levels, size_t width)
{
	char folded[48];
	const char *text = line->name && !*line->name ? "\"\"" : line->name;
	size_t length = INDENT * (line->depth < levels ? line->depth : levels);

	if (!text) {
		(void)snprintf(folded, sizeof folded, "(%s more)",
			       profi_figure_count(line->folded).text);
		text = folded;
	}
	memset(label, ' ', length);
	if (line->depth > levels || line->detached)
		length += (size_t)snprintf(label + length, 16, "[%u] ", line->depth + 1);
	profi_clip(label + length, PROFI_PAGE_BYTES - length, text,
		   width > length ? width - length : 0);
}

static size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

static size_t width_of_column(const struct profi_layout *layout, size_t column,
			      const struct profi_line *lines, uint32_t count)
{
	const char *title = profi_column_title(layout, column);
	size_t width = 0;
	char cell[PROFI_CELL_BYTES];

	for (uint32_t i = 0; title && i < count; i++) {
		profi_column_fill(cell, layout, column, &lines[i]);
		if (*cell && strcmp(cell, "-") != 0)
			width = larger(width, larger(profi_columns(cell), strlen(title)));
	}
	return width;
}

static bool drop_spare_column(struct profi_layout *layout)
{
	unsigned highest = 0;
	size_t spare = 0;

	for (size_t i = 0; i < profi_column_count; i++) {
		if (layout->widths[i] && profi_column_spare(i) > highest) {
			highest = profi_column_spare(i);
			spare = i;
		}
	}
	if (highest)
		layout->widths[spare] = 0;
	return highest != 0;
}

static size_t room_for_names(const struct profi_layout *layout, size_t marks_width)
{
	size_t used = 0;

	for (size_t i = 0; i < profi_column_count; i++)
		used += layout->widths[i] ? layout->widths[i] + layout->gap : 0;
	if (layout->has_notes)
		used = larger(used, NOTE_WIDTH);
	used += INDENT + (marks_width ? marks_width + 1 : 0);
	return used < PROFI_PAGE_COLUMNS ? PROFI_PAGE_COLUMNS - used : 0;
}

static void fit_names(struct profi_layout *layout, const struct profi_lines *lines)
{
	size_t wanted = strlen(name_title);
	size_t marks_width = 0;
	size_t least = LEAST_NAME_WIDTH;
	size_t room;
	char label[PROFI_PAGE_BYTES];

	for (uint32_t i = 0; i < lines->count; i++) {
		profi_line_label(label, &lines->items[i], MOST_LEVELS, PROFI_PAGE_COLUMNS);
		wanted = larger(wanted, profi_columns(label));
		profi_marks_symbols(label, lines->items[i].row.flags);
		marks_width = larger(marks_width, strlen(label));
	}
	/* The table of ranks is there for its columns, so they move closer before any gives way. */
	if (layout->kind == PROFI_TABLE_RANKS) {
		room = room_for_names(layout, marks_width);
		if (room < wanted && room < least)
			layout->gap = 1;
		least = LEAST_TEXT_WIDTH;
	}
	for (size_t i = 0; i < profi_column_count; i++)
		if (profi_column_has_wall_beside(layout, i) &&
		    room_for_names(layout, marks_width) < wanted)
			layout->widths[i] = 0;
	do
		room = room_for_names(layout, marks_width);
	while (room < wanted && room < least && drop_spare_column(layout));
	layout->name_width = wanted < room ? wanted : room;
	layout->levels = MOST_LEVELS;
	while (wanted > room && layout->levels && INDENT * layout->levels + LEAST_TEXT_WIDTH > room)
		layout->levels--;
}

static bool is_a_sum(const struct profi_line *line)
{
	const union profi_value *values = line->row.values;

	return values[PROFI_THREADS].count > 1 ||
	       (line->name && values[PROFI_WALL].count < values[PROFI_MAX_THREAD].count);
}

struct profi_layout profi_layout_fit(const struct profi_order *order, enum profi_table_kind kind,
				     const struct profi_lines *lines)
{
	struct profi_layout layout = {.order = order, .kind = kind, .gap = GAP};

	for (uint32_t i = 0; i < lines->count; i++) {
		if (profi_line_has_note(&layout, &lines->items[i]))
			layout.has_notes = true;
		else
			layout.threaded |= is_a_sum(&lines->items[i]);
		layout.many_stages |= lines->items[i].stage != lines->items[0].stage;
	}
	for (size_t i = 0; i < profi_column_count; i++)
		layout.widths[i] = width_of_column(&layout, i, lines->items, lines->count);
	fit_names(&layout, lines);
	return layout;
}

void profi_cursor_put(struct profi_cursor *cursor, const char *cell, size_t width, bool left)
{
	size_t used = profi_columns(cell);
	size_t padding = width > used ? width - used : 0;
	size_t length = strlen(cell);
	size_t trailing = 0;

	while (trailing < length && cell[length - trailing - 1] == ' ')
		trailing++;
	cursor->spaces += left ? 0 : padding;
	if (trailing < length) {
		profi_put_spaces(cursor->sink, cursor->spaces);
		profi_put_bytes(cursor->sink, cell, length - trailing);
		cursor->spaces = 0;
	}
	cursor->spaces += trailing + (left ? padding : 0);
}

static void put_titles(struct profi_sink *sink, const struct profi_layout *layout)
{
	struct profi_cursor cursor = {sink, INDENT};

	profi_cursor_put(&cursor, name_title, layout->name_width, true);
	for (size_t i = 0; i < profi_column_count; i++) {
		const char *title = profi_column_title(layout, i);

		if (!title || !layout->widths[i])
			continue;
		cursor.spaces += layout->gap;
		profi_cursor_put(&cursor, title, layout->widths[i], profi_column_is_text(i));
	}
	profi_put_char(sink, '\n');
}

static void put_line(struct profi_sink *sink, const struct profi_layout *layout,
		     const struct profi_line *line)
{
	struct profi_cursor cursor = {sink, INDENT};
	char cell[PROFI_PAGE_BYTES];

	profi_line_label(cell, line, layout->levels, layout->name_width);
	profi_cursor_put(&cursor, cell, layout->name_width, true);
	if (profi_line_has_note(layout, line)) {
		profi_note_fill(cell, &line->row);
		cursor.spaces += layout->gap;
		profi_cursor_put(&cursor, cell, 0, true);
	}
	for (size_t i = 0; i < profi_column_count; i++) {
		if (!layout->widths[i] || profi_line_has_note(layout, line))
			continue;
		profi_column_fill(cell, layout, i, line);
		cursor.spaces += layout->gap;
		profi_cursor_put(&cursor, cell, layout->widths[i], profi_column_is_text(i));
	}
	cursor.spaces++;
	profi_cursor_put(&cursor, profi_marks_symbols(cell, line->row.flags), 0, true);
	profi_put_char(sink, '\n');
}

void profi_layout_put(struct profi_sink *sink, const struct profi_layout *layout,
		      const struct profi_line *lines, uint32_t count)
{
	struct profi_layout own = *layout;

	for (size_t i = 0; i < profi_column_count; i++) {
		if (!width_of_column(layout, i, lines, count))
			own.widths[i] = 0;
	}
	put_titles(sink, &own);
	for (uint32_t i = 0; i < count; i++)
		put_line(sink, &own, &lines[i]);
}
