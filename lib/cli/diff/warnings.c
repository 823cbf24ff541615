/* SPDX-License-Identifier: MIT */
#include "cli/diff/warnings.h"

#include <stdlib.h>

#include "cli/diff/words.h"

#define USE_SCALE "prof scale gives speed-ups and says what limits them"

static void add(struct cli_diff_warnings *warnings, struct profi_phrase line)
{
	if (warnings->count < CLI_DIFF_MOST_WARNINGS)
		warnings->lines[warnings->count++] = line;
}

static void warn_of_side(struct cli_diff_warnings *warnings, const struct profi_diff_side *side)
{
	bool is_unfinished = false, lacks_ranks = false, is_merged = false, is_filtered = false;
	bool is_crowded = false;

	for (size_t i = 0; i < side->count; i++) {
		is_unfinished |= profi_profile_has_problem(&side->runs[i], PROFI_UNFINISHED);
		lacks_ranks |= profi_profile_has_problem(&side->runs[i], PROFI_RANK_MISSING);
		is_filtered |= profi_profile_has_problem(&side->runs[i], "filtered");
		is_crowded |=
			profi_profile_find_metadata(&side->runs[i], PROFI_PROCESSOR_WAIT) != NULL;
		is_merged |= side->runs[i].runs.count > 1;
	}
	if (is_unfinished)
		add(warnings,
		    profi_phrase_of("the %s side has an unfinished run, whose figures fall short",
				    side->title));
	if (lacks_ranks)
		add(warnings,
		    profi_phrase_of("the %s side has a run that lacks ranks", side->title));
	if (is_crowded)
		add(warnings,
		    profi_phrase_of("the %s side has a run that waited for processors, which "
				    "looks like slower code",
				    side->title));
	if (is_filtered)
		add(warnings,
		    profi_phrase_of(
			    "the %s side has a filtered profile, which lacks events that ran",
			    side->title));
	if (is_merged)
		add(warnings,
		    profi_phrase_of(
			    "the %s side has runs merged into one profile, which count "
			    "as one mean run; give their own files to have the noise measured",
			    side->title));
	if (side->ranks.least != side->ranks.most)
		add(warnings,
		    profi_phrase_of("the runs of the %s side differ in their number of ranks",
				    side->title));
}

/* 0 if the side's first run lacks the key. */
static unsigned long setting_of(const struct profi_diff_side *side, const char *key)
{
	const char *value = profi_profile_find_metadata(side->runs, key);

	return value ? strtoul(value, NULL, 10) : 0;
}

/* Threads that record nothing, as those of a BLAS library, show only in the settings. */
static void warn_of_thread_settings(struct cli_diff_warnings *warnings,
				    const struct profi_diff *diff)
{
	static const char *const keys[] = {"OMP_NUM_THREADS", "MKL_NUM_THREADS",
					   "OPENBLAS_NUM_THREADS", "thread_cap"};

	for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
		unsigned long old = setting_of(&diff->old, keys[i]),
			      new = setting_of(&diff->new, keys[i]);

		if (old && new &&old != new) {
			add(warnings, profi_phrase_of("the sides may differ in threads: %s is %lu "
						      "in the old, %lu in the new; " USE_SCALE,
						      keys[i], old, new));
			return;
		}
	}
}

void cli_diff_find_warnings(struct cli_diff_warnings *warnings, const struct profi_diff *diff)
{
	if (diff->sizes_differ)
		add(warnings,
		    profi_phrase_of(
			    "the sides differ in size: the old has %s, the new %s; " USE_SCALE,
			    cli_diff_size(&diff->old).text, cli_diff_size(&diff->new).text));
	else
		warn_of_thread_settings(warnings, diff);
	warn_of_side(warnings, &diff->old);
	warn_of_side(warnings, &diff->new);
}
