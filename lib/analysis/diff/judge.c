/* SPDX-License-Identifier: MIT */
/* Which changes are more than noise, which fail the gate, and which matter most. */
#include <stdlib.h>
#include <string.h>

#include "analysis/diff/diff.h"
#include "analysis/spots.h"

/* A smaller change is not called one, however steady the runs are. */
#define LEAST_CHANGE 0.02
#define LEAST_PART_OF_RUN 0.001

/* Of an event's time, for the pace of its quickest call to speak for the others unaided. */
#define LEAST_QUICK_PART 0.1

#define SAMPLING_NOISE \
	4 /* three deviations of the difference of two counts, over the root of one */

#define TIME_SLICES_NS 10e6 /* what a wait or two for a CPU can add */

static double longer_of(struct profi_diff_pair ns)
{
	return ns.old > ns.new ? ns.old : ns.new;
}

static double size_of_change(struct profi_diff_pair ns)
{
	return ns.old > ns.new ? ns.old - ns.new : ns.new - ns.old;
}

/* A function's time changes when it is inlined, so it explains a failure and is never one. */
static bool is_judged(const struct profi_diff *diff, const struct profi_diff_row *row)
{
	return row->kind == PROFI_DIFF_RUN ||
	       (row->kind != PROFI_DIFF_HOT_SPOT &&
		row->ns.new >= diff->gate.least_share * diff->rows->ns.new);
}

/* Among many rows, some have runs that agree by luck. So none counts as steadier than most are. */
static double noise_of(const struct profi_diff *diff, const struct profi_diff_row *row)
{
	double usual = diff->usual_deviation;
	double of_runs = diff->margin * (row->deviation > usual ? row->deviation : usual);
	double of_samples = row->samples > 0 ? SAMPLING_NOISE / profi_sqrt(row->samples) : 0;

	return of_samples > of_runs ? of_samples : of_runs;
}

static bool find_noise(struct profi_diff *diff)
{
	double *deviations = calloc(diff->count, sizeof *deviations);

	if (!deviations)
		return false;
	for (size_t i = 0; i < diff->count; i++) {
		if (is_judged(diff, &diff->rows[i]))
			deviations[diff->judged++] = diff->rows[i].deviation;
	}
	profi_diff_sort(deviations, diff->judged);
	diff->usual_deviation = deviations[(diff->judged - 1) / 2];
	free(deviations);
	diff->margin = profi_diff_margin(diff->old.count, diff->new.count, diff->judged);
	return true;
}

static bool grew_by(struct profi_diff_pair ns, double part)
{
	return ns.new - ns.old > part *ns.old;
}

static enum profi_diff_verdict verdict_of(const struct profi_diff *diff,
					  const struct profi_diff_row *row)
{
	double change = size_of_change(row->ns);
	double shorter = longer_of(row->ns) - change;

	if (!row->in_old || !row->in_new)
		return row->in_new ? PROFI_DIFF_NEW : PROFI_DIFF_GONE;
	if (change <= row->noise * shorter || change < LEAST_CHANGE * shorter ||
	    change < LEAST_PART_OF_RUN * longer_of(diff->rows->ns) || change == 0)
		return PROFI_DIFF_SAME;
	return row->ns.new > row->ns.old ? PROFI_DIFF_SLOWER : PROFI_DIFF_FASTER;
}

/* A side can miss a function of few samples by chance, unless it lacks the caller too. */
void profi_diff_judge_frame(const struct profi_diff *diff, struct profi_diff_row *row,
			    const struct profi_diff_row *parent)
{
	bool is_rare = row->kind == PROFI_DIFF_HOT_SPOT && row->samples < PROFI_LEAST_SAMPLES &&
		       parent->in_old && parent->in_new;

	row->noise = noise_of(diff, row);
	row->verdict = is_rare ? PROFI_DIFF_SAME : verdict_of(diff, row);
}

/* An event that was only renamed, or put around old code, leaves the run as long as it was. */
static bool is_new_burden(const struct profi_diff *diff, const struct profi_diff_row *row)
{
	const struct profi_diff_row *run = diff->rows;

	return row->ns.new > diff->gate.limit * run->ns.old && run->verdict == PROFI_DIFF_SLOWER;
}

static bool grew_beyond(const struct profi_diff *diff, struct profi_diff_pair ns, double noise)
{
	return ns.old > 0 && grew_by(ns, diff->gate.limit) && grew_by(ns, noise);
}

/*
 * Disturbances only add time, so a slower program is slower in its fastest run too. A small change,
 * or one that the pace of the calls does not show, may be mere waits, unless every run has it.
 */
static bool time_grew(const struct profi_diff *diff, const struct profi_diff_row *row)
{
	bool may_be_waits = row->paced.least.old > 0 || size_of_change(row->ns) < TIME_SLICES_NS;

	return grew_by(row->ns, diff->gate.limit) && grew_by(row->ns, row->noise) &&
	       grew_by(row->least_ns, diff->gate.limit) &&
	       (!may_be_waits || row->least_ns.new > row->most_ns.old);
}

/* Noise can hide a slowdown, just as it can feign one. */
static bool time_may_have_grown(const struct profi_diff *diff, const struct profi_diff_row *row)
{
	struct profi_diff_pair at_worst = {row->least_ns.old, row->most_ns.new};

	return grew_by(row->ns, diff->gate.limit) ||
	       (grew_by(at_worst, diff->gate.limit) &&
		row->paced.least.old >= LEAST_QUICK_PART * row->least_ns.old);
}

/*
 * Waiting for a CPU lengthens a few calls, and leaves the pace alone. A slow phase of the machine
 * slows all calls, and misleads one of these three pairs if it catches most runs of one side, all
 * of them, or none. So two must agree, and as the ends hardly err together, half the noise does.
 */
static struct profi_diff_pair quick_evidence(const struct profi_diff *diff,
					     const struct profi_diff_row *row)
{
	const struct profi_diff_paced *paced = &row->paced;
	/* One call's time scatters by luck; the machine's speed varies no more than the sum. */
	double scatter = diff->margin * paced->deviation;
	double noise = scatter < row->noise ? scatter : row->noise;
	bool typical = grew_beyond(diff, paced->typical, noise);
	bool least = grew_beyond(diff, paced->least, noise / 2);
	bool most = grew_beyond(diff, paced->most, noise / 2);

	if (typical && (least || most))
		return paced->typical;
	return least && most ? paced->least : (struct profi_diff_pair){0};
}

static void apply_gate(struct profi_diff *diff, struct profi_diff_row *row)
{
	if (row->verdict == PROFI_DIFF_NEW) {
		row->fails = is_new_burden(diff, row);
	} else if (time_may_have_grown(diff, row)) {
		row->fails = time_grew(diff, row);
		if (!row->fails)
			row->quick_evidence = quick_evidence(diff, row);
		row->fails |= row->quick_evidence.old > 0;
		if (row->fails || grew_by(row->ns, diff->gate.limit))
			row->verdict = row->fails ? PROFI_DIFF_SLOWER : PROFI_DIFF_UNCLEAR;
	}
	diff->failures += row->fails;
}

static int compare_rows(const void *left, const void *right)
{
	const struct profi_diff_row *a = left, *b = right;
	double a_size = size_of_change(a->ns), b_size = size_of_change(b->ns);
	int order;

	if (a->fails != b->fails)
		return b->fails - a->fails;
	if (profi_diff_row_changed(a) != profi_diff_row_changed(b))
		return profi_diff_row_changed(b) - profi_diff_row_changed(a);
	if (a_size != b_size)
		return a_size < b_size ? 1 : -1;
	if (a->kind != b->kind)
		return (int)a->kind - (int)b->kind;
	order = strcmp(a->stage, b->stage);
	return order || !a->name ? order : strcmp(a->name, b->name);
}

bool profi_diff_judge(struct profi_diff *diff)
{
	if (!find_noise(diff))
		return false;
	for (struct profi_diff_row *row = diff->rows; row < diff->rows + diff->count; row++) {
		row->noise = noise_of(diff, row);
		row->verdict = verdict_of(diff, row);
		if (diff->gate.is_on && is_judged(diff, row))
			apply_gate(diff, row);
	}
	qsort(diff->rows + 1, diff->count - 1, sizeof *diff->rows, compare_rows);
	return true;
}
