/* SPDX-License-Identifier: MIT */
/* Showing less of a profile, or showing it flat. */
#ifndef PROFI_FILTER_H
#define PROFI_FILTER_H

#include "profile/profile.h"

/* Patterns end with NULL, and where there is none, all names match. */
struct profi_filter {
	const char **stages;
	const char **names;
	double least_share; /* of the elapsed time, from 0 to 1 */
};

/*
 * Leaves out the events that do not pass, and paths that lead to none that does. The stages stay,
 * and with them the totals. A problem says what was done. Gives 0, -ENOMEM, or -ENOENT if no event
 * passes.
 */
int profi_filter_apply(struct profi_profile *profile, const struct profi_filter *filter);

/* Replaces the tree with one root for each event. */
int profi_flatten(struct profi_profile *profile);

#endif
