/* SPDX-License-Identifier: MIT */
/* What changed between two sets of runs, and whether it is more than noise. */
#ifndef PROFI_DIFF_H
#define PROFI_DIFF_H

#include "analysis/diff/statistics.h"

struct profi_diff_side {
	const char *title;
	struct profi_profile *runs;
	size_t count;
};

enum profi_diff_kind {
	PROFI_DIFF_RUN,
	PROFI_DIFF_STAGE,
	PROFI_DIFF_EVENT,
	PROFI_DIFF_DEVICE,   /* an event's time on a device */
	PROFI_DIFF_HOT_SPOT, /* a function's sampled time in a stage */
};

enum profi_diff_verdict {
	PROFI_DIFF_SAME,
	PROFI_DIFF_SLOWER,
	PROFI_DIFF_FASTER,
	PROFI_DIFF_NEW,
	PROFI_DIFF_GONE,
	PROFI_DIFF_UNCLEAR, /* above the gate's limit, but noise could explain it */
	PROFI_DIFF_VERDICTS,
};

/* An event's time if all calls of a run went at one pace. All 0 if they are few. */
struct profi_diff_paced {
	struct profi_diff_pair typical; /* at that of the run's quickest call */
	struct profi_diff_pair least;   /* the same, in each side's fastest run */
	struct profi_diff_pair
		most;     /* at that of the middle half of the calls, in the slowest run */
	double deviation; /* at the quickest call's */
};

struct profi_diff_row {
	uint32_t key[3]; /* the stage and the name among the comparison's strings, and the kind */
	const char *stage;
	const char *name; /* NULL unless it is an event's */
	enum profi_diff_kind kind;
	uint32_t flags; /* of any run */
	bool in_old, in_new;
	struct profi_diff_pair ns;
	struct profi_diff_pair least_ns; /* of each side's fastest run */
	struct profi_diff_pair most_ns;  /* of its slowest, but for one run in eight */
	double deviation;                /* between runs, as a part of the time */
	double noise;   /* the change that chance can explain, as a part of the time */
	double samples; /* of a hot spot, in all runs of the side that has more */
	struct profi_diff_paced paced;
	enum profi_diff_verdict verdict;
	bool fails;
	struct profi_diff_pair quick_evidence; /* 0 unless it fails by its quickest calls alone */
	bool work_changed;
	struct profi_diff_pair work[PROFI_STORED_METRICS]; /* both 0 where it did not change */
};

/* Parts of 1. */
struct profi_diff_gate {
	bool is_on;
	double limit;
	double least_share;
};

struct profi_diff {
	struct profi_diff_side old, new;
	struct profi_diff_gate gate;
	struct profi_strings strings;
	struct profi_table table;    /* struct profi_diff_row */
	struct profi_diff_row *rows; /* the whole run, then the most important first */
	size_t count;
	size_t judged; /* the rows that are large enough for the gate */
	size_t failures;
	double margin; /* the noise, in deviations */
	bool many_stages;
};

/* Both fail only for want of memory. */
bool profi_diff_measure(struct profi_diff *diff);
bool profi_diff_judge(struct profi_diff *diff);

static inline bool profi_diff_knows_noise(const struct profi_diff *diff)
{
	return diff->old.count > 1 || diff->new.count > 1;
}

static inline bool profi_diff_row_changed(const struct profi_diff_row *row)
{
	return row->verdict != PROFI_DIFF_SAME || row->work_changed;
}

#endif
