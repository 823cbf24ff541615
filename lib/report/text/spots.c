/* SPDX-License-Identifier: MIT */
/* The text report's tables of hot spots, and of the callers of MPI. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/heap.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	INDENT = 2,
	GAP = 2,
	MOST_GROUPS = 8,
	MOST_IN_FIRST_GROUP = 10,
	MOST_IN_GROUP = 5,
	MOST_LINES = 2 + MOST_IN_FIRST_GROUP + MOST_GROUPS * (MOST_IN_GROUP + 3),
	LEAST_PART = 100, /* of the table's time for a group, and of the group's for a line */
	WHERE_WIDTH = 28,
};

enum column {
	COUNT,
	TIME,
	SHARE,
	IMBALANCE,
	BYTES,
	COLUMNS,
};

struct line {
	const struct profi_spot *spot; /* NULL on a line that has the label instead */
	const char *label;
	struct profi_figure more;
	size_t indent;
	struct profi_figure cells[COLUMNS];
};

struct table {
	const struct profi_order *order;
	const struct profi_stage_view *stage;
	enum profi_spot_kind kind;
	struct line *lines;
	size_t count;
};

static struct line *add_line(struct table *table, size_t indent, uint64_t count, uint64_t ns)
{
	struct line *line = &table->lines[table->count++];

	*line = (struct line){.indent = indent};
	if (count)
		line->cells[COUNT] = profi_figure_count(count);
	line->cells[TIME] = profi_figure_time((double)ns);
	return line;
}

static uint64_t threads_in(const struct table *table, const struct profi_spot_group *group)
{
	const struct profi_spot *spots = table->order->spots[table->kind].spots;
	const struct profi_row *row =
		profi_profile_event(table->order->profile, group->stage, group->event);
	uint64_t threads =
		row && table->kind == PROFI_HOT_SPOT ? row->values[PROFI_THREADS].count : 0;

	for (uint32_t i = group->first; i < group->end; i++)
		threads = profi_max(threads, spots[i].figures.threads);
	return threads;
}

/* The longest rank over the mean of all that could have been there; in one process, by thread. */
static struct profi_figure imbalance_of(const struct table *table,
					const struct profi_spot_group *group,
					const struct profi_spot_figures *figures)
{
	bool has_ranks = table->stage->ranks > 1;
	uint64_t parts = has_ranks ? table->stage->ranks : threads_in(table, group);

	if (parts < 2 || !figures->ns ||
	    (table->kind == PROFI_HOT_SPOT && figures->count < parts * PROFI_LEAST_SAMPLES))
		return (struct profi_figure){""};
	return profi_figure_rate(
		(double)(has_ranks ? figures->max_rank_ns : figures->max_thread_ns) * (double)parts,
		(double)figures->ns);
}

static void add_spot(struct table *table, const struct profi_spot_group *group,
		     const struct profi_spot *spot)
{
	const struct profi_spot_figures *figures = &spot->figures;
	struct line *line = add_line(table, INDENT, figures->count, figures->ns);

	line->spot = spot;
	if (table->kind == PROFI_CALLER || profi_spot_has_share(spot, group))
		line->cells[SHARE] = profi_figure_share((double)figures->ns, (double)group->ns);
	line->cells[IMBALANCE] = imbalance_of(table, group, figures);
	if (figures->bytes)
		line->cells[BYTES] = profi_figure_amount((double)figures->bytes, "B");
}

static void add_more(struct table *table, size_t indent, uint32_t how_many, uint64_t count,
		     uint64_t ns)
{
	if (how_many)
		add_line(table, indent, count, ns)->more = profi_figure_count(how_many);
}

static void add_group(struct table *table, const struct profi_spot_group *group)
{
	const struct profi_spot *spots = table->order->spots[table->kind].spots;
	uint32_t room = table->count == 1 ? MOST_IN_FIRST_GROUP : MOST_IN_GROUP, left = 0;
	const char *event = profi_text(table->order->profile, group->event);
	uint64_t left_count = 0, left_ns = 0;
	bool has_no_code = false;

	add_line(table, 0, group->count, group->ns)->label = event ? event : "outside events";
	for (uint32_t i = group->first; i < group->end; i++) {
		const struct profi_spot *spot = &spots[i];
		bool is_large = spot->figures.ns >= group->ns / LEAST_PART;

		if (room && (is_large || (!left && i + 1 == group->end))) {
			room--;
		} else if (!is_large || has_no_code || !profi_spot_is_no_code(spot)) {
			left++;
			left_count += spot->figures.count;
			left_ns += spot->figures.ns;
			continue;
		}
		has_no_code |= !room && profi_spot_is_no_code(spot);
		add_spot(table, group, spot);
	}
	add_more(table, INDENT, left, left_count, left_ns);
}

/* What MPI does inside a call is nothing that its user can change. */
static bool is_in_table(const struct table *table, const struct profi_spot_group *group)
{
	const struct profi_profile *profile = table->order->profile;
	const struct profi_row *row = profi_profile_event(profile, group->stage, group->event);

	return profi_text(profile, group->stage) == table->stage->name &&
	       (table->kind == PROFI_CALLER || !row || !profi_is_mpi_call(profile, row));
}

static void add_groups(struct table *table)
{
	const struct profi_table *groups = &table->order->spots[table->kind].groups;
	uint64_t all_ns = 0, left_count = 0, left_ns = 0;
	uint32_t shown = 0, left = 0;

	PROFI_EACH_ITEM (const struct profi_spot_group, group, *groups)
		all_ns += is_in_table(table, group) ? group->ns : 0;
	PROFI_EACH_ITEM (const struct profi_spot_group, group, *groups) {
		if (!is_in_table(table, group))
			continue;
		if (shown < MOST_GROUPS && group->ns >= all_ns / LEAST_PART) {
			add_group(table, group);
			shown++;
		} else {
			left++;
			left_count += group->count;
			left_ns += group->ns;
		}
	}
	add_more(table, 0, left, left_count, left_ns);
}

static char *fill_where(char *out, const struct table *table, const struct line *line)
{
	struct profi_named_spot spot;
	char text[PROFI_PAGE_BYTES] = "";

	if (!line->spot)
		return profi_clip(out, PROFI_PAGE_BYTES, line == table->lines ? "where" : "",
				  WHERE_WIDTH);
	spot = profi_spot_named(table->order->profile, line->spot);
	if (spot.file)
		(void)snprintf(text, sizeof text, "%.300s:%" PRIu64, spot.file, spot.figures.line);
	else if (spot.figures.offset)
		(void)snprintf(text, sizeof text, "%.300s+0x%" PRIx64,
			       spot.library ? spot.library : "", spot.figures.offset);
	else if (spot.library && spot.function)
		(void)snprintf(text, sizeof text, "%s", spot.library);
	return profi_clip(out, PROFI_PAGE_BYTES, text, WHERE_WIDTH);
}

static char *fill_name(char *out, const struct table *table, const struct line *line, size_t width)
{
	char *text = out + line->indent;
	size_t size = PROFI_PAGE_BYTES - line->indent;

	memset(out, ' ', line->indent);
	if (line->spot)
		profi_spot_title(table->order->profile, line->spot, text, size,
				 width - line->indent);
	else if (line->label)
		profi_clip(text, size, *line->label ? line->label : "\"\"", width - line->indent);
	else
		(void)snprintf(text, size, "(%s more)", line->more.text);
	return out;
}

/* The first line has the titles, which alone make no column. */
static size_t measure(const struct table *table, size_t widths[COLUMNS])
{
	size_t name_width = 0, where_width = 0, room = PROFI_PAGE_COLUMNS - INDENT - GAP;
	char text[PROFI_PAGE_BYTES];

	for (const struct line *line = table->lines; line < table->lines + table->count; line++) {
		where_width = profi_max(where_width, profi_columns(fill_where(text, table, line)));
		for (enum column column = 0; line > table->lines && column < COLUMNS; column++)
			if (*line->cells[column].text)
				widths[column] = profi_max(
					profi_max(widths[column], strlen(line->cells[column].text)),
					strlen(table->lines->cells[column].text));
	}
	for (enum column column = 0; column < COLUMNS; column++)
		room -= widths[column] ? widths[column] + GAP : 0;
	room = profi_max(profi_since(room, where_width), 2 * (size_t)INDENT + strlen("..."));
	for (const struct line *line = table->lines; line < table->lines + table->count; line++)
		name_width =
			profi_max(name_width, profi_columns(fill_name(text, table, line, room)));
	return name_width;
}

static void put_table(struct profi_sink *sink, const struct table *table)
{
	size_t widths[COLUMNS] = {0}, name_width = measure(table, widths);
	char text[PROFI_PAGE_BYTES];

	for (const struct line *line = table->lines; line < table->lines + table->count; line++) {
		struct profi_cursor cursor = {sink, INDENT};

		profi_cursor_put(&cursor, fill_name(text, table, line, name_width), name_width,
				 true);
		for (enum column column = 0; column < COLUMNS; column++)
			if (widths[column])
				profi_cursor_put(&cursor, line->cells[column].text,
						 widths[column] + GAP, false);
		cursor.spaces += GAP;
		profi_cursor_put(&cursor, fill_where(text, table, line), 0, true);
		profi_put_char(sink, '\n');
	}
}

bool profi_spots_put(struct profi_sink *sink, const struct profi_order *order,
		     const struct profi_stage_view *stage, enum profi_spot_kind kind,
		     bool follows_table)
{
	static const struct line titles[PROFI_SPOT_KINDS] = {
		{.label = "hot spots", .cells = {{"samples"}, {"~time"}, {"~share"}, {"~imbal"}}},
		{.label = "MPI by caller",
		 .cells = {{"calls"}, {"time"}, {"share"}, {"imbal"}, {"bytes"}}}};
	struct table table = {order, stage, kind, NULL, 1};

	if (!order->spots[kind].groups.count)
		return false;
	table.lines = profi_calloc(MOST_LINES, sizeof *table.lines);
	if (!table.lines) {
		sink->error = sink->error ? sink->error : -ENOMEM;
		return false;
	}
	*table.lines = titles[kind];
	add_groups(&table);
	if (table.count > 1) {
		profi_put(sink, follows_table ? "\n" : "");
		put_table(sink, &table);
	}
	profi_free(table.lines);
	return table.count > 1;
}
