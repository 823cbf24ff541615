/* SPDX-License-Identifier: MIT */
/* What changed between two sets of runs, and whether it is more than noise. */
#ifndef PROFI_DIFF_H
#define PROFI_DIFF_H

#include "analysis/diff/statistics.h"

struct profi_diff_range {
	uint64_t least, most;
};

struct profi_diff_side {
	const char *title;
	struct profi_profile *runs;
	size_t count;
	struct profi_diff_range ranks, threads; /* over its runs; threads are those of all ranks */
};

enum profi_diff_kind {
	PROFI_DIFF_RUN,
	PROFI_DIFF_STAGE,
	PROFI_DIFF_EVENT,
	PROFI_DIFF_DEVICE,   /* an event's time on a device */
	PROFI_DIFF_HOT_SPOT, /* a function's sampled time in a stage */
	PROFI_DIFF_KINDS,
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
	struct profi_diff_pair calls;
	bool work_changed; /* never where the sizes differ, which is cause enough */
	struct profi_diff_pair work[PROFI_STORED_METRICS]; /* both 0 where it did not change */
};

/* The run, a stage, a path of the call tree, or a hot spot in one. Its row has only the times. */
struct profi_diff_frame {
	struct profi_diff_row row;
	uint32_t parent; /* an earlier position, or PROFI_NONE */
	struct profi_diff_pair
		own_ns; /* what its children leave uncovered, as the mean over ranks */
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
	double usual_deviation;
	bool many_stages, is_sampled, sizes_differ;
};

/* Both fail only for want of memory. */
bool profi_diff_measure(struct profi_diff *diff);
bool profi_diff_judge(struct profi_diff *diff);

/* Once it is judged: the call trees of all runs as one. The caller frees it. NULL: no memory. */
struct profi_diff_frame *profi_diff_frames(struct profi_diff *diff, size_t *count);

/* The parts of those. */
void profi_diff_measure_sizes(struct profi_diff *diff);
void profi_diff_judge_frame(const struct profi_diff *diff, struct profi_diff_row *row,
			    const struct profi_diff_row *parent);

/* The values are one figure of each run, in the order of profi_diff_run(). */
void profi_diff_sort_sides(const struct profi_diff *diff, double *values,
			   struct profi_diff_figures *old, struct profi_diff_figures *new);

/* The old runs, then the new. */
static inline const struct profi_profile *profi_diff_run(const struct profi_diff *diff, size_t i)
{
	return i < diff->old.count ? &diff->old.runs[i] : &diff->new.runs[i - diff->old.count];
}

static inline bool profi_diff_knows_noise(const struct profi_diff *diff)
{
	return diff->old.count > 1 || diff->new.count > 1;
}

static inline bool profi_diff_row_changed(const struct profi_diff_row *row)
{
	return row->verdict != PROFI_DIFF_SAME || row->work_changed;
}

/* As a part of the old figure. */
static inline double profi_diff_growth(struct profi_diff_pair pair)
{
	return pair.old > 0 ? (pair.new - pair.old) / pair.old : 0;
}

static inline bool profi_diff_has_change(const struct profi_diff_row *row)
{
	return row->in_old && row->in_new && row->ns.old > 0;
}

static inline bool profi_diff_has_noise(const struct profi_diff *diff,
					const struct profi_diff_row *row)
{
	return row->in_old && row->in_new && profi_diff_knows_noise(diff);
}

static inline bool profi_diff_has_calls(const struct profi_diff_row *row)
{
	return row->kind == PROFI_DIFF_EVENT || row->kind == PROFI_DIFF_DEVICE;
}

static inline enum profi_metric_id profi_diff_calls_metric(const struct profi_diff_row *row)
{
	return row->kind == PROFI_DIFF_DEVICE ? PROFI_DEVICE_CALLS : PROFI_CALLS;
}

#endif
