/* SPDX-License-Identifier: MIT */
/* What the two halves of an outline, the tree and the flat tables, are chosen with. */
#ifndef PROFI_TEXT_CHOOSER_H
#define PROFI_TEXT_CHOOSER_H

#include "report/text/text.h"

enum {
	PROFI_SMALL_PROFILE = 80,  /* up to this many stages and rows, all are shown */
	PROFI_LEAST_ROWS = 10,     /* shown even if they are trivial */
	PROFI_TRIVIAL_PART = 1000, /* a row is trivial below one such part of the run */
};

/* The heaviest of the items offered; of equals, the first. */
struct profi_ranking {
	uint32_t limit;
	uint32_t count;
	struct {
		uint64_t weight;
		uint32_t item;
	} best[PROFI_SMALL_PROFILE];
};

struct profi_chooser {
	const struct profi_order *order;
	struct profi_outline *outline;
	bool small;
	int error;
	struct profi_ranking ranking;
	uint64_t *weights;  /* by node: its weight, or a descendant's if that is more */
	bool *shown;        /* by node */
	uint32_t *in_stage; /* by string: one more than the last stage with a path of that name */
	struct profi_fold *folds; /* one for each level that is shown */
};

struct profi_ranking *profi_ranking_new(struct profi_chooser *c, uint32_t limit);
void profi_ranking_offer(struct profi_ranking *ranking, uint32_t item, uint64_t weight);
void profi_lines_append(struct profi_chooser *c, struct profi_lines *lines,
			const struct profi_line *line);
uint32_t profi_marks_of(uint32_t flags, const union profi_value *values);
struct profi_line profi_event_line(const struct profi_chooser *c, uint32_t stage, uint32_t event);

/* The stages have been chosen. */
void profi_choose_flat_tables(struct profi_chooser *c);

#endif
