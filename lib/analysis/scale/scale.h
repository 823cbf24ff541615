/* SPDX-License-Identifier: MIT */
/* A scaling study: runs at several sizes, and what each event loses against the ideal. */
#ifndef PROFI_SCALE_H
#define PROFI_SCALE_H

#include "analysis/scale/split.h"
#include "base/phrase.h"

enum {
	PROFI_SCALE_MOST_FINDINGS = 5,
	PROFI_SCALE_MOST_WARNINGS = 8,
};

struct profi_scale_place {
	uint64_t ranks;
	uint64_t threads;  /* of each rank */
	const char *value; /* of the study's key, or NULL if it has none */
	double number;     /* the same; NaN unless every run's value is a number */
};

struct profi_scale_run {
	struct profi_profile profile;
	struct profi_scale_place place;
};

struct profi_scale_size {
	struct profi_scale_place place;
	const struct profi_scale_run *runs;
	size_t run_count;
	size_t baseline; /* the position of the size that it is compared with */
	bool lacks_wait; /* in one of its runs */
};

enum profi_scale_kind {
	PROFI_SCALE_RUN,
	PROFI_SCALE_STAGE,
	PROFI_SCALE_OUTSIDE, /* a stage's time outside events */
	PROFI_SCALE_EVENT,
};

/* One row at one size. */
struct profi_scale_cell {
	size_t runs; /* that have the row */
	double wall_ns, least_ns, most_ns;
	struct profi_scale_parts parts; /* an event's own; all within a stage or the run */
};

struct profi_scale_row {
	uint32_t key[3]; /* the stage and the name among the study's strings, and the kind */
	enum profi_scale_kind kind;
	const char *stage, *name;       /* NULL where its kind has none */
	struct profi_scale_cell *cells; /* by size */
	double weight_ns;               /* its loss at the last size, by which rows are ordered */
};

/* What the outputs show of a cell. NaN is a figure that is not known. */
struct profi_scale_figures {
	double wall_ns, least_ns, most_ns;
	double speedup, least_speedup, most_speedup;
	double efficiency, least_efficiency, most_efficiency;
	double caused_ns; /* the sum of the cell's parts */
	double lost_ns;
	struct profi_scale_parts losses;
};

/* About the last size. */
struct profi_scale_finding {
	const struct profi_scale_row *row;
	const char *cause;                          /* its largest, or NULL if that is not known */
	char text[5 * sizeof(struct profi_phrase)]; /* printable */
};

struct profi_scale {
	const char *key; /* of the metadata by which runs are placed, or NULL */
	bool is_weak;
	bool has_ideal; /* not so for a key's values on equal processors, whose work is unknown */
	bool many_stages;
	struct profi_scale_run *runs;
	size_t run_count;
	struct profi_scale_size *sizes;
	size_t size_count;
	struct profi_strings strings;
	struct profi_table table;
	struct profi_scale_row *rows; /* the run, the stages, then the rest; each by its loss */
	size_t row_count;
	struct profi_scale_cell *cells;
	struct profi_scale_finding findings[PROFI_SCALE_MOST_FINDINGS];
	size_t finding_count;
	struct profi_phrase warnings[PROFI_SCALE_MOST_WARNINGS]; /* printable */
	size_t warning_count;
};

/* Keeps the profile, and leaves an empty one. A profi_run_taker. */
int profi_scale_take_run(void *study, struct profi_profile *run);

/* Sorts the runs into sizes, or says why they make no study. */
bool profi_scale_place_runs(struct profi_scale *scale, struct profi_phrase *why);

/* Fills in the rows. It fails only for want of memory. */
bool profi_scale_measure(struct profi_scale *scale);
void profi_scale_find(struct profi_scale *scale);
void profi_scale_free(struct profi_scale *scale);

/* A size's time over its baseline's, if it scaled perfectly. 1 without an ideal. */
double profi_scale_ideal(const struct profi_scale *scale, size_t size);
struct profi_scale_figures profi_scale_figures_of(const struct profi_scale *scale,
						  const struct profi_scale_row *row, size_t size);

/* Printable, as in "4 ranks x 2 threads" or "n=512". It leaves out what all sizes share. */
struct profi_phrase profi_scale_size_title(const struct profi_scale *scale, size_t size);

extern const char *const profi_scale_cause_keys[PROFI_SCALE_CAUSES];

static inline uint64_t profi_scale_processors(const struct profi_scale_place *place)
{
	return place->ranks * place->threads;
}

#endif
