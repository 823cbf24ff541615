/* SPDX-License-Identifier: MIT */
#include "analysis/findings/blame.h"

#include <inttypes.h>

#include "analysis/findings/waiting.h"
#include "profile/ranges.h"

#define PROFI_SLOW_HOST PROFI_FINDING_KIND("slow_host")

#define ALIKE 0.7 /* how much of the busiest rank's lead all of a slow host's have */

enum {
	MOST_PARTS = 3
};

/* 0 if it is not known. */
static double work_of(const struct profi_row *row, uint32_t rank)
{
	const struct profi_rank_bin *bin = profi_spread_find(row->spread, rank);

	if (row->values[PROFI_BUSIEST_RANK].count == rank && !(row->flags & PROFI_LACKS_WORK))
		return profi_figure_of(row, PROFI_MAX_WORK);
	return bin ? (double)(bin->busiest == rank ? bin->work.most_ns : bin->work.least_ns) : 0;
}

double profi_excess_of(const struct profi_search *search, const struct profi_row *row,
		       const void *rank)
{
	double ns = work_of(row, *(const uint32_t *)rank);

	if (ns > 0)
		ns -= profi_figure_of(row, PROFI_WORK) / profi_ranks_of(search, row);
	return ns > 0 ? ns : 0;
}

static const char *host_of(const struct profi_search *search, uint32_t rank)
{
	const struct profi_profile *profile = search->order->profile;
	const struct profi_rank_bin *bin = profi_spread_find(profile->spread, rank);

	for (uint32_t i = 0; bin && bin->busiest == rank && i < profile->spread->count; i++)
		if (profile->spread->bins[i].ranks && profile->spread->bins[i].host != bin->host)
			return profi_text(profile, bin->host);
	return NULL;
}

static bool has_children(const struct profi_order *order, const struct profi_row *row)
{
	for (uint32_t i = 0; i < order->profile->paths.count; i++) {
		uint32_t parent = order->nodes[i].parent;
		const struct profi_path *path = profi_order_path(order, i);
		const struct profi_row *child =
			profi_profile_event(order->profile, path->stage, path->name);

		if (parent != PROFI_NONE && path->stage == row->stage &&
		    profi_order_path(order, parent)->name == row->name && child &&
		    child->values[PROFI_WORK].count)
			return true;
	}
	return false;
}

/* The innermost events with most of the excess. Gives their number. */
static size_t find_parts(const struct profi_search *search, uint32_t rank, double all_ns,
			 const struct profi_row *parts[MOST_PARTS + 1])
{
	size_t count = 0;

	for (uint32_t i = 0; i < search->order->event_count; i++) {
		const struct profi_row *row = profi_order_event(search->order, i);
		double ns = profi_excess_of(search, row, &rank);
		size_t at = count;

		if (ns < all_ns / 20 || has_children(search->order, row))
			continue;
		for (; at && profi_excess_of(search, parts[at - 1], &rank) < ns; at--)
			parts[at] = parts[at - 1];
		parts[at] = row;
		count += count < MOST_PARTS;
	}
	return count;
}

static void say_work(const struct profi_search *search, struct profi_finding *finding,
		     const struct profi_row *row)
{
	profi_finding_say(finding, "spends %s%s",
			  profi_figure_time(work_of(row, finding->rank)).text,
			  row->values[PROFI_MPI_TIME].count ? " outside MPI" : "");
	if (row->kind == PROFI_ROW_EVENT || search->order->stage_count > 1)
		profi_finding_say(finding, " in %s", profi_row_title(search, row).text);
	profi_finding_say(
		finding, ", against a mean of %s",
		profi_figure_time(profi_figure_of(row, PROFI_WORK) / profi_ranks_of(search, row))
			.text);
}

static void say_where(const struct profi_search *search, struct profi_finding *finding,
		      const struct profi_row *cause)
{
	const struct profi_row *parts[MOST_PARTS + 1];
	size_t count = find_parts(search, finding->rank, finding->saves_ns, parts);

	profi_finding_say(finding, ": it ");
	say_work(search, finding, cause);
	for (size_t i = 0, said = 0; i < count; i++)
		if (parts[i] != cause)
			profi_finding_say(finding, "%s%s", said++ ? ", " : "; it is behind in ",
					  profi_row_title(search, parts[i]).text);
	profi_finding_say(finding, count || cause->kind == PROFI_ROW_EVENT
					   ? "."
					   : ". Events around its work would show where.");
}

const struct profi_row *profi_cause_on(const struct profi_search *search, uint32_t rank,
				       const struct profi_row *stage, double excess_ns)
{
	const struct profi_row *event =
		profi_innermost(search, profi_excess_of, &rank, excess_ns / 2);

	return event ? event : stage;
}

/* Lists the ranks that have at least so much work, and gives their number. */
static uint32_t find_behind(const struct profi_spread *spread, double limit,
			    struct profi_ranges *ranks)
{
	uint32_t count = 0;

	for (uint32_t i = 0; spread && i < spread->count; i++) {
		const struct profi_rank_bin *bin = &spread->bins[i];
		uint32_t first = (spread->first + i) << spread->shift;

		if (!bin->ranks || (double)bin->work.most_ns < limit)
			continue;
		if ((double)bin->work.least_ns >= limit && bin->ranks == 1U << spread->shift)
			profi_ranges_add(ranks, first, first + bin->ranks - 1);
		else
			profi_ranges_add(ranks, bin->busiest, bin->busiest);
		count += (double)bin->work.least_ns >= limit ? bin->ranks : 1;
	}
	return count;
}

/* True if others are as far behind as this rank, so that to name it alone would mislead. */
static bool blame_group(struct profi_search *search, uint32_t rank, const struct profi_row *cause,
			double saves_ns)
{
	double all = profi_ranks_of(search, cause), mean = profi_figure_of(cause, PROFI_WORK) / all;
	double limit = mean + ALIKE * profi_excess_of(search, cause, &rank);
	struct profi_ranges ranks = {0};
	struct profi_finding *finding;

	if (find_behind(cause->spread, limit, &ranks) < 2 || limit <= mean)
		return false;
	finding = profi_finding_add(search, PROFI_SLOW_RANK, cause, saves_ns);
	profi_finding_say(
		finding,
		"Work is uneven in %s: %s each spend up to %s%s there, against a mean of %s.",
		profi_row_title(search, cause).text, profi_ranges_text(&ranks, "rank").text,
		profi_figure_time(profi_figure_of(cause, PROFI_MAX_WORK)).text,
		cause->values[PROFI_MPI_TIME].count ? " outside MPI" : "",
		profi_figure_time(mean).text);
	profi_say_waiting(search, finding, cause);
	profi_finding_advise(search, finding, "Even shares of that work");
	return true;
}

static void blame_one(struct profi_search *search, uint32_t rank, const struct profi_row *cause,
		      double saves_ns)
{
	const struct profi_row *waits = profi_longest_wait(search, cause, saves_ns);
	const char *host = host_of(search, rank);
	uint32_t receiver = PROFI_NONE;
	bool sends_late = waits && !profi_name_begins(search, waits, "MPI_Wait") &&
			  profi_sender_to(search, waits, &receiver) == rank &&
			  3 * profi_figure_of(waits, PROFI_MPI_WAIT) >=
				  2 * saves_ns * profi_ranks_of(search, waits);
	struct profi_finding *finding = profi_finding_add(
		search, sends_late ? PROFI_LATE_SENDER : PROFI_SLOW_RANK, cause, saves_ns);

	finding->rank = rank;
	profi_finding_say(finding, "Rank %" PRIu32, rank);
	if (host)
		profi_finding_say(finding, ", on %.64s,", profi_show(host).text);
	if (sends_late)
		profi_finding_say(finding, " sends late to rank %" PRIu32, receiver);
	else
		profi_finding_say(finding, " holds up the others");
	say_where(search, finding, cause);
	profi_say_waiting(search, finding, cause);
	profi_finding_advise(search, finding, "Even shares of that work");
}

void profi_blame_rank(struct profi_search *search, uint32_t rank, const struct profi_row *stage,
		      double saves_ns)
{
	const struct profi_row *cause = profi_cause_on(search, rank, stage, saves_ns);

	if (!blame_group(search, rank, cause, saves_ns))
		blame_one(search, rank, cause, saves_ns);
}

bool profi_blame_host(struct profi_search *search, uint32_t rank, const struct profi_row *stage,
		      double excess_ns)
{
	const struct profi_spread *spread = search->order->profile->spread;
	const char *host = host_of(search, rank);
	struct profi_rank_bin here = {0}, others = {0};
	struct profi_ranges ranks = {0};
	struct profi_finding *finding;
	double lead_ns;

	for (uint32_t i = 0; host && i < spread->count; i++) {
		const struct profi_rank_bin *bin = &spread->bins[i];
		bool is_here = bin->ranks && profi_text(search->order->profile, bin->host) == host;

		profi_rank_bin_merge(is_here ? &here : &others, bin);
		if (is_here)
			profi_ranges_add(&ranks, bin->busiest, bin->busiest);
	}
	lead_ns = (double)profi_since(here.work.most_ns, others.work.most_ns);
	if (here.ranks < 2 || spread->shift || lead_ns < search->least_ns ||
	    (double)profi_since(here.work.least_ns, others.work.most_ns) < ALIKE * lead_ns)
		return false;
	finding = profi_finding_add(search, PROFI_SLOW_HOST,
				    profi_cause_on(search, rank, stage, excess_ns), lead_ns);
	finding->rank = rank;
	profi_finding_say(
		finding,
		"Host %.64s holds up the others: its %s each take at least %s outside MPI, "
		"and no other rank over %s. Rank %" PRIu32 " ",
		profi_show(host).text, profi_ranges_text(&ranks, "rank").text,
		profi_figure_time((double)here.work.least_ns).text,
		profi_figure_time((double)others.work.most_ns).text, rank);
	say_work(search, finding, profi_cause_on(search, rank, stage, excess_ns));
	profi_finding_say(finding, ". Look at its load, its clock rate and how ranks are bound.");
	profi_finding_advise(search, finding, "A host as quick as the others");
	return true;
}

bool profi_blame_program(struct profi_search *search, const struct profi_efficiency *run,
			 double left_ns)
{
	uint32_t rank = profi_spread_total(search->order->profile->spread).busiest;
	double ns = run->most_work_ns - run->mean_work_ns;
	struct profi_ranges ranks = {0};
	struct profi_finding *finding;

	if (!search->order->profile->spread || ns < search->least_ns || left_ns < ns / 2)
		return false;
	finding = profi_finding_add(search, PROFI_SLOW_RANK, NULL, profi_smaller(ns, left_ns));
	if (find_behind(search->order->profile->spread, run->mean_work_ns + ALIKE * ns, &ranks) <
	    2) {
		finding->rank = rank;
		profi_finding_say(finding, "Rank %" PRIu32 " holds up the others: it takes", rank);
	} else {
		profi_finding_say(finding,
				  "One part of the job holds up the others: its %s each take up to",
				  profi_ranges_text(&ranks, "rank").text);
	}
	profi_finding_say(finding,
			  " %s outside MPI, against a mean of %s, though no one stage is uneven.",
			  profi_figure_time(run->most_work_ns).text,
			  profi_figure_time(run->mean_work_ns).text);
	profi_say_waiting(search, finding, NULL);
	profi_finding_advise(search, finding, "More ranks for its part of the job");
	return true;
}
