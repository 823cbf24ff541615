/* SPDX-License-Identifier: MIT */
/* One cause of a slow run, and a list of them. */
#ifndef PROFI_FINDING_H
#define PROFI_FINDING_H

#include <stdint.h>

enum {
	PROFI_MOST_FINDINGS = 12
};

/* Declares a kind of finding, which is its key, and is listed in prof-findings(7). */
#define PROFI_FINDING_KIND(key) key

/* The names are users' text, and belong to the profile. */
struct profi_finding {
	const char *kind;
	const char *stage, *event; /* of the cause; either may be NULL */
	uint32_t rank;             /* likewise, or PROFI_NONE */
	double saves_ns;           /* 0 for one that is about the profile, and not the run */
	char text[800];            /* printable: the cause, the evidence, and a next step */
};

struct profi_findings {
	uint32_t count;
	struct profi_finding items[PROFI_MOST_FINDINGS]; /* the largest saving first */
};

#endif
