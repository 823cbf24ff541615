/* SPDX-License-Identifier: MIT */
/* The parts of the text report: which rows it shows, its tables, and its running text. */
#ifndef PROFI_TEXT_H
#define PROFI_TEXT_H

#include "report/writer.h"

enum {
	PROFI_PAGE_COLUMNS = 100,
	PROFI_PAGE_BYTES = 4 * PROFI_PAGE_COLUMNS, /* room for a line of any script */
	PROFI_NAME_COLUMNS = 48,                   /* in running text */
	PROFI_HANGING_INDENT = 4,
};

/* Marks are the PROF_INFO_* bits, PROFI_PATH_WORKERS and these. */
enum {
	PROFI_MARK_REENTERED = 1 << 16,
	PROFI_MARK_NO_PATH = 1 << 17,
};

/* One line of a table. */
struct profi_line {
	struct profi_row row; /* its flags are marks, and it borrows its histogram */
	const char *name;     /* NULL on a line that stands for several rows */
	const char *stage_name;
	uint32_t stage; /* a position in the order */
	uint32_t depth;
	uint32_t folded;  /* how many rows it stands for */
	double mpi_share; /* in the table of ranks */
	bool detached;    /* its parent is not shown */
	bool overlaps;    /* the rows it stands for may nest, so only their self times add up */
};

struct profi_lines {
	struct profi_line *items;
	uint32_t count;
	uint32_t capacity;
};

/* What the report shows of a profile. Its size is bounded, whatever the profile's is. */
struct profi_outline {
	bool *stage_shown;
	struct profi_lines tree;    /* of all stages shown, in order */
	struct profi_lines ranks;   /* of several ranks: each stage as a whole, then its events */
	struct profi_lines device;  /* events with device work, by stage and device time */
	struct profi_lines counted; /* events for the table of counters, by stage and time */
	struct profi_lines memory;  /* events whose memory was measured, by stage and growth */
	struct profi_lines top;     /* events by their own wall time */
};

/* The outline needs freeing even after a failure. */
int profi_outline_build(struct profi_outline *outline, const struct profi_order *order);
void profi_outline_free(struct profi_outline *outline);

enum profi_table_kind {
	PROFI_TABLE_TREE,
	PROFI_TABLE_TOP,
	PROFI_TABLE_RANKS,
	PROFI_TABLE_DEVICE,
	PROFI_TABLE_MEMORY,
};

enum {
	PROFI_MOST_COLUMNS = 32, /* of counters */
	PROFI_LAYOUT_COLUMNS = 40,
};

struct profi_layout {
	const struct profi_order *order;
	enum profi_table_kind kind;
	bool threaded;    /* some line adds up several threads, or calls that overlap */
	bool many_stages; /* the lines are not all of one stage */
	bool has_notes;   /* some line has words in place of its cells */
	size_t gap;
	size_t name_width;
	size_t levels;                       /* of indentation */
	size_t widths[PROFI_LAYOUT_COLUMNS]; /* 0 for a column that is left out */
};

/* Fits the columns to the lines and to the page. */
struct profi_layout profi_layout_fit(const struct profi_order *order, enum profi_table_kind kind,
				     const struct profi_lines *lines);

/* Whether the wall time goes by that name, and not as the longest thread's or rank's time. */
bool profi_layout_says_wall(const struct profi_layout *layout);
bool profi_layout_has_imbalance(const struct profi_layout *layout);
bool profi_layout_has_history(const struct profi_layout *layout);

/* Writes some of those lines under their titles, without the columns that they leave empty. */
void profi_layout_put(struct profi_sink *sink, const struct profi_layout *layout,
		      const struct profi_line *lines, uint32_t count);

/* The line's name with its indentation, in at most the given width and PROFI_PAGE_BYTES. */
void profi_line_label(char *label, const struct profi_line *line, size_t levels, size_t width);

/* Spaces are held back until text follows them, so that no line ends in any. */
struct profi_cursor {
	struct profi_sink *sink;
	size_t spaces;
};

void profi_cursor_put(struct profi_cursor *cursor, const char *cell, size_t width, bool left);

/* Writes the symbols of the marks and a NUL, in at most PROFI_MARKS_BYTES. Returns out. */
enum {
	PROFI_MARKS_BYTES = 12,
};
char *profi_marks_symbols(char *out, uint32_t set);
void profi_marks_put_legend(struct profi_sink *sink, uint32_t set);

/* Running text, which breaks between phrases to stay on the page. */
struct profi_paragraph {
	struct profi_sink *sink;
	size_t indent; /* of every line after the first */
	size_t column;
};

/* Adds a printable phrase, after the punctuation and a space unless it begins the paragraph. */
__attribute__((format(printf, 3, 4))) void profi_paragraph_add(struct profi_paragraph *paragraph,
							       const char *punctuation,
							       const char *format, ...);

/* Adds a user's text word by word. A text of more than a few lines loses its middle. */
void profi_paragraph_add_words(struct profi_paragraph *paragraph, const char *punctuation,
			       const char *text);

/* Adds "4.00 Gflop at 2.00 Gflop/s", or the amount alone if the time is 0. */
void profi_paragraph_add_amount(struct profi_paragraph *paragraph, const char *punctuation,
				double amount, const char *unit, uint64_t ns);

/* Adds "1 rank" or "2 ranks". */
void profi_paragraph_add_count(struct profi_paragraph *paragraph, const char *punctuation,
			       uint64_t count, const char *noun);
void profi_paragraph_end(struct profi_paragraph *paragraph);

/* Each is a part of the page. The last three may be nothing. The int is 0 or -ENOMEM. */
void profi_run_put(struct profi_paragraph *text, const struct profi_order *order);
void profi_estimates_put(struct profi_paragraph *text, const struct profi_order *order);
int profi_findings_put(struct profi_paragraph *text, const struct profi_order *order);
void profi_problems_put(struct profi_paragraph *text, const struct profi_order *order);

/* Adds "efficiency 42%", and its factors unless it is brief; or nothing if it is not known. */
struct profi_efficiency;
void profi_efficiency_add(struct profi_paragraph *text, const char *punctuation, const char *title,
			  const struct profi_efficiency *it, bool is_brief);

/* Work other than traffic and a device's. It is added with rates, unless the time is 0. */
bool profi_work_is_in(const struct profi_row *row);
void profi_work_add(struct profi_paragraph *text, const char *punctuation,
		    const struct profi_row *row, uint64_t ns);

/* Whether a metric is one of MPI's, and whether a row holds any of those. */
bool profi_traffic_covers(enum profi_metric_id id);
bool profi_traffic_is_in(const struct profi_row *row);

/* Adds them in words. The time in MPI is given as a share of the times, unless they are NULL. */
void profi_traffic_add(struct profi_paragraph *text, const char *punctuation,
		       const struct profi_row *row, const struct profi_times *times);

/* The same as a paragraph with a title, or nothing. */
void profi_traffic_put(struct profi_paragraph *text, const char *title, const struct profi_row *row,
		       const struct profi_times *times);

/* Each is a short paragraph, or nothing if no message was sent. */
void profi_traffic_put_sizes(struct profi_paragraph *text, const struct profi_histogram *sizes);
void profi_traffic_put_pairs(struct profi_paragraph *text, const struct profi_order *order);

/* Whether a metric is one of a device's. */
bool profi_device_covers(enum profi_metric_id id);

/* Device work has a row of its own name, which the host never started. */
static inline bool profi_is_device_only(const struct profi_row *row)
{
	return row->values[PROFI_DEVICE_CALLS].count && !row->values[PROFI_CALLS].count &&
	       !row->values[PROFI_TIME].count;
}

/* Each is a short paragraph, or nothing if there is nothing to say. */
void profi_device_put_work(struct profi_paragraph *text, const char *title,
			   const struct profi_row *row);
void profi_device_put_names(struct profi_paragraph *text, const struct profi_order *order);
void profi_series_put(struct profi_paragraph *text, const struct profi_order *order);
void profi_counters_put_unread(struct profi_paragraph *text, const struct profi_order *order);

/* A stage's table of that kind, after an empty line if it follows another. False if it has none. */
bool profi_spots_put(struct profi_sink *sink, const struct profi_order *order,
		     const struct profi_stage_view *stage, enum profi_spot_kind kind,
		     bool follows_table);

struct profi_counter_column {
	uint32_t counter;                /* its name among the strings */
	const struct profi_ratio *ratio; /* or NULL for a counter */
};

/* The counters that were read at all, and their ratios. */
struct profi_counter_table {
	const struct profi_order *order;
	struct profi_counter_column columns[PROFI_MOST_COLUMNS + PROFI_MOST_RATIOS];
	uint32_t count;
	uint32_t left_out;
	bool showed_partial;
};

struct profi_counter_table profi_counters_choose(const struct profi_order *order);

/* Each part of the table follows an empty line. */
void profi_counters_put(struct profi_sink *sink, struct profi_counter_table *table,
			const struct profi_line *lines, uint32_t count);
void profi_counters_put_legend(struct profi_sink *sink, const struct profi_counter_table *table);

#endif
