/* SPDX-License-Identifier: MIT */
/* The parts of prof diff: reading a side, comparing two, and showing the result. */
#ifndef CLI_DIFF_H
#define CLI_DIFF_H

#include "profile/profile.h"

struct diff_side {
	const char *title;
	struct profi_profile *runs;
	size_t count;
};

/* Says why if it fails. The side needs freeing even then. */
bool diff_side_read(struct diff_side *side, char *const *paths, size_t count);
void diff_side_free(struct diff_side *side);

/* Says on stderr what makes the comparison unfair. */
void diff_sides_warn(const struct diff_side *old, const struct diff_side *new);

/* One figure of every run of a side, ascending. */
struct diff_sample {
	double *values;
	size_t count;
};

struct diff_pair {
	double old, new;
};

void diff_sort(double *values, size_t count);

/* The old and new figure that stand for the sides. */
struct diff_pair diff_typical(struct diff_sample old, struct diff_sample new, double *scratch);

/* The standard deviation between runs, as a part of the figure; 0 with one run a side. */
double diff_deviation(struct diff_sample old, struct diff_sample new, double *scratch);

/* The mean of the values between the quartiles; 0 if there are none. */
double diff_middle_mean(const struct profi_histogram *histogram);

/* The values that diff_typical() and diff_deviation() need room for. */
size_t diff_scratch_size(size_t old_count, size_t new_count);

/* The deviations by which equal sides differ once in forty times, in any of this many rows. */
double diff_margin(size_t old_count, size_t new_count, size_t rows);

enum diff_kind {
	DIFF_RUN,
	DIFF_STAGE,
	DIFF_EVENT,
	DIFF_DEVICE, /* an event's time on a device */
};

enum diff_verdict {
	DIFF_SAME,
	DIFF_SLOWER,
	DIFF_FASTER,
	DIFF_NEW,
	DIFF_GONE,
	DIFF_UNCLEAR, /* above the gate's limit, but noise could explain it */
	DIFF_VERDICTS,
};

/* An event's time if all calls of a run went at one pace. All 0 if they are few. */
struct diff_paced {
	struct diff_pair typical; /* at that of the run's quickest call */
	struct diff_pair least;   /* the same, in each side's fastest run */
	struct diff_pair most;    /* at that of the middle half of the calls, in the slowest run */
	double deviation;         /* at the quickest call's */
};

struct diff_row {
	uint32_t key[3]; /* the stage and the name among the comparison's strings, and the kind */
	const char *stage;
	const char *name; /* NULL unless it is an event's */
	enum diff_kind kind;
	uint32_t flags; /* of any run */
	bool in_old, in_new;
	struct diff_pair ns;
	struct diff_pair least_ns; /* of each side's fastest run */
	struct diff_pair most_ns;  /* of its slowest, but for one run in eight */
	double deviation;          /* between runs, as a part of the time */
	double noise;              /* the change that chance can explain, as a part of the time */
	struct diff_paced paced;
	enum diff_verdict verdict;
	bool fails;
	struct diff_pair quick_evidence; /* 0 unless it fails by its quickest calls alone */
	bool work_changed;
	struct diff_pair work[PROFI_STORED_METRICS]; /* both 0 where it did not change */
};

/* Parts of 1. */
struct diff_gate {
	bool is_on;
	double limit;
	double least_share;
};

struct diff {
	struct diff_side old, new;
	struct diff_gate gate;
	struct profi_strings strings;
	struct profi_table table; /* struct diff_row */
	struct diff_row *rows;    /* the whole run, then the most important first */
	size_t count;
	size_t judged; /* the rows that are large enough for the gate */
	size_t failures;
	double margin; /* the noise, in deviations */
	bool many_stages;
};

/* Both fail only for want of memory. */
bool diff_measure(struct diff *diff);
bool diff_judge(struct diff *diff);

/* Returns 0 or a negative errno value. */
int diff_show(const struct diff *diff, bool all);

static inline bool diff_knows_noise(const struct diff *diff)
{
	return diff->old.count > 1 || diff->new.count > 1;
}

static inline bool diff_row_changed(const struct diff_row *row)
{
	return row->verdict != DIFF_SAME || row->work_changed;
}

#endif
