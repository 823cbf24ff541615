/* SPDX-License-Identifier: MIT */
/* What the tables of the text report say. A column is one row of the list below. */
#include "report/text/columns.h"

#include <inttypes.h>
#include <stdio.h>

#include "analysis/own_time.h"
#include "base/escape.h"
#include "base/units.h"
#include "prof.h"

#define STEADY 1.5 /* the most that a steady event's longest stretch has over its shortest */
#define LEAST_HISTORY_SHARE 0.05
#define LEAST_HISTORY_NS 10000000

enum {
	MOST_EXACT = 999999, /* a larger count is rounded where the page is tight */
	HISTORY_WIDTH = 16,
	LEAST_HISTORY_CALLS = 8, /* on each thread */
	STAGE_WIDTH = PROFI_CELL_BYTES / 4,
};

enum style {
	PLAIN,
	SHARE,     /* of the elapsed time */
	OWN,       /* the wall time outside nested events */
	OWN_SHARE, /* of the wall time of all ranks */
	RATE,      /* over the wall time */
	UNEVEN,    /* the longest thread over the mean */
	MEAN,
	SPREAD, /* left out for a single call, where it repeats the mean */
	STAGE,
	PART,        /* of the ranks that ran the program */
	RANK_SPREAD, /* left out for a single rank, where it repeats the longest */
	RATIO,       /* likewise */
	RANK,
	MPI_SHARE,  /* of the row's wall time */
	WAIT_SHARE, /* likewise */
	HISTORY,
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
	unsigned spare;
};

static const struct column columns[] = {
	{TOP, "stage", NULL, STAGE, PROFI_NOTHING, 0},
	{TREE | TOP, "calls", NULL, PLAIN, PROFI_CALLS, 0},
	{TREE, NULL, "threads", PLAIN, PROFI_THREADS, 4},
	{TREE, "time", "time sum", PLAIN, PROFI_TIME, 0},
	{TREE, NULL, "wall", PLAIN, PROFI_WALL, 0},
	{TREE, "of run", NULL, SHARE, PROFI_WALL, 0},
	{TREE, NULL, "imbal", UNEVEN, PROFI_MAX_THREAD, 3},
	{TREE | TOP, "self", "self sum", PLAIN, PROFI_SELF, 0},
	{TOP, "own wall", NULL, OWN, PROFI_SELF, 0},
	{TOP, "share", NULL, OWN_SHARE, PROFI_SELF, 0},
	{TREE, "Gflop/s", NULL, RATE, PROFI_FLOPS, 1},
	{TREE, "GB/s", NULL, RATE, PROFI_BYTES, 2},
	{TOP, "per call", NULL, MEAN, PROFI_TIME, 1},
	{TOP, "p50", NULL, SPREAD, PROFI_P50, 3},
	{TOP, "p99", NULL, SPREAD, PROFI_P99, 2},
	{TOP, "max", NULL, SPREAD, PROFI_MAX, 4},
	{TOP, "history", NULL, HISTORY, PROFI_CALLS, 1},
	{RANKS, "ranks", NULL, PART, PROFI_RANKS, 0},
	{RANKS, "min", NULL, RANK_SPREAD, PROFI_MIN_RANK, 2},
	{RANKS, "mean", NULL, RANK_SPREAD, PROFI_MEAN_RANK, 1},
	{RANKS, "max", NULL, PLAIN, PROFI_MAX_RANK, 0},
	{RANKS, "imbal", NULL, RATIO, PROFI_IMBALANCE, 0},
	{RANKS, "slowest", NULL, RANK, PROFI_SLOWEST_RANK, 0},
	{RANKS, "in MPI", NULL, MPI_SHARE, PROFI_MPI_TIME, 0},
	{RANKS, "~wait", NULL, WAIT_SHARE, PROFI_MPI_WAIT, 0},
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

const size_t profi_column_count = COLUMN_COUNT;

unsigned profi_column_spare(size_t position)
{
	return columns[position].spare;
}

bool profi_column_is_text(size_t position)
{
	return columns[position].style == STAGE || columns[position].style == HISTORY;
}

bool profi_layout_says_wall(const struct profi_layout *layout)
{
	const struct profi_order *order = layout->order;

	return order->goes_by_wall || !(order->lacks_wall || order->threads_are_ranks);
}

bool profi_column_has_wall_beside(const struct profi_layout *layout, size_t position)
{
	if (columns[position].style != PLAIN || !layout->order->goes_by_wall)
		return false;
	if (layout->kind == PROFI_TABLE_TOP)
		return columns[position].metric == PROFI_SELF;
	return layout->kind == PROFI_TABLE_TREE && layout->threaded &&
	       columns[position].metric == PROFI_TIME;
}

static bool has_style(const struct profi_layout *layout, enum style style)
{
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		if (columns[i].style == style && layout->widths[i])
			return true;
	}
	return false;
}

bool profi_layout_has_imbalance(const struct profi_layout *layout)
{
	return has_style(layout, UNEVEN);
}

bool profi_layout_has_history(const struct profi_layout *layout)
{
	return has_style(layout, HISTORY);
}

const char *profi_column_title(const struct profi_layout *layout, size_t position)
{
	const struct column *column = &columns[position];

	if (!(column->tables & (1U << layout->kind)))
		return NULL;
	if (column->metric == PROFI_THREADS && layout->threaded && layout->order->threads_are_ranks)
		return "ranks";
	if (column->metric == PROFI_WALL && column->style == PLAIN && layout->threaded &&
	    !profi_layout_says_wall(layout))
		return "longest";
	if (column->style == OWN && !layout->order->goes_by_wall)
		return NULL;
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
					  const struct profi_line *line, union profi_value value)
{
	const struct profi_row *row = &line->row;
	uint64_t messages = row->values[PROFI_MESSAGES_SENT].count;
	uint64_t all_ranks = layout->order->stages[line->stage].ranks;
	bool several = row->values[PROFI_RANKS].count > 1;
	double x = (double)value.count;
	struct profi_figure figure = {""};

	if (style == PART && value.count == all_ranks)
		return (struct profi_figure){"all"};
	if (style == PART)
		(void)snprintf(figure.text, sizeof figure.text, "%" PRIu32 "/%" PRIu32,
			       (uint32_t)value.count, (uint32_t)all_ranks);
	else if (style == RANK)
		(void)snprintf(figure.text, sizeof figure.text, "%" PRIu64, value.count);
	else if (style == RANK_SPREAD && several)
		figure = time_cell(x);
	else if (style == RATIO && several)
		figure = profi_figure_rate(value.real, 1);
	else if (style == MPI_SHARE && line->mpi_share > 0)
		figure = profi_figure_share(line->mpi_share, 1);
	else if (style == WAIT_SHARE && line->mpi_share > 0 && row->values[PROFI_MPI_TIME].count)
		figure = profi_figure_share(line->mpi_share * x,
					    (double)row->values[PROFI_MPI_TIME].count);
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

static struct profi_figure rate_cell(const struct profi_row *row, double amount)
{
	struct profi_figure rate = profi_figure_rate(amount, (double)row->values[PROFI_WALL].count);
	struct profi_figure figure;

	if (!(row->flags & PROF_INFO_BOUNDED) || rate.text[0] < '0' || rate.text[0] > '9')
		return rate;
	(void)snprintf(figure.text, sizeof figure.text, "<%.30s", rate.text);
	return figure;
}

static struct profi_figure imbalance_cell(const struct profi_order *order,
					  const struct profi_line *line)
{
	double imbalance =
		profi_thread_imbalance(order, line->name, line->row.values, line->row.flags);

	return imbalance > 0 ? profi_figure_rate(imbalance, 1) : (struct profi_figure){""};
}

/* Empty for an event whose pace is steady, and blank where it had no calls. */
static struct profi_figure history_cell(const struct profi_order *order,
					const struct profi_row *row)
{
	static const char levels[] = "_.-=*#";
	const struct profi_course *course = row->course;
	double runs = (double)profi_max(order->profile->runs.count, 1);
	double ns[HISTORY_WIDTH], least = 0, most = 0;
	struct profi_figure figure = {""};
	uint64_t bins;

	/* That of an MPI call would only show which ranks were in it. */
	if (!course || profi_is_mpi_call(order->profile, row) ||
	    row->values[PROFI_CALLS].count <
		    LEAST_HISTORY_CALLS * row->values[PROFI_THREADS].count ||
	    (double)row->values[PROFI_WALL].count <
		    LEAST_HISTORY_SHARE * (double)order->summary.elapsed_ns ||
	    order->summary.elapsed_ns < LEAST_HISTORY_NS)
		return figure;
	bins = profi_max(profi_whole((double)order->summary.elapsed_ns / runs) >> course->shift,
			 profi_course_length(course));
	for (uint64_t i = 0; i < HISTORY_WIDTH; i++) {
		uint64_t first = bins * i / HISTORY_WIDTH;

		ns[i] = profi_time_per_call(profi_course_sum(
			course, (uint32_t)profi_min(first, PROFI_COURSE_BINS),
			(uint32_t)profi_min(profi_max(bins * (i + 1) / HISTORY_WIDTH, first + 1),
					    PROFI_COURSE_BINS)));
		most = ns[i] > most ? ns[i] : most;
		least = ns[i] > 0 && (ns[i] < least || least == 0) ? ns[i] : least;
	}
	for (size_t i = 0; most > STEADY * least && i < HISTORY_WIDTH; i++)
		figure.text[i] =
			(char)(ns[i] > 0 ? levels[profi_whole((ns[i] - least) / (most - least) *
								      (sizeof levels - 2) +
							      0.5)]
					 : ' ');
	for (size_t i = HISTORY_WIDTH; i-- && figure.text[i] == ' ';)
		figure.text[i] = '\0';
	return figure;
}

static struct profi_figure figure_of(const struct profi_layout *layout, const struct column *column,
				     const struct profi_line *line, union profi_value value)
{
	const struct profi_row *row = &line->row;
	enum profi_unit unit = profi_metrics[column->metric].unit;
	double x = unit == PROFI_UNIT_COUNT || unit == PROFI_UNIT_NS ? (double)value.count
								     : value.real;
	uint64_t calls = row->values[PROFI_CALLS].count;
	const struct profi_figure blank = {""};

	if (column->tables == RANKS && column->style != PLAIN)
		return rank_figure_of(layout, column->style, line, value);
	if (column->tables == DEVICE && column->style != PLAIN)
		return device_figure_of(column, row, x);
	if (column->tables == MEMORY)
		return column->style == GROWTH ? growth_cell(x) : profi_figure_amount(x, "B");
	if (column->style == SHARE)
		return profi_figure_share(x, (double)layout->order->summary.elapsed_ns);
	if (column->style == OWN)
		return time_cell((double)profi_own_wall_ns(layout->order, row));
	if (column->style == OWN_SHARE)
		return profi_figure_share((double)profi_own_wall_ns(layout->order, row),
					  layout->order->times.whole_ns);
	if (column->style == HISTORY)
		return history_cell(layout->order, row);
	if (column->style == UNEVEN)
		return imbalance_cell(layout->order, line);
	if (column->style == RATE)
		return x != 0 ? rate_cell(row, x) : blank;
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

	/* Where it was not stored, this is the longest thread's time. */
	if (line->name && metric == PROFI_WALL) {
		*value = line->row.values[metric];
		return true;
	}
	if (line->name)
		return profi_row_value(&line->row, metric, value);
	if (column->tables == DEVICE || (line->overlaps && metric != PROFI_SELF))
		return false;
	/* Sums of folded rows are known, but not how their threads overlapped. */
	if (metric == PROFI_WALL && !layout->threaded)
		metric = PROFI_TIME;
	*value = line->row.values[metric == PROFI_SELF ? PROFI_SELF : PROFI_TIME];
	return metric == PROFI_TIME || metric == PROFI_SELF;
}

bool profi_line_has_note(const struct profi_layout *layout, const struct profi_line *line)
{
	return layout->kind == PROFI_TABLE_TREE && profi_is_device_only(&line->row);
}

void profi_note_fill(char *note, const struct profi_row *row)
{
	uint64_t calls = row->values[PROFI_DEVICE_CALLS].count;

	(void)snprintf(note, PROFI_PAGE_BYTES, "on the device: %s call%s, %s",
		       brief_count(calls).text, calls == 1 ? "" : "s",
		       profi_figure_time((double)row->values[PROFI_DEVICE_TIME].count).text);
}

void profi_column_fill(char *cell, const struct profi_layout *layout, size_t position,
		       const struct profi_line *line)
{
	const struct column *column = &columns[position];
	const union profi_value *values = line->row.values;
	bool untimed = line->name && !values[PROFI_CALLS].count && !values[PROFI_TIME].count;
	struct profi_figure figure = {""};
	union profi_value value;

	if (column->style == STAGE) {
		profi_clip(cell, PROFI_CELL_BYTES, layout->many_stages ? line->stage_name : "",
			   STAGE_WIDTH);
		return;
	}
	if (profi_line_has_note(layout, line))
		figure.text[0] = '\0';
	else if (untimed && (column->tables & (TREE | TOP)) && column->style != RATE &&
		 column->metric != PROFI_CALLS)
		figure.text[0] = '-';
	else if (value_of(layout, column, line, &value))
		figure = figure_of(layout, column, line, value);
	memcpy(cell, figure.text, sizeof figure.text);
}
