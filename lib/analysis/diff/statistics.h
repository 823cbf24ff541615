/* SPDX-License-Identifier: MIT */
/* Statistics for the few runs of two sides. */
#ifndef PROFI_DIFF_STATISTICS_H
#define PROFI_DIFF_STATISTICS_H

#include "profile/profile.h"

/* One figure of every run of a side, ascending. */
struct profi_diff_figures {
	double *values;
	size_t count;
};

struct profi_diff_pair {
	double old, new;
};

void profi_diff_sort(double *values, size_t count);

/* The old and new figure that stand for the sides. */
struct profi_diff_pair profi_diff_typical(struct profi_diff_figures old,
					  struct profi_diff_figures new, double *scratch);

/* The standard deviation between runs, as a part of the figure; 0 with one run a side. */
double profi_diff_deviation(struct profi_diff_figures old, struct profi_diff_figures new,
			    double *scratch);

/* The mean of the values between the quartiles; 0 if there are none. */
double profi_diff_middle_mean(const struct profi_histogram *histogram);

/* The values that profi_diff_typical() and profi_diff_deviation() need room for. */
size_t profi_diff_scratch_size(size_t old_count, size_t new_count);

/* The deviations by which equal sides differ once in forty times, in any of this many rows. */
double profi_diff_margin(size_t old_count, size_t new_count, size_t rows);

#endif
