/* SPDX-License-Identifier: MIT */
/* Hot spots and callers, by the event that they are in. */
#ifndef PROFI_ANALYSIS_SPOTS_H
#define PROFI_ANALYSIS_SPOTS_H

#include "profile/spots.h"

/* Fewer samples than this are given no share. */
#define PROFI_LEAST_SAMPLES 10

struct profi_spot_group {
	uint32_t stage, event, unused; /* as in its spots */
	uint32_t first, end;           /* among the list's spots, which are longest first */
	uint64_t count, ns;
};

/* By the stage's name, and then the longest group first. */
struct profi_spot_list {
	struct profi_spot *spots;
	struct profi_table groups;
};

/* It needs freeing even after a failure. */
int profi_spot_list_build(struct profi_spot_list *list, const struct profi_profile *profile,
			  enum profi_spot_kind kind);
void profi_spot_list_free(struct profi_spot_list *list);

/* The event is PROFI_NONE for the time outside any. NULL if it has no spots. */
const struct profi_spot_group *profi_spot_group_of(const struct profi_spot_list *list,
						   uint32_t stage, uint32_t event);

/* The function, or else the library. */
const char *profi_spot_name(const struct profi_profile *profile, const struct profi_spot *spot);

/* The same, printable and no wider than so many columns. Parameters and outer scopes go first. */
char *profi_spot_title(const struct profi_profile *profile, const struct profi_spot *spot,
		       char *out, size_t size, size_t columns);

/* Whether a hot spot's share of its group is known well enough to be given. */
bool profi_spot_has_share(const struct profi_spot *spot, const struct profi_spot_group *group);

#endif
