/* SPDX-License-Identifier: MIT */
/* The few things in a profile that are worth acting on. */
#ifndef PROFI_FINDINGS_H
#define PROFI_FINDINGS_H

#include "analysis/order.h"

/* In the order in which they are listed. There is at most one of each. */
enum profi_finding_kind {
	PROFI_FINDING_IMBALANCE,
	PROFI_FINDING_HOTTEST,
	PROFI_FINDING_RUNNER_UP,
	PROFI_FINDING_TOO_SHORT,
	PROFI_MOST_FINDINGS,
};

/* It reads: NAME in stage STAGE_NAME CLAIM. The names are users' text, for the writer to escape. */
struct profi_finding {
	enum profi_finding_kind kind;
	uint32_t event; /* a position in the order */
	const char *name;
	const char *stage_name; /* NULL if the profile has only one stage */
	char claim[320];        /* ASCII, from the verb to the last full stop */
};

/* Gives their number, which is 0 if nothing stands out. They point into the profile. */
uint32_t profi_findings_find(const struct profi_order *order,
			     struct profi_finding found[PROFI_MOST_FINDINGS]);

#endif
