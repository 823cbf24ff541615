/* SPDX-License-Identifier: MIT */
/* Which changes are more than noise, which fail the gate, and which matter most. */
#include <stdlib.h>
#include <string.h>

#include "cli/diff.h"

/* A smaller change is not called one, however steady the runs are. */
#define LEAST_CHANGE 0.02
#define LEAST_PART_OF_RUN 0.001

static double longer_of(struct diff_pair ns)
{
	return ns.old > ns.new ? ns.old : ns.new;
}

static double size_of_change(struct diff_pair ns)
{
	return ns.old > ns.new ? ns.old - ns.new : ns.new - ns.old;
}

static bool is_judged(const struct diff *diff, const struct diff_row *row)
{
	return row->kind == DIFF_RUN || row->ns.new >= diff->gate.least_share * diff->rows->ns.new;
}

/* Among many rows, some have runs that agree by luck. So none counts as steadier than most are. */
static bool find_noise(struct diff *diff)
{
	double *deviations = calloc(diff->count, sizeof *deviations);
	double usual;

	if (!deviations)
		return false;
	for (size_t i = 0; i < diff->count; i++) {
		if (is_judged(diff, &diff->rows[i]))
			deviations[diff->judged++] = diff->rows[i].deviation;
	}
	diff_sort(deviations, diff->judged);
	usual = deviations[(diff->judged - 1) / 2];
	free(deviations);
	diff->margin = diff_margin(diff->old.count, diff->new.count, diff->judged);
	for (struct diff_row *row = diff->rows; row < diff->rows + diff->count; row++)
		row->noise = diff->margin * (row->deviation > usual ? row->deviation : usual);
	return true;
}

static bool grew_by(struct diff_pair ns, double part)
{
	return ns.new - ns.old > part *ns.old;
}

static enum diff_verdict verdict_of(const struct diff *diff, const struct diff_row *row)
{
	double change = size_of_change(row->ns);
	double shorter = longer_of(row->ns) - change;

	if (!row->in_old || !row->in_new)
		return row->in_new ? DIFF_NEW : DIFF_GONE;
	if (change <= row->noise * shorter || change < LEAST_CHANGE * shorter ||
	    change < LEAST_PART_OF_RUN * longer_of(diff->rows->ns) || change == 0)
		return DIFF_SAME;
	return row->ns.new > row->ns.old ? DIFF_SLOWER : DIFF_FASTER;
}

/* An event that was only renamed, or put around old code, leaves the run as long as it was. */
static bool is_new_burden(const struct diff *diff, const struct diff_row *row)
{
	const struct diff_row *run = diff->rows;

	return row->ns.new > diff->gate.limit * run->ns.old && run->verdict == DIFF_SLOWER;
}

/* A busy machine lengthens many calls, but seldom all. A slower program does. */
static bool quickest_calls_agree(const struct diff *diff, const struct diff_row *row)
{
	return row->quick_ns.old > 0 && grew_by(row->quick_ns, diff->gate.limit) &&
	       grew_by(row->quick_ns, diff->margin * row->quick_deviation);
}

static void apply_gate(struct diff *diff, struct diff_row *row)
{
	if (row->verdict == DIFF_NEW) {
		row->fails = is_new_burden(diff, row);
	} else if (grew_by(row->ns, diff->gate.limit)) {
		row->fails = grew_by(row->ns, row->noise) || quickest_calls_agree(diff, row);
		row->verdict = row->fails ? DIFF_SLOWER : DIFF_UNCLEAR;
	}
	diff->failures += row->fails;
}

static int compare_rows(const void *left, const void *right)
{
	const struct diff_row *a = left, *b = right;
	double a_size = size_of_change(a->ns), b_size = size_of_change(b->ns);
	int order;

	if (a->fails != b->fails)
		return b->fails - a->fails;
	if (diff_row_changed(a) != diff_row_changed(b))
		return diff_row_changed(b) - diff_row_changed(a);
	if (a_size != b_size)
		return a_size < b_size ? 1 : -1;
	if (a->kind != b->kind)
		return (int)a->kind - (int)b->kind;
	order = strcmp(a->stage, b->stage);
	return order || !a->name ? order : strcmp(a->name, b->name);
}

bool diff_judge(struct diff *diff)
{
	if (!find_noise(diff))
		return false;
	for (struct diff_row *row = diff->rows; row < diff->rows + diff->count; row++) {
		row->verdict = verdict_of(diff, row);
		if (diff->gate.is_on && is_judged(diff, row))
			apply_gate(diff, row);
	}
	qsort(diff->rows + 1, diff->count - 1, sizeof *diff->rows, compare_rows);
	return true;
}
