/* SPDX-License-Identifier: MIT */
/*
 * Statistics for a few runs on a shared machine. Their times are no bell curve: they fall into a
 * fast and a slow group, as the machine has phases, and a stray one is far longer than the rest.
 */
#include "analysis/diff/statistics.h"

#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum {
	MOST_SPREAD_RUNS = 32, /* of a side, whose differences are all taken */
};

/* For a normal law: the deviation over the first quartile of the distances between two draws. */
#define QUARTILE_TO_DEVIATION 2.22

/* A median wanders this much further than a mean. */
#define MEDIAN_ERROR 1.1

static int compare(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

void profi_diff_sort(double *values, size_t count)
{
	qsort(values, count, sizeof *values, compare);
}

size_t profi_diff_scratch_size(size_t old_count, size_t new_count)
{
	return old_count + new_count + (size_t)MOST_SPREAD_RUNS * MOST_SPREAD_RUNS;
}

/* The middle of one of this many equal parts of the figures. */
static double quantile(struct profi_diff_figures side, size_t part, size_t parts)
{
	size_t halves = (2 * part + 1) * side.count - parts;
	size_t below = halves / (2 * parts);
	double weight = (double)(halves % (2 * parts)) / (double)(2 * parts);

	if (below + 1 >= side.count)
		return side.values[side.count - 1];
	return side.values[below] + weight * (side.values[below + 1] - side.values[below]);
}

/* Near the logarithm of the ratio, and defined where one is 0. */
static double distance(double from, double to)
{
	return from + to > 0 ? 2 * (to - from) / (from + to) : 0;
}

/*
 * Pairs the fastest with the fastest, and so on, and takes the pair with the median change. The
 * sides' own medians would differ by a whole slow phase if it caught one more run of either.
 */
struct profi_diff_pair profi_diff_typical(struct profi_diff_figures old,
					  struct profi_diff_figures new, double *scratch)
{
	size_t pairs = old.count < new.count ? old.count : new.count;
	struct profi_diff_pair pair = {0};

	for (size_t i = 0; i < pairs; i++)
		scratch[i] = distance(quantile(old, i, pairs), quantile(new, i, pairs));
	profi_diff_sort(scratch, pairs);
	for (size_t i = 0; i < pairs; i++) {
		pair = (struct profi_diff_pair){quantile(old, i, pairs), quantile(new, i, pairs)};
		if (distance(pair.old, pair.new) == scratch[(pairs - 1) / 2])
			break;
	}
	return pair;
}

static size_t list_distances(struct profi_diff_figures side, double *out)
{
	size_t runs = side.count < MOST_SPREAD_RUNS ? side.count : MOST_SPREAD_RUNS;
	size_t count = 0;

	for (size_t i = 0; i < runs; i++) {
		for (size_t j = i + 1; j < runs; j++) {
			double longer = quantile(side, j, runs);

			/* Two runs that lack the row say nothing of how its time varies. */
			if (longer > 0)
				out[count++] = distance(quantile(side, i, runs), longer);
		}
	}
	return count;
}

/* Rousseeuw and Croux's Qn, of both sides. It needs no centre, so two groups do not inflate it. */
double profi_diff_deviation(struct profi_diff_figures old, struct profi_diff_figures new,
			    double *scratch)
{
	size_t count = list_distances(old, scratch);

	count += list_distances(new, scratch + count);
	profi_diff_sort(scratch, count);
	return count ? QUARTILE_TO_DEVIATION * scratch[(count - 1) / 4] : 0;
}

/* Unlike a median, it does not jump by a whole bucket when one value moves. */
double profi_diff_middle_mean(const struct profi_histogram *histogram)
{
	double count = 0, below = 0, sum = 0;

	for (uint32_t i = 0; i < histogram->length; i++)
		count += (double)histogram->buckets[i].count;
	for (uint32_t i = 0; i < histogram->length; i++) {
		double from = below > count / 4 ? below : count / 4, to;

		below += (double)histogram->buckets[i].count;
		to = below < 3 * count / 4 ? below : 3 * count / 4;
		if (to > from)
			sum += (to - from) * (double)histogram->buckets[i].low;
	}
	return count > 0 ? 2 * sum / count : 0;
}

double profi_diff_margin(size_t old_count, size_t new_count, size_t rows)
{
	/* The normal law's upper 2.5% point, and that for each halving of it (Bonferroni). */
	static const double points[] = {1.96, 2.24, 2.50, 2.73, 2.96, 3.16, 3.36, 3.55,
					3.73, 3.90, 4.06, 4.22, 4.37, 4.52, 4.66};
	double freedom = (double)(old_count + new_count) - 2;
	size_t halvings = 0;
	double z;

	if (freedom < 1)
		return 0;
	while (halvings + 1 < LENGTH(points) && ((size_t)1 << halvings) < rows)
		halvings++;
	z = points[halvings];
	/* The first term towards Student's law, since the deviation is itself an estimate. */
	z += (z * z * z + z) / (4 * freedom);
	return z * MEDIAN_ERROR * profi_sqrt(1 / (double)old_count + 1 / (double)new_count);
}
