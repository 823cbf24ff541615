/* SPDX-License-Identifier: MIT */
/* The findings that name a rank, several, or a host for having more work than the others. */
#ifndef PROFI_FINDINGS_BLAME_H
#define PROFI_FINDINGS_BLAME_H

#include "analysis/efficiency.h"
#include "analysis/findings/search.h"

#define PROFI_SLOW_RANK PROFI_FINDING_KIND("slow_rank")
#define PROFI_LATE_SENDER PROFI_FINDING_KIND("late_sender")

/* A profi_measure: the work that the rank at the argument has beyond the mean. */
double profi_excess_of(const struct profi_search *search, const struct profi_row *row,
		       const void *rank);

/* Names a rank, and the events in which it has more work than the others. */
void profi_blame_rank(struct profi_search *search, uint32_t rank, const struct profi_row *stage,
		      double saves_ns);

/* True if all of several ranks on this one's host are behind all others. */
bool profi_blame_host(struct profi_search *search, uint32_t rank, const struct profi_row *stage,
		      double excess_ns);

/* Each program of a coupled job may be balanced in itself, and one be behind the others. */
bool profi_blame_program(struct profi_search *search, const struct profi_efficiency *run,
			 double left_ns);

/* The event that has most of a rank's excess, or else the stage. */
const struct profi_row *profi_cause_on(const struct profi_search *search, uint32_t rank,
				       const struct profi_row *stage, double excess_ns);

#endif
