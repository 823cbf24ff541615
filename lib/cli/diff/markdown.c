/* SPDX-License-Identifier: MIT */
/* A comparison as a comment on a pull request: the verdict, and the rows that changed most. */
#include "base/escape.h"
#include "cli/diff/output.h"
#include "cli/diff/words.h"
#include "report/writer.h"

/* With each byte of both names escaped, the rows stay far below GitHub's 65,536 characters. */
enum {
	MOST_ROWS = 20,
	NAME_BYTES = 256,
	NAME_WIDTH = 60,
	STAGE_WIDTH = 24,
};

struct table {
	struct profi_sink *sink;
	const struct profi_diff *diff;
	const struct profi_diff_row *rows[MOST_ROWS];
	size_t count, left_out;
	bool has_calls;
};

/*
 * Nothing in a code span is markup, a mention or a link. Only a backtick could end the span, and a
 * bar the cell. Parsers disagree on a bar that follows a backslash.
 */
static void put_name(struct profi_sink *sink, const char *name, size_t width)
{
	char text[NAME_BYTES];

	profi_clip(text, sizeof text,
		   name[strspn(name, " ")] ? name : profi_phrase_of("\"%s\"", name).text, width);
	profi_put_char(sink, '`');
	for (const char *at = text; *at; at++) {
		if (*at == '`' || (*at == '|' && at > text && at[-1] == '\\'))
			profi_put_escaped(sink, at, 1);
		else if (*at == '|')
			profi_put(sink, "\\|");
		else
			profi_put_char(sink, *at);
	}
	profi_put_char(sink, '`');
}

static void put_cell(struct profi_sink *sink, const char *text)
{
	profi_put(sink, " | ");
	profi_put(sink, text);
}

static bool calls_changed(const struct profi_diff_row *row)
{
	struct profi_diff_pair calls = row->work[profi_diff_calls_metric(row)];

	return row->in_old && row->in_new && profi_diff_has_calls(row) && calls.old != calls.new;
}

static void put_label(const struct table *table, const struct profi_diff_row *row)
{
	struct profi_sink *sink = table->sink;

	profi_put(sink, "| ");
	if (row->name)
		put_name(sink, row->name, NAME_WIDTH);
	else
		profi_put(sink, row->kind == PROFI_DIFF_RUN ? "whole run" : "whole stage");
	if (row->name && row->kind != PROFI_DIFF_EVENT)
		profi_put(sink, profi_phrase_of(" (%s)", cli_diff_kinds[row->kind]).text);
	profi_put_flags(sink, row->flags, " ", "");
	if (!table->diff->many_stages)
		return;
	put_cell(sink, "");
	if (row->kind != PROFI_DIFF_RUN)
		put_name(sink, row->stage, STAGE_WIDTH);
}

static void put_row(const struct table *table, const struct profi_diff_row *row)
{
	struct profi_sink *sink = table->sink;

	put_label(table, row);
	put_cell(sink, row->in_old ? profi_figure_time(row->ns.old).text : "-");
	put_cell(sink, row->in_new ? profi_figure_time(row->ns.new).text : "-");
	put_cell(sink, profi_diff_has_change(row) ? cli_diff_change(row->ns).text : "");
	if (profi_diff_knows_noise(table->diff))
		put_cell(sink, profi_diff_has_noise(table->diff, row)
				       ? profi_figure_share(row->noise, 1).text
				       : "");
	if (table->has_calls)
		put_cell(sink,
			 calls_changed(row)
				 ? profi_phrase_of("%s to %s", cli_diff_amount(row->calls.old).text,
						   cli_diff_amount(row->calls.new).text)
					   .text
				 : "");
	if (row->verdict == PROFI_DIFF_SAME)
		put_cell(sink, "no clear change");
	else
		put_cell(sink, row->fails ? "**FAILS**" : cli_diff_verdicts[row->verdict]);
	if (row->quick_evidence.old > 0)
		profi_put(sink, profi_phrase_of(", %s at the pace of its quickest call",
						cli_diff_change(row->quick_evidence).text)
					.text);
	profi_put(sink, " |\n");
}

static void choose_rows(struct table *table)
{
	const struct profi_diff *diff = table->diff;

	for (const struct profi_diff_row *row = diff->rows; row < diff->rows + diff->count; row++) {
		if (row->kind != PROFI_DIFF_RUN && row->verdict == PROFI_DIFF_SAME)
			continue;
		if (table->count == MOST_ROWS) {
			table->left_out++;
			continue;
		}
		table->rows[table->count++] = row;
		table->has_calls |= !diff->sizes_differ && calls_changed(row);
	}
}

static void put_table(const struct table *table)
{
	const struct {
		bool is_shown;
		const char *title, *rule;
	} columns[] = {
		{true, "| Event ", "| --- "},
		{table->diff->many_stages, "| Stage ", "| --- "},
		{true, "| Old | New | Change ", "| --: | --: | --: "},
		{profi_diff_knows_noise(table->diff), "| Noise ", "| --: "},
		{table->has_calls, "| Calls ", "| --: "},
		{true, "| Verdict |\n", "| --- |\n"},
	};

	for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
		profi_put(table->sink, columns[i].is_shown ? columns[i].title : "");
	for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
		profi_put(table->sink, columns[i].is_shown ? columns[i].rule : "");
	for (size_t i = 0; i < table->count; i++)
		put_row(table, table->rows[i]);
}

int cli_diff_write_markdown(struct profi_sink *sink, const struct cli_diff_report *report)
{
	const struct profi_diff *diff = report->diff;
	struct table table = {.sink = sink, .diff = diff};

	choose_rows(&table);
	profi_put(sink, profi_phrase_of("### %s\n\n", cli_diff_headline(diff).text).text);
	for (size_t i = 0; i < report->warnings.count; i++)
		profi_put(sink,
			  profi_phrase_of("> **Warning:** %s.\n\n", report->warnings.lines[i].text)
				  .text);
	put_table(&table);
	if (table.left_out)
		profi_put(sink,
			  profi_phrase_of("\nNot shown: %s.\n",
					  cli_diff_counted(table.left_out, "more changed row").text)
				  .text);
	if (cli_diff_rows_with(diff, PROFI_DIFF_UNCLEAR))
		profi_put(sink, "\n" CLI_DIFF_UNCLEAR ".\n");
	profi_put(sink, profi_phrase_of("\nprof diff of %s\n", cli_diff_basis(diff).text).text);
	return 0;
}
