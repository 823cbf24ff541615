/* SPDX-License-Identifier: MIT */
#include "cli/diff/side.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "read/input.h"

static int keep_run(void *taker, struct profi_profile *run)
{
	struct profi_diff_side *side = taker;
	struct profi_profile *runs = reallocarray(side->runs, side->count + 1, sizeof *runs);

	if (!runs)
		return -ENOMEM;
	side->runs = runs;
	runs[side->count++] = *run;
	*run = (struct profi_profile){0};
	return 0;
}

bool cli_diff_side_read(struct profi_diff_side *side, char *const *paths, size_t count)
{
	return profi_inputs_each_run(paths, count, &cli_read_defaults, keep_run, side);
}

void cli_diff_side_free(struct profi_diff_side *side)
{
	for (size_t i = 0; i < side->count; i++)
		profi_profile_free(&side->runs[i]);
	free(side->runs);
}

static void warn_of_side(const struct profi_diff_side *side)
{
	uint64_t ranks = profi_profile_summary(&side->runs[0]).ranks;
	bool is_unfinished = false, lacks_ranks = false, is_merged = false, is_mixed = false;

	for (size_t i = 0; i < side->count; i++) {
		is_unfinished |= profi_profile_has_problem(&side->runs[i], PROFI_UNFINISHED);
		lacks_ranks |= profi_profile_has_problem(&side->runs[i], PROFI_RANK_MISSING);
		is_merged |= side->runs[i].runs.count > 1;
		is_mixed |= profi_profile_summary(&side->runs[i]).ranks != ranks;
	}
	if (is_unfinished)
		cli_complain("warning: the %s side has an unfinished run, whose figures fall short",
			     side->title);
	if (lacks_ranks)
		cli_complain("warning: the %s side has a run that lacks ranks", side->title);
	if (is_merged)
		cli_complain("warning: the %s side has runs merged into one profile, which count "
			     "as one mean run; give their own files to have the noise measured",
			     side->title);
	if (is_mixed)
		cli_complain("warning: the runs of the %s side differ in their number of ranks",
			     side->title);
}

void cli_diff_sides_warn(const struct profi_diff_side *old, const struct profi_diff_side *new)
{
	struct profi_run before = profi_profile_summary(&old->runs[0]);
	struct profi_run after = profi_profile_summary(&new->runs[0]);

	warn_of_side(old);
	warn_of_side(new);
	if (before.ranks != after.ranks)
		cli_complain("warning: the number of ranks differs: %" PRIu64 " old, %" PRIu64
			     " new",
			     before.ranks, after.ranks);
	else if (before.threads != after.threads)
		cli_complain("warning: the number of threads differs: %" PRIu64 " old, %" PRIu64
			     " new",
			     before.threads, after.threads);
}
