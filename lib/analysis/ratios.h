/* SPDX-License-Identifier: MIT */
/* Figures that are one counter over another. */
#ifndef PROFI_RATIOS_H
#define PROFI_RATIOS_H

#include "profile/profile.h"

enum {
	PROFI_MOST_RATIOS = 6,
};

struct profi_ratio {
	const char *key;
	const char *title;
	bool is_share;
	uint32_t over, under; /* the counters' names among the strings */
};

/* Lists the ratios whose inputs were asked for, and gives their number. */
uint32_t profi_ratios_find(const struct profi_profile *profile,
			   struct profi_ratio found[PROFI_MOST_RATIOS]);

/* False unless both inputs cover all of the row's calls, and the divisor is not 0. */
bool profi_ratio_value(const struct profi_profile *profile, const struct profi_ratio *ratio,
		       const struct profi_row *row, double *value);

/* Whether the counter was read in any call of any row. */
bool profi_counter_was_read(const struct profi_profile *profile, uint32_t counter);

#endif
