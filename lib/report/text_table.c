/* SPDX-License-Identifier: MIT */
/* The tables of the text report. A column is one row of the list below. */
#include <inttypes.h>
#include <stdio.h>

#include "report/escape.h"
#include "report/text.h"
#include "report/units.h"

enum {
	GAP = 2,
	INDENT = 2,
	MOST_LEVELS = 8,       /* a deeper row shows its depth as a number */
	LEAST_NAME_WIDTH = 24, /* columns give way before names get less than this */
	LEAST_TEXT_WIDTH = 14, /* indentation gives way before one name gets less than this */
	MOST_EXACT = 999999,   /* a larger count is rounded where the page is tight */
	NOTE_WIDTH = 42, /* of the words that stand for the cells of device work in the tree */
	STAGE_WIDTH = 16,
	CELL_BYTES = 4 * STAGE_WIDTH,
};

enum style {
	PLAIN,
	SHARE,      /* of the elapsed time */
	SELF_SHARE, /* of the time of all threads */
	RATE,       /* over the longest thread */
	MEAN,
	SPREAD, /* left out for a single call, where it repeats the mean */
	STAGE,
	PART,        /* of all ranks */
	RANK_SPREAD, /* left out for a single rank, where it repeats the longest */
	RATIO,       /* likewise */
	RANK,
	TIME_SHARE, /* of the row's own time */
	BRIEF,
	LENGTH,      /* of a message sent */
	SOME_TIME,   /* left out where it is 0 */
	SOME_BYTES,  /* likewise */
	DEVICE_RATE, /* over the device's time, or the part of it that moved bytes */
	GROWTH,      /* bytes, with a sign */
};

enum {
	TREE = 1 << PROFI_TABLE_TREE,
	TOP = 1 << PROFI_TABLE_TOP,
	RANKS = 1 << PROFI_TABLE_RANKS,
	DEVICE = 1 << PROFI_TABLE_DEVICE,
	MEMORY = 1 << PROFI_TABLE_MEMORY,
};

struct column {
	unsigned tables;
	const char *title;          /* NULL: only with several threads */
	const char *threaded_title; /* NULL: the same */
	enum style style;
	enum profi_metric_id metric;
	unsigned spare; /* on a full page, the highest goes first; 0 stays */
};

static const char name_title[] = "event";

static const struct column columns[] = {
	{TOP, "stage", NULL, STAGE, PROFI_NOTHING, 0},
	{TREE | TOP, "calls", NULL, PLAIN, PROFI_CALLS, 0},
	{TREE, NULL, "threads", PLAIN, PROFI_THREADS, 3},
	{TREE, "time", "time sum", PLAIN, PROFI_TIME, 0},
	{TREE, NULL, "longest", PLAIN, PROFI_MAX_THREAD, 0},
	{TREE, "of run", NULL, SHARE, PROFI_MAX_THREAD, 0},
	{TREE | TOP, "self", "self sum", PLAIN, PROFI_SELF, 0},
	{TOP, "share", NULL, SELF_SHARE, PROFI_SELF, 0},
	{TREE, "Gflop/s", NULL, RATE, PROFI_FLOPS, 1},
	{TREE, "GB/s", NULL, RATE, PROFI_BYTES, 2},
	{TOP, "per call", NULL, MEAN, PROFI_TIME, 1},
	{TOP, "p50", NULL, SPREAD, PROFI_P50, 3},
	{TOP, "p99", NULL, SPREAD, PROFI_P99, 2},
	{TOP, "max", NULL, SPREAD, PROFI_MAX, 4},
	{RANKS, "ranks", NULL, PART, PROFI_RANKS, 0},
	{RANKS, "min", NULL, RANK_SPREAD, PROFI_MIN_RANK, 2},
	{RANKS, "mean", NULL, RANK_SPREAD, PROFI_MEAN_RANK, 1},
	{RANKS, "max", NULL, PLAIN, PROFI_MAX_RANK, 0},
	{RANKS, "imbal", NULL, RATIO, PROFI_IMBALANCE, 0},
	{RANKS, "slowest", NULL, RANK, PROFI_SLOWEST_RANK, 0},
	{RANKS, "in MPI", NULL, TIME_SHARE, PROFI_MPI_TIME, 0},
	{RANKS, "msgs", NULL, BRIEF, PROFI_MESSAGES_SENT, 0},
	{RANKS, "length", NULL, LENGTH, PROFI_BYTES_SENT, 0},
	{RANKS, "reduce", NULL, BRIEF, PROFI_REDUCTIONS, 0},
	{DEVICE, "device calls", NULL, PLAIN, PROFI_DEVICE_CALLS, 0},
	{DEVICE, "device time", NULL, PLAIN, PROFI_DEVICE_TIME, 0},
	{DEVICE, "queued", NULL, SOME_TIME, PROFI_DEVICE_QUEUED, 0},
	{DEVICE, "Gflop/s", NULL, DEVICE_RATE, PROFI_DEVICE_FLOPS, 0},
	{DEVICE, "bytes", NULL, SOME_BYTES, PROFI_DEVICE_BYTES, 1},
	{DEVICE, "GB/s", NULL, DEVICE_RATE, PROFI_DEVICE_BYTES, 0},
	{DEVICE, "host time", NULL, SOME_TIME, PROFI_TIME, 2},
	{MEMORY, "memory growth", NULL, GROWTH, PROFI_MEMORY_GROWTH, 0},
	{MEMORY, "memory peak", NULL, SOME_BYTES, PROFI_MEMORY_PEAK, 0},
};

#define COLUMN_COUNT (sizeof columns / sizeof *columns)
_Static_assert(COLUMN_COUNT <= PROFI_LAYOUT_COLUMNS, "a layout has a width for each column");

static const char *title_of(const struct profi_layout *layout, const struct column *column)
{
	if (!(column->tables & (1U << layout->kind)))
		return NULL;
	if (column->metric == PROFI_THREADS && layout->threaded && layout->order->threads_are_ranks)
		return "ranks";
	return layout->threaded && column->threaded_title ? column->threaded_title : column->title;
}

/* Seconds get a second letter's room, so that the digits of a column line up. */
static struct profi_figure time_cell(double ns)
{
	struct profi_figure figure = profi_figure_time(ns);
	size_t length = strlen(figure.text);

	if (length > 2 && figure.text[length - 2] == ' ')
		memcpy(figure.text + length, " ", 2);
	return figure;
}

static struct profi_figure brief_count(uint64_t count)
{
	return count <= MOST_EXACT ? profi_figure_count(count)
				   : profi_figure_amount((double)count, "");
}

static struct profi_figure rank_figure_of(const struct profi_layout *layout, enum style style,
					  const struct profi_row *row, union profi_value value)
{
	uint64_t messages = row->values[PROFI_MESSAGES_SENT].count;
	bool several = row->values[PROFI_RANKS].count > 1;
	double x = (double)value.count;
	struct profi_figure figure = {""};

	if (style == PART && value.count == layout->all_ranks)
		return (struct profi_figure){"all"};
	if (style == PART)
		(void)snprintf(figure.text, sizeof figure.text, "%" PRIu32 "/%" PRIu32,
			       (uint32_t)value.count, (uint32_t)layout->all_ranks);
	else if (style == RANK)
		(void)snprintf(figure.text, sizeof figure.text, "%" PRIu64, value.count);
	else if (style == RANK_SPREAD && several)
		figure = time_cell(x);
	else if (style == RATIO && several)
		figure = profi_figure_rate(value.real, 1);
	else if (style == TIME_SHARE && value.count)
		figure = profi_figure_share(x, (double)row->values[PROFI_TIME].count);
	else if (style == BRIEF && value.count)
		figure = brief_count(value.count);
	else if (style == LENGTH && messages)
		figure = profi_figure_amount(x / (double)messages, "B");
	return figure;
}

static struct profi_figure device_figure_of(const struct column *column,
					    const struct profi_row *row, double x)
{
	enum profi_metric_id time =
		column->metric == PROFI_DEVICE_BYTES ? PROFI_DEVICE_TRANSFER : PROFI_DEVICE_TIME;

	if (x == 0)
		return (struct profi_figure){""};
	if (column->style == DEVICE_RATE)
		return profi_figure_rate(x, (double)row->values[time].count);
	return column->style == SOME_TIME ? time_cell(x) : profi_figure_amount(x, "B");
}

static struct profi_figure growth_cell(double bytes)
{
	struct profi_figure size = profi_figure_amount(bytes < 0 ? -bytes : bytes, "B"), figure;

	if (bytes == 0)
		return size;
	(void)snprintf(figure.text, sizeof figure.text, "%c%.30s", bytes < 0 ? '-' : '+',
		       size.text);
	return figure;
}

static struct profi_figure figure_of(const struct profi_layout *layout, const struct column *column,
				     const struct profi_row *row, union profi_value value)
{
	enum profi_unit unit = profi_metrics[column->metric].unit;
	double x = unit == PROFI_UNIT_COUNT || unit == PROFI_UNIT_NS ? (double)value.count
								     : value.real;
	uint64_t calls = row->values[PROFI_CALLS].count;
	const struct profi_figure blank = {""};

	if (column->tables == RANKS && column->style != PLAIN)
		return rank_figure_of(layout, column->style, row, value);
	if (column->tables == DEVICE && column->style != PLAIN)
		return device_figure_of(column, row, x);
	if (column->tables == MEMORY)
		return column->style == GROWTH ? growth_cell(x) : profi_figure_amount(x, "B");
	if (column->style == SHARE)
		return profi_figure_share(x, (double)layout->order->summary.elapsed_ns);
	if (column->style == SELF_SHARE)
		return profi_figure_share(x, layout->order->all_threads_ns);
	if (column->style == RATE)
		return x != 0 ? profi_figure_rate(x, (double)row->values[PROFI_MAX_THREAD].count)
			      : blank;
	if (column->style == MEAN)
		return calls ? time_cell(x / (double)calls) : blank;
	if (column->style == SPREAD && calls < 2)
		return blank;
	if (unit == PROFI_UNIT_COUNT)
		return profi_figure_count(value.count);
	if (unit == PROFI_UNIT_REAL)
		return profi_figure_amount(x, "");
	return time_cell(unit == PROFI_UNIT_NS ? x : x * 1e9);
}

/* False where the line has nothing to say in this column. */
static bool value_of(const struct profi_layout *layout, const struct column *column,
		     const struct profi_line *line, union profi_value *value)
{
	enum profi_metric_id metric = column->metric;

	if (line->name)
		return profi_row_value(&line->row, metric, value);
	if (column->tables == DEVICE)
		return false;
	/* Sums of folded rows are known, but not which thread was the longest. */
	if (metric == PROFI_MAX_THREAD && !layout->threaded)
		metric = PROFI_TIME;
	*value = line->row.values[metric == PROFI_SELF ? PROFI_SELF : PROFI_TIME];
	return metric == PROFI_TIME || metric == PROFI_SELF;
}

/* In the tree, the columns are the host's, so device work has words in their place. */
static bool has_note(const struct profi_layout *layout, const struct profi_line *line)
{
	return layout->kind == PROFI_TABLE_TREE && profi_is_device_only(&line->row);
}

static void fill_note(char *note, const struct profi_row *row)
{
	uint64_t calls = row->values[PROFI_DEVICE_CALLS].count;

	(void)snprintf(note, PROFI_PAGE_BYTES, "on the device: %s call%s, %s",
		       brief_count(calls).text, calls == 1 ? "" : "s",
		       profi_figure_time((double)row->values[PROFI_DEVICE_TIME].count).text);
}

static void fill_cell(char *cell, const struct profi_layout *layout, const struct column *column,
		      const struct profi_line *line)
{
	const union profi_value *values = line->row.values;
	bool untimed = line->name && !values[PROFI_CALLS].count && !values[PROFI_TIME].count;
	struct profi_figure figure = {""};
	union profi_value value;

	if (column->style == STAGE) {
		profi_clip(cell, CELL_BYTES, layout->many_stages ? line->stage_name : "",
			   STAGE_WIDTH);
		return;
	}
	if (has_note(layout, line))
		figure.text[0] = '\0';
	else if (untimed && (column->tables & (TREE | TOP)) && column->style != RATE &&
		 column->metric != PROFI_CALLS)
		figure.text[0] = '-';
	else if (value_of(layout, column, line, &value))
		figure = figure_of(layout, column, &line->row, value);
	memcpy(cell, figure.text, sizeof figure.text);
}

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

static size_t width_of_column(const struct profi_layout *layout, const struct column *column,
			      const struct profi_line *lines, uint32_t count)
{
	const char *title = title_of(layout, column);
	size_t width = 0;
	char cell[CELL_BYTES];

	for (uint32_t i = 0; title && i < count; i++) {
		fill_cell(cell, layout, column, &lines[i]);
		if (*cell && strcmp(cell, "-") != 0)
			width = larger(width, larger(profi_columns(cell), strlen(title)));
	}
	return width;
}

static bool drop_spare_column(struct profi_layout *layout)
{
	unsigned highest = 0;
	size_t spare = 0;

	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		if (layout->widths[i] && columns[i].spare > highest) {
			highest = columns[i].spare;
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

	for (size_t i = 0; i < COLUMN_COUNT; i++)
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
	do
		room = room_for_names(layout, marks_width);
	while (room < wanted && room < least && drop_spare_column(layout));
	layout->name_width = wanted < room ? wanted : room;
	layout->levels = MOST_LEVELS;
	while (wanted > room && layout->levels && INDENT * layout->levels + LEAST_TEXT_WIDTH > room)
		layout->levels--;
}

struct profi_layout profi_layout_fit(const struct profi_order *order, enum profi_table_kind kind,
				     const struct profi_lines *lines)
{
	struct profi_layout layout = {.order = order, .kind = kind, .gap = GAP};

	for (uint32_t i = 0; i < order->profile->runs.count; i++)
		layout.all_ranks += order->runs[i].ranks;
	for (uint32_t i = 0; i < lines->count; i++) {
		if (has_note(&layout, &lines->items[i]))
			layout.has_notes = true;
		else
			layout.threaded |= lines->items[i].row.values[PROFI_THREADS].count > 1;
		layout.many_stages |= lines->items[i].stage != lines->items[0].stage;
	}
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		layout.widths[i] =
			width_of_column(&layout, &columns[i], lines->items, lines->count);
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
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		const char *title = title_of(layout, &columns[i]);

		if (!title || !layout->widths[i])
			continue;
		cursor.spaces += layout->gap;
		profi_cursor_put(&cursor, title, layout->widths[i], columns[i].style == STAGE);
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
	if (has_note(layout, line)) {
		fill_note(cell, &line->row);
		cursor.spaces += layout->gap;
		profi_cursor_put(&cursor, cell, 0, true);
	}
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		if (!layout->widths[i] || has_note(layout, line))
			continue;
		fill_cell(cell, layout, &columns[i], line);
		cursor.spaces += layout->gap;
		profi_cursor_put(&cursor, cell, layout->widths[i], columns[i].style == STAGE);
	}
	cursor.spaces++;
	profi_cursor_put(&cursor, profi_marks_symbols(cell, line->row.flags), 0, true);
	profi_put_char(sink, '\n');
}

void profi_layout_put(struct profi_sink *sink, const struct profi_layout *layout,
		      const struct profi_line *lines, uint32_t count)
{
	struct profi_layout own = *layout;

	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		if (!width_of_column(layout, &columns[i], lines, count))
			own.widths[i] = 0;
	}
	put_titles(sink, &own);
	for (uint32_t i = 0; i < count; i++)
		put_line(sink, &own, &lines[i]);
}
