/* SPDX-License-Identifier: MIT */
/*
 * When something was going on, in bounded room. It is a step function of time, whose height is the
 * share of that time which was covered. Where steps have to go, it loses those that matter least
 * to an interval that ends now, so the recent past stays sharp.
 */
#ifndef PROFI_HISTORY_H
#define PROFI_HISTORY_H

#include <stdint.h>

enum {
	PROFI_HISTORY_STEPS = 48
};

/* Pieces that are only partly covered may lie on each other or side by side: hence two bounds. */
struct profi_history_step {
	uint64_t from; /* it lasts until the next step; the last is of height 0 */
	float least, most;
};

/* All zero is empty. */
struct profi_history {
	uint32_t count;
	struct profi_history_step steps[PROFI_HISTORY_STEPS];
};

/* A stretch of time, of which so many ticks were covered. */
struct profi_piece {
	uint64_t from, to, ticks;
};

/* How many of a piece's ticks were covered already at most, and how many fewer that may be. */
struct profi_overlap {
	uint64_t ticks;
	uint64_t doubt; /* modular: a piece that settles an earlier doubt takes it back */
};

/* Covers the piece, and adds its overlap to the sum. */
void profi_history_add(struct profi_history *history, struct profi_piece piece,
		       struct profi_overlap *sum);

#endif
