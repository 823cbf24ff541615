/* SPDX-License-Identifier: MIT */
#include "cli/diff/words.h"

const char *const cli_diff_verdicts[PROFI_DIFF_VERDICTS] = {
	[PROFI_DIFF_SAME] = "same",     [PROFI_DIFF_SLOWER] = "slower",
	[PROFI_DIFF_FASTER] = "faster", [PROFI_DIFF_NEW] = "new",
	[PROFI_DIFF_GONE] = "gone",     [PROFI_DIFF_UNCLEAR] = "unclear",
};

const char *const cli_diff_kinds[PROFI_DIFF_KINDS] = {
	[PROFI_DIFF_RUN] = "run",          [PROFI_DIFF_STAGE] = "stage",
	[PROFI_DIFF_EVENT] = "event",      [PROFI_DIFF_DEVICE] = "device",
	[PROFI_DIFF_HOT_SPOT] = "sampled",
};

struct profi_figure cli_diff_change(struct profi_diff_pair pair)
{
	struct profi_figure figure = {""};

	if (pair.old > 0 && pair.new >= 100 * pair.old)
		(void)snprintf(figure.text, sizeof figure.text, "x%.*s",
			       (int)sizeof figure.text - 2,
			       cli_diff_amount(pair.new / pair.old).text);
	else if (pair.old > 0 && pair.new >= 11 * pair.old)
		(void)snprintf(figure.text, sizeof figure.text, "x%.3g", pair.new / pair.old);
	else if (pair.old > 0)
		(void)snprintf(figure.text, sizeof figure.text, "%+.1f%%",
			       100 * profi_diff_growth(pair));
	return figure;
}

struct profi_figure cli_diff_amount(double amount)
{
	return amount >= 0 && amount < 1e7 ? profi_figure_count((uint64_t)(amount + 0.5))
					   : profi_figure_amount(amount, "");
}

struct profi_phrase cli_diff_counted(size_t count, const char *noun)
{
	return profi_phrase_of("%s %s%s", profi_figure_count(count).text, noun,
			       count == 1 ? "" : "s");
}

static struct profi_phrase range_of(struct profi_diff_range range, const char *noun)
{
	struct profi_phrase most = cli_diff_counted((size_t)range.most, noun);

	if (range.least == range.most)
		return most;
	return profi_phrase_of("%s to %s", profi_figure_count(range.least).text, most.text);
}

struct profi_phrase cli_diff_size(const struct profi_diff_side *side)
{
	struct profi_phrase ranks = range_of(side->ranks, "rank");
	struct profi_phrase threads = range_of(side->threads, "thread");

	if (side->threads.most <= side->ranks.most && side->ranks.most > 1)
		return ranks;
	return side->ranks.most > 1 ? profi_phrase_of("%s with %s in all", ranks.text, threads.text)
				    : profi_phrase_of("%s with %s", ranks.text, threads.text);
}

static struct profi_phrase runs_of(const struct profi_diff *diff,
				   const struct profi_diff_side *side)
{
	struct profi_phrase runs =
		cli_diff_counted(side->count, profi_phrase_of("%s run", side->title).text);

	return diff->sizes_differ ? profi_phrase_of("%s of %s", runs.text, cli_diff_size(side).text)
				  : runs;
}

struct profi_phrase cli_diff_runs(const struct profi_diff *diff)
{
	return profi_phrase_of("%s against %s", runs_of(diff, &diff->old).text,
			       runs_of(diff, &diff->new).text);
}

size_t cli_diff_rows_with(const struct profi_diff *diff, enum profi_diff_verdict verdict)
{
	size_t count = 0;

	for (size_t i = 0; i < diff->count; i++)
		count += diff->rows[i].verdict == verdict;
	return count;
}

struct profi_phrase cli_diff_tally(const struct profi_diff *diff)
{
	struct profi_phrase changed = {""};

	for (enum profi_diff_verdict verdict = PROFI_DIFF_SLOWER; verdict < PROFI_DIFF_VERDICTS;
	     verdict++) {
		size_t count = cli_diff_rows_with(diff, verdict);

		if (count)
			changed = profi_phrase_of("%s%s %s, ", changed.text,
						  profi_figure_count(count).text,
						  cli_diff_verdicts[verdict]);
	}
	return profi_phrase_of("%s%s about as long as before", changed.text,
			       profi_figure_count(cli_diff_rows_with(diff, PROFI_DIFF_SAME)).text);
}

struct profi_phrase cli_diff_gate(const struct profi_diff *diff)
{
	return profi_phrase_of("%s of %s grew by more than %g%%%s",
			       profi_figure_count(diff->failures).text,
			       cli_diff_counted(diff->judged, "row").text, 100 * diff->gate.limit,
			       profi_diff_knows_noise(diff) ? " and the noise" : "");
}

struct profi_phrase cli_diff_least_share(const struct profi_diff *diff)
{
	return profi_phrase_of("rows under %g%% of the run do not count",
			       100 * diff->gate.least_share);
}

struct profi_phrase cli_diff_headline(const struct profi_diff *diff)
{
	const struct profi_diff_row *run = diff->rows;

	if (diff->gate.is_on)
		return profi_phrase_of("%s: %s", diff->failures ? "FAIL" : "PASS",
				       cli_diff_gate(diff).text);
	return profi_phrase_of(
		"The run %s: %s to %s%s",
		run->verdict == PROFI_DIFF_SAME     ? "shows no clear change"
		: run->verdict == PROFI_DIFF_SLOWER ? "is slower"
						    : "is faster",
		profi_figure_time(run->ns.old).text, profi_figure_time(run->ns.new).text,
		run->ns.old > 0 ? profi_phrase_of(" (%s)", cli_diff_change(run->ns).text).text
				: "");
}

struct profi_phrase cli_diff_basis(const struct profi_diff *diff)
{
	return profi_phrase_of("%s%s. Rows: %s%s.", cli_diff_runs(diff).text,
			       profi_diff_knows_noise(diff) ? "" : "; " CLI_DIFF_NO_NOISE,
			       cli_diff_tally(diff).text,
			       diff->gate.is_on ? profi_phrase_of("; for the gate, %s",
								  cli_diff_least_share(diff).text)
							  .text
						: "");
}
