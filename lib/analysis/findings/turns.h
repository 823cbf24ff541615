/* SPDX-License-Identifier: MIT */
/* Ranks that wait for each other in turn, though in all they have about the same work. */
#ifndef PROFI_FINDINGS_TURNS_H
#define PROFI_FINDINGS_TURNS_H

#include "analysis/findings/search.h"

/* For the mean waiting that is left once the totals of all ranks are even. */
void profi_search_turns(struct profi_search *search, double left_ns, uint32_t blamed);

#endif
