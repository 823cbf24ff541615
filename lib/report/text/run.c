/* SPDX-License-Identifier: MIT */
/* The top of the text report: the run as a whole. */
#include "analysis/efficiency.h"
#include "base/escape.h"
#include "base/units.h"
#include "profile/programs.h"
#include "profile/ranges.h"
#include "report/text/text.h"

enum {
	MOST_PEAKS = 8,
	MOST_PROGRAMS = 16,
	SHARE_COLUMNS = 8,
	TITLE_COLUMNS = 87, /* for the noun and the command */
};

static const char *noun_of(const struct profi_profile *profile)
{
	bool is_filtered = profi_profile_has_problem(profile, "filtered");

	if (profi_profile_has_problem(profile, PROFI_UNFINISHED))
		return is_filtered ? "Unfinished, filtered profile" : "Unfinished profile";
	return is_filtered ? "Filtered profile" : "Profile";
}

static void put_title(struct profi_paragraph *text, const struct profi_order *order)
{
	/* Of several programs, that would be only the first's. */
	const char *command = profi_profile_is_coupled(order->profile)
				      ? "several programs"
				      : profi_profile_find_metadata(order->profile, "command");
	const char *noun = noun_of(order->profile);
	char clipped[PROFI_PAGE_BYTES];

	if (command && *command)
		profi_paragraph_add(
			text, "", "%s of %s", noun,
			profi_clip(clipped, sizeof clipped, command, TITLE_COLUMNS - strlen(noun)));
	else
		profi_paragraph_add(text, "", "%s", noun);
	if (!order->profile->runs.count)
		return;
	profi_paragraph_add(text, ":", "%s elapsed",
			    profi_figure_time((double)order->summary.elapsed_ns).text);
	if (order->summary.paused_ns)
		profi_paragraph_add(text, "", "(%s paused)",
				    profi_figure_time((double)order->summary.paused_ns).text);
	if (order->profile->runs.count > 1)
		profi_paragraph_add_count(text, ",", order->profile->runs.count, "run");
	if (order->summary.job_ranks > order->summary.ranks &&
	    profi_profile_has_problem(order->profile, PROFI_RANK_MISSING))
		profi_paragraph_add(text, ",", "only %s of %s ranks",
				    profi_figure_count(order->summary.ranks).text,
				    profi_figure_count(order->summary.job_ranks).text);
	else if (order->summary.ranks > 1)
		profi_paragraph_add_count(text, ",", order->summary.ranks, "rank");
	if (order->summary.threads &&
	    !(order->threads_are_ranks && order->summary.threads <= order->summary.ranks))
		profi_paragraph_add_count(text, ",", order->summary.threads, "thread");
}

static void put_blend(struct profi_paragraph *text, const struct profi_order *order)
{
	const struct profi_run least = profi_profile_smallest(order->profile),
			       *most = &order->summary;
	bool by_ranks = least.ranks != most->ranks;

	if (!by_ranks && least.threads == most->threads)
		return;
	profi_paragraph_add(text, "", "Runs of different sizes, from %s to %s %s, are blended",
			    profi_figure_count(by_ranks ? least.ranks : least.threads).text,
			    profi_figure_count(by_ranks ? most->ranks : most->threads).text,
			    by_ranks ? "ranks" : "threads");
	profi_paragraph_add(text, ":", "the figures describe none of them.");
	profi_paragraph_end(text);
}

static void put_crowding(struct profi_paragraph *text, const struct profi_profile *profile)
{
	const char *share = profi_profile_find_metadata(profile, PROFI_PROCESSOR_WAIT);
	char clipped[PROFI_PAGE_BYTES];

	if (!share)
		return;
	profi_paragraph_add(text, "", "Short of processors: a main thread waited for one %s",
			    profi_clip(clipped, sizeof clipped, share, SHARE_COLUMNS));
	profi_paragraph_add_words(text, "",
				  "of the time that it could have run. That looks like slow work "
				  "or a late rank: give each thread a free core before you act on "
				  "this report.");
	profi_paragraph_end(text);
}

static void put_programs(struct profi_paragraph *text, const struct profi_profile *profile)
{
	const struct profi_program *program = NULL;
	uint32_t count = profile->programs.count;
	char name[PROFI_PAGE_BYTES];

	if (!profi_profile_is_coupled(profile))
		return;
	profi_paragraph_add(text, "", "Programs, each with its own stages");
	for (uint32_t i = 0; i < count && i < MOST_PROGRAMS; i++) {
		struct profi_ranges ranks = {0};

		program = profi_programs_next(profile, program);
		for (uint32_t r = 0; r < program->range_count; r++)
			profi_ranges_add(&ranks, program->ranges[r].first, program->ranges[r].last);
		profi_paragraph_add(text, i ? ";" : ":", "%s",
				    profi_clip(name, sizeof name,
					       profi_text(profile, program->name),
					       PROFI_NAME_COLUMNS));
		if (ranks.count && profi_profile_summary(profile).ranks > 1)
			profi_paragraph_add(text, "", "on %s",
					    profi_ranges_text(&ranks, "rank").text);
	}
	if (count > MOST_PROGRAMS)
		profi_paragraph_add(text, ";", "%s more",
				    profi_figure_count(count - MOST_PROGRAMS).text);
	profi_paragraph_end(text);
}

static void add_flops_source(struct profi_paragraph *text, const struct profi_order *order)
{
	const char *source = profi_profile_find_metadata(order->profile, "flops_source");
	char clipped[PROFI_PAGE_BYTES];

	if (source)
		profi_paragraph_add(
			text, ";", "%sflops from %s",
			order->totals.values[PROFI_DEVICE_FLOPS].count ? "host " : "",
			profi_clip(clipped, sizeof clipped, source, PROFI_NAME_COLUMNS));
}

static void put_peaks(struct profi_paragraph *text, const struct profi_order *order)
{
	uint32_t count = order->profile->peaks.count;
	char name[PROFI_PAGE_BYTES];

	if (!count)
		return;
	profi_paragraph_add(text, "", "High-water marks%s",
			    order->summary.ranks > 1 ? " (the highest of any rank)" : "");
	for (uint32_t i = 0; i < count && i < MOST_PEAKS; i++) {
		profi_clip(name, sizeof name, profi_text(order->profile, order->peaks[i].name),
			   PROFI_NAME_COLUMNS);
		profi_paragraph_add(text, i ? ";" : ":", "%s %s", name,
				    profi_figure_amount((double)order->peaks[i].bytes, "B").text);
	}
	if (count > MOST_PEAKS)
		profi_paragraph_add(text, ";", "%s more",
				    profi_figure_count(count - MOST_PEAKS).text);
	profi_paragraph_end(text);
}

void profi_efficiency_add(struct profi_paragraph *text, const char *punctuation, const char *title,
			  const struct profi_efficiency *it, bool is_brief)
{
	if (!it->is_known)
		return;
	profi_paragraph_add(text, punctuation, "%s %.0f%%", title, 100 * it->parallel);
	if (is_brief)
		return;
	if (it->has_ranks)
		profi_paragraph_add(text, "", "= load balance %.0f%% x communication %.0f%%",
				    100 * it->load_balance, 100 * it->communication);
	else if (it->communication < 0.995)
		profi_paragraph_add(text, "", "= communication %.0f%%", 100 * it->communication);
	if (it->has_threads)
		profi_paragraph_add(text, "", "%s thread coverage %.0f%% x thread balance %.0f%%",
				    it->has_ranks || it->communication < 0.995 ? "x" : "=",
				    100 * it->thread_coverage, 100 * it->thread_balance);
}

void profi_run_put(struct profi_paragraph *text, const struct profi_order *order)
{
	const struct profi_run *run = &order->summary;
	const struct profi_efficiency efficiency = profi_run_efficiency(order);
	bool is_brief = !efficiency.has_ranks && efficiency.parallel >= PROFI_ACCEPTABLE_EFFICIENCY;
	const char *clock = profi_profile_find_metadata(order->profile, "clock");
	char clipped[PROFI_PAGE_BYTES];

	text->indent = 0;
	put_title(text, order);
	if (is_brief)
		profi_efficiency_add(text, ",", "efficiency", &efficiency, true);
	profi_paragraph_end(text);
	put_blend(text, order);
	put_crowding(text, order->profile);
	put_programs(text, order->profile);
	if (efficiency.is_known && !is_brief) {
		profi_efficiency_add(text, "", "Efficiency", &efficiency, false);
		profi_paragraph_end(text);
	}
	profi_work_add(text, "", &order->totals, run->elapsed_ns);
	add_flops_source(text, order);
	if (clock)
		profi_paragraph_add(text, ";", "clock %s",
				    profi_clip(clipped, sizeof clipped, clock, PROFI_NAME_COLUMNS));
	if (run->overhead_ns)
		profi_paragraph_add(
			text, ";", "prof's overhead about %s (%s)",
			profi_figure_time((double)run->overhead_ns).text,
			profi_figure_share((double)run->overhead_ns, (double)run->elapsed_ns).text);
	if (text->column)
		profi_paragraph_end(text);
	text->indent = PROFI_HANGING_INDENT;
	profi_traffic_put(text, "MPI", &order->totals, &order->times);
	profi_traffic_put_sizes(text, &order->profile->message_bytes);
	profi_traffic_put_pairs(text, order);
	profi_device_put_work(text, "Device work", &order->totals);
	profi_device_put_names(text, order);
	put_peaks(text, order);
	profi_series_put(text, order);
	if (order->event_count)
		profi_counters_put_unread(text, order);
}
