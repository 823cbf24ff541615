/* SPDX-License-Identifier: MIT */
/* The words that a comparison's formats share. None holds the users' text. */
#ifndef CLI_DIFF_WORDS_H
#define CLI_DIFF_WORDS_H

#include "analysis/diff/diff.h"
#include "base/phrase.h"
#include "base/units.h"

extern const char *const cli_diff_verdicts[PROFI_DIFF_VERDICTS];
extern const char *const cli_diff_kinds[PROFI_DIFF_KINDS];

#define CLI_DIFF_UNCLEAR \
	"unclear: above the limit, but noise could explain it; more runs would tell"
#define CLI_DIFF_NO_NOISE "the noise is unknown with one run a side"

struct profi_figure cli_diff_change(struct profi_diff_pair pair); /* +12.5%, or "" from 0 */
struct profi_figure cli_diff_amount(double amount);
struct profi_phrase cli_diff_counted(size_t count, const char *noun); /* 3 rows */

struct profi_phrase cli_diff_size(const struct profi_diff_side *side); /* 4 ranks and 8 threads */
struct profi_phrase cli_diff_runs(const struct profi_diff *diff);      /* 5 old runs against ... */
struct profi_phrase cli_diff_tally(const struct profi_diff *diff);     /* 2 slower, 1 new, ... */
struct profi_phrase cli_diff_gate(const struct profi_diff *diff);      /* 1 of 9 rows grew by ... */
struct profi_phrase cli_diff_least_share(const struct profi_diff *diff);

/* The gate's answer, or else what became of the whole run. */
struct profi_phrase cli_diff_headline(const struct profi_diff *diff);

/* The sentences that say what the headline rests on. */
struct profi_phrase cli_diff_basis(const struct profi_diff *diff);

size_t cli_diff_rows_with(const struct profi_diff *diff, enum profi_diff_verdict verdict);

#endif
