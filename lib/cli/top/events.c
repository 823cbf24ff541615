/* SPDX-License-Identifier: MIT */
/* The hottest events of prof top: those that have lately had most wall time of their own. */
#include <stdlib.h>
#include <string.h>

#include "analysis/own_time.h"
#include "base/units.h"
#include "cli/top/view.h"
#include "prof.h"

enum {
	COLUMNS_FOR_TOTALS = 72, /* a narrower screen keeps its room for the names */
};

/* What an event has gained during the span. */
struct gain {
	const struct profi_row *row;
	const char *stage, *name;
	double own_ns, all_own_ns, calls, flops;
};

size_t cli_count_events(const struct profi_profile *profile)
{
	size_t count = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		count += row->kind == PROFI_ROW_EVENT;
	return count;
}

static double figure_of(const struct profi_row *row, enum profi_metric_id id)
{
	if (!row)
		return 0;
	return profi_metrics[id].unit == PROFI_UNIT_REAL ? row->values[id].real
							 : (double)row->values[id].count;
}

/* Figures fall when a rank is reset or its file goes. */
static double growth(const struct profi_row *now, const struct profi_row *then,
		     enum profi_metric_id id)
{
	double difference = figure_of(now, id) - figure_of(then, id);

	return difference > 0 ? difference : 0;
}

/* Each reading measures a tick anew, so even the time of an event at rest moves a little. */
static bool has_rested(const struct profi_row *now, const struct profi_row *then)
{
	return then && !((now->flags | then->flags) & PROF_INFO_OPEN) &&
	       now->values[PROFI_CALLS].count == then->values[PROFI_CALLS].count;
}

/* A profile, with the own wall time of each row. */
struct moment {
	const struct profi_profile *profile;
	uint64_t *own_ns;
};

static uint64_t own_ns_of(struct moment moment, const struct profi_row *row)
{
	return row ? moment.own_ns[row - (const struct profi_row *)moment.profile->rows.items] : 0;
}

static struct gain gain_of(struct moment now, const struct profi_row *row, struct moment before)
{
	const struct profi_profile *profile = now.profile, *earlier = before.profile;
	const char *stage = profi_text(profile, row->stage), *name = profi_text(profile, row->name);
	const struct profi_row *then =
		earlier ? profi_profile_find_row(earlier, PROFI_ROW_EVENT, stage, name) : NULL;

	return (struct gain){
		.row = row,
		.stage = stage,
		.name = name,
		.own_ns = has_rested(row, then) ? 0
						: (double)profi_since(own_ns_of(now, row),
								      own_ns_of(before, then)),
		.all_own_ns = (double)own_ns_of(now, row),
		.calls = growth(row, then, PROFI_CALLS),
		.flops = growth(row, then, PROFI_FLOPS),
	};
}

static int descending(double a, double b)
{
	return (a < b) - (a > b);
}

static int hottest_first(const void *left, const void *right)
{
	const struct gain *a = left, *b = right;
	int order = descending(a->own_ns, b->own_ns);

	if (!order)
		order = descending(a->all_own_ns, b->all_own_ns);
	if (!order)
		order = strcmp(a->name, b->name);
	return order ? order : strcmp(a->stage, b->stage);
}

static struct profi_figure per_second(double amount, uint64_t span_ns)
{
	if (!span_ns)
		return (struct profi_figure){"-"};
	return profi_figure_amount(amount * 1e9 / (double)span_ns, "");
}

static struct profi_phrase cells(const struct cli_screen *screen,
				 const struct profi_figure figures[6])
{
	const struct profi_phrase rates =
		profi_phrase_of("%7s %8s %8s ", figures[0].text, figures[1].text, figures[2].text);

	if (screen->columns < COLUMNS_FOR_TOTALS)
		return rates;
	return profi_phrase_of("%s%8s %8s %8s ", rates.text, figures[3].text, figures[4].text,
			       figures[5].text);
}

static void show_event(struct cli_screen *screen, const struct gain *gain, uint64_t span_ns)
{
	const struct profi_figure figures[] = {
		profi_figure_share(gain->own_ns, (double)span_ns),
		per_second(gain->calls, span_ns),
		per_second(gain->flops, figure_of(gain->row, PROFI_FLOPS) > 0 ? span_ns : 0),
		profi_figure_amount(figure_of(gain->row, PROFI_CALLS), ""),
		profi_figure_time(figure_of(gain->row, PROFI_TIME)),
		profi_figure_time(figure_of(gain->row, PROFI_SELF)),
	};

	if (strcmp(gain->stage, "main") == 0)
		cli_line(screen, CLI_PLAIN, cells(screen, figures).text, " %s", gain->name);
	else
		cli_line(screen, CLI_PLAIN, cells(screen, figures).text, " %s [%s]", gain->name,
			 gain->stage);
}

static void show_heading(struct cli_screen *screen, struct cli_span span)
{
	static const struct profi_figure titles[] = {{"busy"},  {"calls/s"}, {"flop/s"},
						     {"calls"}, {"time"},    {"self"}};

	cli_empty_line(screen);
	cli_line(screen, CLI_HEADING, "Hottest events", ", with rates over the %s %s",
		 span.earlier ? "last" : "run's", profi_figure_time((double)span.length_ns).text);
	cli_line(screen, CLI_HEADING, cells(screen, titles).text, " event");
}

/* NULL for want of memory. */
static struct gain *list_gains(const struct profi_profile *profile,
			       const struct profi_profile *earlier)
{
	struct moment now = {profile, profi_own_walls_ns(profile)};
	struct moment before = {earlier, earlier ? profi_own_walls_ns(earlier) : NULL};
	struct gain *gains = now.own_ns && (before.own_ns || !earlier)
				     ? calloc((size_t)profile->rows.count + 1, sizeof *gains)
				     : NULL;
	size_t count = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		if (gains && row->kind == PROFI_ROW_EVENT)
			gains[count++] = gain_of(now, row, before);
	free(now.own_ns);
	free(before.own_ns);
	return gains;
}

void cli_show_events(struct cli_screen *screen, const struct profi_profile *profile,
		     struct cli_span span, size_t lines)
{
	struct gain *gains = list_gains(profile, span.earlier);
	size_t count = cli_count_events(profile), shown;

	if (!gains) {
		cli_line(screen, CLI_ALARMING, "",
			 "There is not enough memory to list the events.");
		return;
	}
	qsort(gains, count, sizeof *gains, hottest_first);
	shown = cli_fitting(count, lines);
	if (shown)
		show_heading(screen, span);
	for (size_t i = 0; i < shown; i++)
		show_event(screen, &gains[i], span.length_ns);
	if (shown && shown < count)
		cli_line(screen, CLI_PLAIN, "", "and %zu more", count - shown);
	free(gains);
}
