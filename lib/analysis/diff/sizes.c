/* SPDX-License-Identifier: MIT */
/* The ranks and threads of the two sides, and whether they are alike. */
#include <string.h>

#include "analysis/diff/diff.h"

static void widen(struct profi_diff_range *range, uint64_t least, uint64_t most)
{
	range->least = profi_min(range->least, least);
	range->most = profi_max(range->most, most);
}

static void measure_side(struct profi_diff_side *side)
{
	side->ranks = side->threads = (struct profi_diff_range){.least = UINT64_MAX};
	for (size_t i = 0; i < side->count; i++) {
		struct profi_run least = profi_profile_smallest(&side->runs[i]);
		struct profi_run most = profi_profile_summary(&side->runs[i]);

		widen(&side->ranks, least.ranks, most.ranks);
		widen(&side->threads, least.threads, most.threads);
	}
}

static bool are_apart(struct profi_diff_range a, struct profi_diff_range b)
{
	return a.most < b.least || b.most < a.least;
}

/* Where threads take the place of others, their number is a count of work and not a size. */
static bool have_as_many_at_once(const struct profi_diff *diff)
{
	const char *old = profi_profile_find_metadata(diff->old.runs, "threads_at_once");
	const char *new = profi_profile_find_metadata(diff->new.runs, "threads_at_once");

	return old && new &&strcmp(old, new) == 0;
}

void profi_diff_measure_sizes(struct profi_diff *diff)
{
	measure_side(&diff->old);
	measure_side(&diff->new);
	diff->sizes_differ =
		are_apart(diff->old.ranks, diff->new.ranks) ||
		(are_apart(diff->old.threads, diff->new.threads) && !have_as_many_at_once(diff));
}
