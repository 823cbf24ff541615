/* SPDX-License-Identifier: MIT */
/* The study for people: the run at each size, what holds it back, and then its stages and events.
 */
#include <math.h>

#include "base/units.h"
#include "cli/scale/writers.h"
#include "report/text/text.h"

#define LEAST_LOSS 0.001     /* of the run; less is left blank */
#define LEAST_OWN_SHARE 0.01 /* an event with less is shown only for a long wall time */
#define LEAST_WALL_SHARE 0.1

enum {
	MOST_ROWS = 20, /* of stages, and of events */
	FEW_ROWS = 10,
	INDENT = 2,
};

enum column {
	RUNS,
	TIME,
	SPREAD,
	SPEEDUP,
	EFFICIENCY,
	LOST,
	FIRST_CAUSE,
	COLUMNS = FIRST_CAUSE + PROFI_SCALE_CAUSES,
};

struct table {
	struct profi_sink *sink;
	const struct profi_scale *scale;
	size_t widths[COLUMNS]; /* 0 for a column that holds nothing */
	size_t label_width, gap;
};

static const char *column_title(const struct profi_scale *scale, int column)
{
	static const char *const titles[] = {"runs", "time", "spread", "speed-up", "efficiency"};

	if (column == LOST)
		return scale->has_ideal ? "lost" : "added";
	return column < LOST ? titles[column] : profi_scale_cause_keys[column - FIRST_CAUSE];
}

static struct profi_phrase loss_text(double ns, double run_ns)
{
	double size = ns < 0 ? -ns : ns;

	if (isnan(ns))
		return (struct profi_phrase){"-"};
	if (size <= LEAST_LOSS * run_ns)
		return (struct profi_phrase){""};
	return profi_phrase_of("%s%s", ns < 0 ? "-" : "", profi_figure_time(size).text);
}

static bool has_repeats(const struct profi_scale *scale)
{
	return scale->run_count > scale->size_count;
}

static struct profi_phrase cell_of(const struct profi_scale *scale,
				   const struct profi_scale_row *row, size_t size, int column)
{
	static const struct profi_phrase blank = {""}, missing = {"-"};
	const struct profi_scale_figures it = profi_scale_figures_of(scale, row, size);
	const double run_ns = scale->rows[0].cells[size].wall_ns;

	if (column == RUNS)
		return has_repeats(scale) ? profi_phrase_of("%zu", row->cells[size].runs) : blank;
	if (isnan(it.wall_ns))
		return column == TIME ? (struct profi_phrase){"missing"} : blank;
	switch (column) {
	case TIME:
		return profi_phrase_of("%s", profi_figure_time(it.wall_ns).text);
	case SPREAD:
		return isnan(it.most_ns)
			       ? blank
			       : profi_phrase_of("%s", profi_figure_share(it.most_ns - it.least_ns,
									  it.wall_ns)
							       .text);
	case SPEEDUP:
		return isnan(it.speedup)
			       ? missing
			       : profi_phrase_of("%s", profi_figure_rate(it.speedup, 1).text);
	case EFFICIENCY:
		if (!scale->has_ideal)
			return blank;
		return isnan(it.efficiency)
			       ? missing
			       : profi_phrase_of("%s", profi_figure_share(it.efficiency, 1).text);
	case LOST:
		return loss_text(it.lost_ns, run_ns);
	default:
		return scale->has_ideal ? loss_text(it.losses.ns[column - FIRST_CAUSE], run_ns)
					: blank;
	}
}

static bool matters(const struct profi_scale *scale, const struct profi_scale_row *row)
{
	for (size_t size = 0; size < scale->size_count; size++) {
		const struct profi_scale_cell *cell = &row->cells[size];
		double run_ns = scale->rows[0].cells[size].wall_ns;

		if (profi_scale_sum(cell->parts) >= LEAST_OWN_SHARE * run_ns ||
		    cell->wall_ns >= LEAST_WALL_SHARE * run_ns)
			return true;
	}
	return false;
}

struct choice {
	const struct profi_scale_row *rows[MOST_ROWS];
	size_t count, left_out;
};

static struct choice choose(const struct profi_scale *scale, enum profi_scale_kind first,
			    enum profi_scale_kind last)
{
	struct choice choice = {0};
	size_t all = 0;

	for (size_t i = 0; i < scale->row_count; i++)
		all += scale->rows[i].kind >= first && scale->rows[i].kind <= last;
	for (size_t i = 0; i < scale->row_count && choice.count < MOST_ROWS; i++) {
		const struct profi_scale_row *row = &scale->rows[i];

		if (row->kind >= first && row->kind <= last &&
		    ((all <= FEW_ROWS && row->kind != PROFI_SCALE_OUTSIDE) || matters(scale, row)))
			choice.rows[choice.count++] = row;
	}
	choice.left_out = all - choice.count;
	return choice;
}

static void widen(struct table *table, const struct profi_scale_row *row)
{
	for (size_t size = 0; size < table->scale->size_count; size++) {
		for (int column = 0; column < COLUMNS; column++) {
			size_t width = strlen(cell_of(table->scale, row, size, column).text);

			if (width)
				table->widths[column] =
					profi_max(profi_max(table->widths[column], width),
						  strlen(column_title(table->scale, column)));
		}
	}
}

static void fit(struct table *table, const struct choice *choice)
{
	size_t used = 0, count = 0;

	for (size_t i = 0; i < choice->count; i++)
		widen(table, choice->rows[i]);
	for (int column = 0; column < COLUMNS; column++) {
		used += table->widths[column];
		count += table->widths[column] != 0;
	}
	for (size_t size = 0; size < table->scale->size_count; size++)
		table->label_width = profi_max(
			table->label_width,
			2 * INDENT +
				profi_columns(profi_scale_size_title(table->scale, size).text));
	table->gap = table->label_width + used + 2 * count <= PROFI_PAGE_COLUMNS ? 2 : 1;
	table->label_width = profi_min(table->label_width,
				       profi_since(PROFI_PAGE_COLUMNS, used + table->gap * count));
}

/* Without a row, it has the titles. A label that is too wide gets a line of its own. */
static void put_line(const struct table *table, const struct profi_scale_row *row, size_t size)
{
	struct profi_cursor cursor = {table->sink, 0};
	struct profi_phrase label = {""};

	if (row)
		label = profi_phrase_of("%*s%s", 2 * INDENT, "",
					profi_scale_size_title(table->scale, size).text);
	if (profi_columns(label.text) > table->label_width) {
		profi_put(table->sink, profi_clip((struct profi_phrase){""}.text, sizeof label.text,
						  label.text, PROFI_PAGE_COLUMNS));
		profi_put_char(table->sink, '\n');
		*label.text = '\0';
	}
	profi_cursor_put(&cursor, label.text, table->label_width, true);
	for (int column = 0; column < COLUMNS; column++)
		if (table->widths[column])
			profi_cursor_put(&cursor,
					 row ? cell_of(table->scale, row, size, column).text
					     : column_title(table->scale, column),
					 table->gap + table->widths[column], false);
	profi_put_char(table->sink, '\n');
}

static void put_name(const struct table *table, const struct profi_scale_row *row)
{
	struct profi_phrase text;

	profi_put_spaces(table->sink, INDENT);
	if (row->kind == PROFI_SCALE_OUTSIDE)
		profi_put(table->sink, "(outside events)");
	else
		profi_put(table->sink, profi_clip(text.text, sizeof text.text,
						  row->name ? row->name : row->stage, 60));
	if (row->kind != PROFI_SCALE_STAGE && table->scale->many_stages) {
		profi_put(table->sink, " in stage ");
		profi_put(table->sink, profi_clip(text.text, sizeof text.text, row->stage, 28));
	}
	profi_put_char(table->sink, '\n');
}

static void put_table(struct profi_sink *sink, const struct profi_scale *scale, const char *title,
		      struct choice choice)
{
	struct table table = {.sink = sink, .scale = scale};

	if (!choice.count)
		return;
	fit(&table, &choice);
	profi_put(sink, title);
	put_line(&table, NULL, 0);
	for (size_t i = 0; i < choice.count; i++) {
		if (choice.rows[i]->kind != PROFI_SCALE_RUN)
			put_name(&table, choice.rows[i]);
		for (size_t size = 0; size < scale->size_count; size++)
			put_line(&table, choice.rows[i], size);
	}
	if (choice.left_out)
		profi_put(sink, profi_phrase_of("  (%s more, in CSV, JSON and HTML)\n",
						profi_figure_count(choice.left_out).text)
					.text);
}

static void put_words(struct profi_paragraph *text, const char *opening, const char *words)
{
	profi_paragraph_add(text, "", "%s", opening);
	profi_paragraph_add_words(text, "", words);
	profi_paragraph_end(text);
}

static void put_heading(struct profi_paragraph *text, const struct profi_scale *scale)
{
	const char *command = cli_scale_command(scale);
	struct profi_phrase shown;

	profi_paragraph_add(text, "", "%s",
			    !scale->has_ideal ? "Scaling"
			    : scale->is_weak  ? "Weak scaling"
					      : "Strong scaling");
	if (command)
		profi_paragraph_add(
			text, "", "of %s",
			profi_clip(shown.text, sizeof shown.text, command, PROFI_NAME_COLUMNS));
	profi_paragraph_add_count(text, ":", scale->run_count, "run");
	profi_paragraph_add(text, "", "at %zu sizes", scale->size_count);
	profi_paragraph_add(text, ",", "against %s",
			    scale->sizes[scale->size_count - 1].baseline
				    ? "the smallest of each value"
				    : profi_scale_size_title(scale, 0).text);
	profi_paragraph_end(text);
	for (size_t i = 0; i < scale->warning_count; i++)
		put_words(text, "Warning:", scale->warnings[i].text);
}

static void put_legend(struct profi_paragraph *text, const struct profi_scale *scale)
{
	profi_put_char(text->sink, '\n');
	put_words(text, "time:", "the wall time of the slowest rank, with nested events.");
	if (has_repeats(scale))
		put_words(text, "spread:",
			  "the slowest run less the fastest, over the median that is shown.");
	if (scale->is_weak)
		put_words(text, "speed-up:", "the efficiency times the growth in processors.");
	put_words(text, scale->has_ideal ? "lost:" : "added:",
		  scale->has_ideal
			  ? "beyond the ideal time, without nested events, and with the "
			    "waiting that an event causes elsewhere. It is blank under 0.1% "
			    "of the run, and a gain if it is negative."
			  : "beyond the first size's time, without nested events.");
}

int cli_scale_write_text(struct profi_sink *sink, const struct profi_scale *scale)
{
	struct profi_paragraph text = {sink, PROFI_HANGING_INDENT, 0};

	put_heading(&text, scale);
	put_table(sink, scale, "\nWhole run\n", choose(scale, PROFI_SCALE_RUN, PROFI_SCALE_RUN));
	if (scale->finding_count)
		profi_put(sink, scale->has_ideal ? "\nWhat stops it scaling\n" : "\nWhat grows\n");
	for (size_t i = 0; i < scale->finding_count; i++)
		put_words(&text, " ", scale->findings[i].text);
	if (scale->many_stages)
		put_table(sink, scale, "\nStages\n",
			  choose(scale, PROFI_SCALE_STAGE, PROFI_SCALE_STAGE));
	put_table(sink, scale, "\nEvents\n", choose(scale, PROFI_SCALE_OUTSIDE, PROFI_SCALE_EVENT));
	put_legend(&text, scale);
	return 0;
}
