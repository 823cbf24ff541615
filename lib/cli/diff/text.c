/* SPDX-License-Identifier: MIT */
/* A comparison as text: the table of changes, their count, and the gate's answer. */
#include <unistd.h>

#include "base/escape.h"
#include "base/units.h"
#include "cli/cli.h"
#include "cli/diff/output.h"
#include "cli/diff/words.h"
#include "report/text/text.h"

enum {
	MOST_ROWS = 30,
	MOST_FAILURES = 10,
	NAME_WIDTH = 44,
	STAGE_WIDTH = 14,
	FIGURE_WIDTH = 9,
	WORK_INDENT = 6,
};

#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define BOLD_RED "\033[1;31m"

static const char *const colours[PROFI_DIFF_VERDICTS] = {
	[PROFI_DIFF_SAME] = "",    [PROFI_DIFF_SLOWER] = RED,  [PROFI_DIFF_FASTER] = GREEN,
	[PROFI_DIFF_NEW] = YELLOW, [PROFI_DIFF_GONE] = YELLOW, [PROFI_DIFF_UNCLEAR] = YELLOW,
};

struct page {
	const struct profi_diff *diff;
	struct profi_sink *sink;
	struct profi_paragraph text;
	bool has_colour, shows_work;
	size_t shown;
	size_t name_width, stage_width;
};

struct label {
	char text[PROFI_PAGE_BYTES];
};

static struct label clipped(const char *name, size_t width)
{
	struct label label;

	profi_clip(label.text, sizeof label.text, *name ? name : "\"\"", width);
	return label;
}

static struct label name_of(const struct profi_diff_row *row, size_t width)
{
	const char *suffix = row->kind == PROFI_DIFF_DEVICE ? " (device)" : " (sampled)";
	struct label label;
	size_t length;

	if (!row->name)
		return clipped(row->kind == PROFI_DIFF_RUN ? "(whole run)" : "(whole stage)",
			       width);
	if (row->kind == PROFI_DIFF_EVENT)
		return clipped(row->name, width);
	profi_clip(label.text, sizeof label.text - strlen(suffix), row->name,
		   width - strlen(suffix));
	length = strlen(label.text);
	memcpy(label.text + length, suffix, strlen(suffix) + 1);
	return label;
}

static struct label stage_of(const struct profi_diff_row *row)
{
	return row->kind == PROFI_DIFF_RUN ? (struct label){""} : clipped(row->stage, STAGE_WIDTH);
}

static void put_coloured(struct page *page, const char *colour, const char *text)
{
	bool coloured = page->has_colour && *colour;

	profi_put(page->sink, coloured ? colour : "");
	profi_put(page->sink, text);
	profi_put(page->sink, coloured ? "\033[0m" : "");
}

/* The cells are the event, the stage, old, new, the change and the noise. */
static struct profi_cursor put_cells(struct page *page, const char *const cells[6])
{
	struct profi_cursor cursor = {page->sink, 2};

	profi_cursor_put(&cursor, cells[0], page->name_width + 1, true);
	if (page->diff->many_stages) {
		cursor.spaces++;
		profi_cursor_put(&cursor, cells[1], page->stage_width, true);
	}
	for (size_t i = 2; i < 5U + profi_diff_knows_noise(page->diff); i++) {
		cursor.spaces++;
		profi_cursor_put(&cursor, cells[i], FIGURE_WIDTH - 1, false);
	}
	return cursor;
}

static void put_work(struct page *page, const struct profi_diff_row *row)
{
	page->text.indent = WORK_INDENT;
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		struct profi_diff_pair pair = row->work[id];
		struct profi_figure change = cli_diff_change(pair);
		int indent = page->text.column ? 0 : WORK_INDENT;

		if (pair.old == pair.new)
			continue;
		if (!row->in_old || !row->in_new)
			profi_paragraph_add(&page->text, ",", "%*s%s %s", indent, "",
					    profi_metrics[id].key,
					    cli_diff_amount(pair.old + pair.new).text);
		else
			profi_paragraph_add(&page->text, ",", "%*s%s %s -> %s%s%s%s", indent, "",
					    profi_metrics[id].key, cli_diff_amount(pair.old).text,
					    cli_diff_amount(pair.new).text,
					    *change.text ? " (" : "", change.text,
					    *change.text ? ")" : "");
	}
	if (page->text.column)
		profi_paragraph_end(&page->text);
}

static void put_row(struct page *page, const struct profi_diff_row *row)
{
	bool in_both = row->in_old && row->in_new;
	struct label name = name_of(row, page->name_width), stage = stage_of(row);
	struct profi_figure old = profi_figure_time(row->ns.old);
	struct profi_figure new = profi_figure_time(row->ns.new);
	struct profi_figure change = cli_diff_change(row->ns),
			    noise = profi_figure_share(row->noise, 1);
	const char *const cells[] = {
		name.text,
		stage.text,
		row->in_old ? old.text : "-",
		row->in_new ? new.text : "-",
		in_both ? change.text : "",
		in_both ? noise.text : "",
	};
	struct profi_cursor cursor = put_cells(page, cells);
	char symbols[PROFI_MARKS_BYTES];

	if (row->verdict != PROFI_DIFF_SAME) {
		profi_put_spaces(page->sink, cursor.spaces + 2);
		put_coloured(page, row->fails ? BOLD_RED : colours[row->verdict],
			     row->fails ? "FAILS" : cli_diff_verdicts[row->verdict]);
		cursor.spaces = 0;
	}
	cursor.spaces++;
	profi_cursor_put(&cursor, profi_marks_symbols(symbols, row->flags), 0, true);
	profi_put_char(page->sink, '\n');
	if (page->shows_work)
		put_work(page, row);
}

/* Rows that did not change are shown only if all fit. */
static void choose_rows(struct page *page, bool all)
{
	const struct profi_diff *diff = page->diff;
	size_t room = NAME_WIDTH;

	page->shown = all || diff->count <= MOST_ROWS ? diff->count : 1;
	while (page->shown < diff->count && page->shown < MOST_ROWS &&
	       profi_diff_row_changed(&diff->rows[page->shown]))
		page->shown++;
	page->stage_width = strlen("stage");
	for (size_t i = 0; i < page->shown; i++) {
		const struct profi_diff_row *row = &diff->rows[i];

		page->name_width =
			profi_max(page->name_width, profi_columns(name_of(row, room).text));
		page->stage_width = profi_max(page->stage_width, profi_columns(stage_of(row).text));
	}
	if (diff->many_stages)
		page->name_width = profi_min(page->name_width, room - page->stage_width);
}

static void put_table(struct page *page)
{
	static const char *const titles[] = {"event", "stage", "old", "new", "change", "noise"};
	const struct profi_diff *diff = page->diff;
	uint32_t flags = 0;

	profi_paragraph_add_words(&page->text, "", cli_diff_runs(diff).text);
	if (!profi_diff_knows_noise(diff))
		profi_paragraph_add(&page->text, ";", CLI_DIFF_NO_NOISE);
	profi_paragraph_end(&page->text);
	profi_put_char(page->sink, '\n');
	put_cells(page, titles);
	profi_put_char(page->sink, '\n');
	for (size_t i = 0; i < page->shown; i++) {
		put_row(page, &diff->rows[i]);
		flags |= diff->rows[i].flags;
	}
	profi_put_char(page->sink, '\n');
	profi_marks_put_legend(page->sink, flags);
}

static void put_counts(struct page *page)
{
	const struct profi_diff *diff = page->diff;

	page->text.indent = 0;
	profi_paragraph_add_words(&page->text, "", cli_diff_tally(diff).text);
	if (page->shown < diff->count)
		profi_paragraph_add(&page->text, ";", "--all shows the other %s",
				    cli_diff_counted(diff->count - page->shown, "row").text);
	profi_paragraph_end(&page->text);
	if (cli_diff_rows_with(diff, PROFI_DIFF_UNCLEAR))
		profi_put(page->sink, CLI_DIFF_UNCLEAR "\n");
	if (!page->shows_work)
		profi_put(page->sink, "counts differ with the size, and only --all shows them; "
				      "prof scale compares sizes\n");
}

static void put_failure(struct page *page, const struct profi_diff_row *row)
{
	const struct profi_diff_row *run = page->diff->rows;
	struct profi_paragraph *text = &page->text;

	text->indent = WORK_INDENT;
	if (row->kind == PROFI_DIFF_RUN)
		profi_paragraph_add(text, "", "  the whole run");
	else if (row->kind == PROFI_DIFF_STAGE)
		profi_paragraph_add(text, "", "  stage \"%s\"",
				    clipped(row->stage, NAME_WIDTH).text);
	else
		profi_paragraph_add(text, "", "  \"%s\"", name_of(row, NAME_WIDTH).text);
	if (row->name && page->diff->many_stages)
		profi_paragraph_add(text, "", "in stage \"%s\"",
				    clipped(row->stage, NAME_WIDTH).text);
	if (row->verdict == PROFI_DIFF_NEW)
		profi_paragraph_add(text, ":", "new, in a run that changed by %s",
				    cli_diff_change(run->ns).text);
	else
		profi_paragraph_add(text, ":", "%s -> %s %s", profi_figure_time(row->ns.old).text,
				    profi_figure_time(row->ns.new).text,
				    cli_diff_change(row->ns).text);
	if (row->verdict != PROFI_DIFF_NEW && profi_diff_knows_noise(page->diff))
		profi_paragraph_add(text, ",", "noise %s", profi_figure_share(row->noise, 1).text);
	if (row->quick_evidence.old > 0)
		profi_paragraph_add(text, ",", "but %s even at the pace of its quickest call",
				    cli_diff_change(row->quick_evidence).text);
	if (row->kind != PROFI_DIFF_RUN)
		profi_paragraph_add(text, ",", "%s of the run",
				    profi_figure_share(row->ns.new, run->ns.new).text);
	profi_paragraph_end(text);
}

static void put_gate(struct page *page)
{
	const struct profi_diff *diff = page->diff;
	size_t listed = 0;

	put_coloured(page, diff->failures ? BOLD_RED : GREEN, diff->failures ? "FAIL: " : "PASS: ");
	profi_paragraph_add(&page->text, "", "%s", cli_diff_gate(diff).text);
	profi_paragraph_add(&page->text, ";", "%s", cli_diff_least_share(diff).text);
	profi_paragraph_end(&page->text);
	for (size_t i = 0; i < diff->count && listed < MOST_FAILURES; i++) {
		if (diff->rows[i].fails) {
			put_failure(page, &diff->rows[i]);
			listed++;
		}
	}
	if (listed == diff->failures)
		return;
	profi_paragraph_add(&page->text, "", "  (%zu more)", diff->failures - listed);
	profi_paragraph_end(&page->text);
}

static void put_warnings(struct page *page, const struct cli_diff_warnings *warnings)
{
	for (size_t i = 0; i < warnings->count; i++) {
		profi_paragraph_add(&page->text, "", "warning:");
		profi_paragraph_add_words(&page->text, "", warnings->lines[i].text);
		profi_paragraph_end(&page->text);
	}
}

int cli_diff_write_text(struct profi_sink *sink, const struct cli_diff_report *report)
{
	struct page page = {
		.diff = report->diff,
		.sink = sink,
		.text.sink = sink,
		.has_colour = report->stream == STDOUT_FILENO && cli_stdout_has_colour(),
		.shows_work = report->all || !report->diff->sizes_differ,
	};

	/* Whoever reads a stream has had them on stderr. */
	if (report->stream < 0)
		put_warnings(&page, &report->warnings);
	choose_rows(&page, report->all);
	put_table(&page);
	put_counts(&page);
	if (report->diff->gate.is_on)
		put_gate(&page);
	return 0;
}
