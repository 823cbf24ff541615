/* SPDX-License-Identifier: MIT */
/* Where ranks wait, and for whom. */
#ifndef PROFI_FINDINGS_WAITING_H
#define PROFI_FINDINGS_WAITING_H

#include "analysis/findings/search.h"

/* The MPI call with the most waiting, or NULL. If there is a cause, one in its stage comes first.
 */
const struct profi_row *profi_longest_wait(const struct profi_search *search,
					   const struct profi_row *cause, double saves_ns);

/* The rank that the receives of a row wait for, if they wait on some ranks only; or PROFI_NONE. */
uint32_t profi_sender_to(const struct profi_search *search, const struct profi_row *row,
			 uint32_t *receiver);

/* Adds where the others wait, if one call has enough of it. */
void profi_say_waiting(const struct profi_search *search, struct profi_finding *finding,
		       const struct profi_row *cause);

#endif
