/* SPDX-License-Identifier: MIT */
#include "base/history.h"

#include <string.h>

#include "base/numbers.h"

enum {
	DROPPED_AT_ONCE = 8
};

static double length_of(const struct profi_history_step *step)
{
	return (double)profi_since(step[1].from, step->from);
}

/* Makes a step part of the one before it, with the same area. */
static void drop(struct profi_history_step *steps, uint32_t at, uint32_t count)
{
	double before = length_of(&steps[at - 1]), own = length_of(&steps[at]);
	float share = own > 0 ? (float)(own / (before + own)) : 0;

	steps[at - 1].least += share * (steps[at].least - steps[at - 1].least);
	steps[at - 1].most += share * (steps[at].most - steps[at - 1].most);
	memmove(&steps[at], &steps[at + 1], (count - at - 1) * sizeof *steps);
}

/* The share by which that would put out an interval from this step to the end. */
static double cost_of(const struct profi_history_step *steps, uint32_t at, uint32_t count)
{
	double before = length_of(&steps[at - 1]), own = length_of(&steps[at]);
	double rise = (double)(steps[at].least - steps[at - 1].least);
	double age = (double)profi_since(steps[count - 1].from, steps[at].from);

	return (rise < 0 ? -rise : rise) * before * own / ((before + own) * age + 1);
}

/* Gives the new count. Several go at once, so that most pieces need not work out the costs. */
static uint32_t coarsen(struct profi_history_step *steps, uint32_t count)
{
	double costs[PROFI_HISTORY_STEPS];

	for (uint32_t at = 1; at < count - 1; at++)
		costs[at] = cost_of(steps, at, count);
	for (int round = 0; round < DROPPED_AT_ONCE; round++) {
		uint32_t cheapest = 1;
		double lowest = costs[1];

		for (uint32_t at = 2; at < count - 1; at++)
			if (costs[at] < lowest) {
				lowest = costs[at];
				cheapest = at;
			}
		drop(steps, cheapest, count--);
		memmove(&costs[cheapest], &costs[cheapest + 1],
			(count - 1 - cheapest) * sizeof *costs);
		for (uint32_t at = cheapest - (cheapest > 1); at <= cheapest && at < count - 1;
		     at++)
			costs[at] = cost_of(steps, at, count);
	}
	return count;
}

/* The position of the step that begins at this moment, which is added if there is none. */
static uint32_t split(struct profi_history_step *steps, uint32_t *count, uint64_t moment)
{
	uint32_t at = *count;

	while (at && steps[at - 1].from > moment)
		at--;
	if (at && steps[at - 1].from == moment)
		return at - 1;
	memmove(&steps[at + 1], &steps[at], ((*count)++ - at) * sizeof *steps);
	steps[at] = at ? steps[at - 1] : (struct profi_history_step){0};
	steps[at].from = moment;
	return at;
}

/* Leaves out the steps from the first on that change nothing. Gives the new count. */
static uint32_t join_equals(struct profi_history_step *steps, uint32_t first, uint32_t count)
{
	uint32_t kept = first ? first : 1;

	for (uint32_t at = kept; at < count; at++)
		if (steps[at].least != steps[kept - 1].least ||
		    steps[at].most != steps[kept - 1].most)
			steps[kept++] = steps[at];
	return kept;
}

void profi_history_add(struct profi_history *history, struct profi_piece piece,
		       struct profi_overlap *sum)
{
	struct profi_history_step *steps = history->steps;
	uint32_t count = (uint32_t)profi_min(history->count, PROFI_HISTORY_STEPS), first, end;
	uint64_t length = profi_since(piece.to, piece.from), least_gain, most_gain;
	double least = 0.5, most = 0.5; /* so that they round */
	float height;

	if (!length || !piece.ticks)
		return;
	height = piece.ticks < length ? (float)((double)piece.ticks / (double)length) : 1;
	if (count > PROFI_HISTORY_STEPS - 2)
		count = coarsen(steps, count);
	first = split(steps, &count, piece.from);
	end = split(steps, &count, piece.to);
	for (struct profi_history_step *step = &steps[first]; step < &steps[end]; step++) {
		float higher = step->least > height ? step->least : height;
		float highest = step->most + height < 1 ? step->most + height : 1;

		least += (double)(higher - step->least) * length_of(step);
		most += (double)(highest - step->most) * length_of(step);
		step->least = higher;
		step->most = highest;
	}
	history->count = join_equals(steps, first, count);
	least_gain = profi_min(profi_whole(least), piece.ticks);
	most_gain = profi_min(profi_whole(most), piece.ticks);
	sum->ticks += piece.ticks - least_gain;
	sum->doubt += most_gain - least_gain;
}
