/* SPDX-License-Identifier: MIT */
/* What each row of one run has of its own, once that of nested events is taken out. */
#ifndef PROFI_SCALE_ACCOUNTS_H
#define PROFI_SCALE_ACCOUNTS_H

#include "analysis/findings/search.h"

/* Times are summed over ranks. A stage's are those outside events. */
struct profi_scale_account {
	double own_ns;
	double lead_ns;    /* how long the other ranks would wait for the busiest */
	double idle_ns;    /* the part of its own time that even threads would save */
	double overlap_ns; /* by which a stage's events, side by side, add up to more than it */
	double ranks;      /* that could have been in it */
	double barrier_ns; /* its mean thread's wait in OpenMP's barriers */
	bool is_resized;   /* it ran beside other events */
};

/* By the row's position. The order has its shares. The caller frees them. NULL without memory. */
struct profi_scale_account *profi_scale_accounts(const struct profi_order *order);

/* How many threads of a rank share an event's calls at a time; at least 1. */
uint64_t profi_scale_width(const struct profi_profile *run, const struct profi_row *row);

bool profi_scale_name_begins(const struct profi_profile *run, const struct profi_row *row,
			     const char *prefix);

/* From 0 to most; 0 if that is negative. */
static inline double profi_clamped(double x, double most)
{
	return profi_larger(0, profi_smaller(x, most));
}

/* At most 1, also of nothing. */
static inline double profi_part_of(double part, double whole)
{
	return part < whole ? part / whole : 1;
}

static inline uint64_t profi_rounded_ratio(uint64_t part, uint64_t whole)
{
	return whole ? (part + whole / 2) / whole : 0;
}

#endif
