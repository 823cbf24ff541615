/* SPDX-License-Identifier: MIT */
/* What the two searches for the cause of ranks' waiting share. */
#ifndef PROFI_FINDINGS_RANKS_H
#define PROFI_FINDINGS_RANKS_H

#include "analysis/findings/search.h"

#define PROFI_SLOW_RANK PROFI_FINDING_KIND("slow_rank")
#define PROFI_LATE_SENDER PROFI_FINDING_KIND("late_sender")

/* A profi_measure: the work that the rank at the argument has beyond the mean. */
double profi_excess_of(const struct profi_search *search, const struct profi_row *row,
		       const void *rank);

/* The MPI call with the most waiting, or NULL. If there is a cause, one in its stage comes first.
 */
const struct profi_row *profi_longest_wait(const struct profi_search *search,
					   const struct profi_row *cause, double saves_ns);

/* The rank that the receives of a row wait for, if they wait on some ranks only; or PROFI_NONE. */
uint32_t profi_sender_to(const struct profi_search *search, const struct profi_row *row,
			 uint32_t *receiver);

/* Names a rank, and the events in which it has more work than the others. */
void profi_blame_rank(struct profi_search *search, uint32_t rank, const struct profi_row *stage,
		      double saves_ns);

/* turns.c. For the mean waiting that is left once the totals of all ranks are even. */
void profi_search_turns(struct profi_search *search, double left_ns, uint32_t blamed);

#endif
