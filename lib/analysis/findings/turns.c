/* SPDX-License-Identifier: MIT */
#include "analysis/findings/turns.h"

#include <inttypes.h>

#include "analysis/findings/blame.h"
#include "analysis/findings/waiting.h"

#define PROFI_MOVING_IMBALANCE PROFI_FINDING_KIND("moving_imbalance")

#define MOST_MPI_SHARE 0.2 /* in more, an event's lengths say more of waiting than of work */

enum {
	QUARTERS = 4
};

/* The mean of the longest calls, which are one in so many. */
static double mean_of_longest_ns(const struct profi_row *row, double one_in)
{
	const struct profi_histogram *histogram = &row->durations_ns;
	double all = profi_figure_of(row, PROFI_CALLS) / one_in, left = all, sum = 0;

	for (uint32_t i = histogram->length; i-- && left > 0;) {
		double count = (double)histogram->buckets[i].count;

		count = profi_smaller(count, left);
		sum += count * (double)histogram->buckets[i].low;
		left -= count;
	}
	return all > left ? sum / (all - left) : 0;
}

/* A change that all ranks go through together makes none of them wait. */
static double common_change_ns(const struct profi_row *row)
{
	uint32_t length = row->course ? profi_course_length(row->course) : 0;
	double most = profi_mean_call_ns(row);

	for (uint32_t i = 0; length && i < QUARTERS; i++) {
		double ns = profi_time_per_call(profi_course_sum(row->course, length * i / QUARTERS,
								 length * (i + 1) / QUARTERS));

		most = profi_larger(ns, most);
	}
	return most - profi_mean_call_ns(row);
}

/* The waiting there would be if the ranks took turns at the longest calls; less if that is far more
 * than there is. */
static double waiting_from(const struct profi_search *search, const struct profi_row *row,
			   const void *left_ns)
{
	double left = *(const double *)left_ns, ranks = profi_ranks_of(search, row), ns;

	if (profi_figure_of(row, PROFI_MPI_TIME) >
		    MOST_MPI_SHARE * profi_figure_of(row, PROFI_TIME) ||
	    profi_figure_of(row, PROFI_RANKS) < ranks || profi_calls_per_thread(row) < 2)
		return 0;
	ns = profi_calls_per_thread(row) *
	     (mean_of_longest_ns(row, ranks) - profi_mean_call_ns(row) - common_change_ns(row));
	/* One rank that is always behind spreads the calls too. */
	if (profi_figure_of(row, PROFI_WALL) - profi_figure_of(row, PROFI_RANK_TIME) / ranks >
	    0.7 * ns)
		return 0;
	return ns > 2 * left ? left / 2 + left * left / ns : profi_smaller(ns, left);
}

static void say_waits(const struct profi_search *search, struct profi_finding *finding,
		      const struct profi_row *cause)
{
	const struct profi_row *waits = profi_longest_wait(search, cause, finding->saves_ns);

	profi_finding_say(
		finding, " For that, ranks wait for %s of the run",
		profi_figure_share(finding->saves_ns, (double)search->order->summary.elapsed_ns)
			.text);
	if (waits)
		profi_finding_say(finding, ", most of all in %s",
				  profi_row_title(search, waits).text);
	profi_finding_say(finding, ".");
}

/* Whether what lies outside the innermost events is too little to cause the waiting. */
static bool is_work_in_events(const struct profi_search *search, double left_ns)
{
	const struct profi_order *order = search->order;
	double ranks = (double)order->summary.ranks, ns = 0;

	for (uint32_t i = 0; i < order->stage_count; i++)
		ns += profi_figure_of(order->stages[i].total, PROFI_SELF);
	for (uint32_t i = 0; i < order->event_count; i++) {
		const struct profi_row *row = profi_order_event(order, i);

		if (row->values[PROFI_SELF].count < row->values[PROFI_TIME].count)
			ns += profi_figure_of(row, PROFI_SELF);
	}
	return 2 * (ranks - 1) * ns / ranks < left_ns;
}

static void blame_event(struct profi_search *search, const struct profi_row *row, double left_ns)
{
	struct profi_finding *finding =
		profi_finding_add(search, PROFI_MOVING_IMBALANCE, row, left_ns);

	if (row)
		profi_finding_say(finding,
				  "The slowest rank changes from step to step, most likely in %s, "
				  "whose calls "
				  "take from %s to %s.",
				  profi_row_title(search, row).text,
				  profi_figure_time(profi_figure_of(row, PROFI_MIN)).text,
				  profi_figure_time(profi_figure_of(row, PROFI_MAX)).text);
	else if (is_work_in_events(search, left_ns))
		profi_finding_say(
			finding,
			"Ranks wait for each other in turn, though no event's calls differ "
			"much: they may work one after the other, or one may have more to "
			"transfer.");
	else
		profi_finding_say(finding,
				  "The slowest rank changes from step to step, and no event shows "
				  "where: put events around the work between MPI calls.");
	say_waits(search, finding, row);
	profi_finding_advise(search, finding, "Even shares in each step");
}

static bool blame_sender(struct profi_search *search, double left_ns)
{
	const struct profi_row *waits = NULL, *cause;
	uint32_t receiver = PROFI_NONE, sender = PROFI_NONE;
	struct profi_finding *finding;

	for (uint32_t i = 0; i < search->order->event_count && sender == PROFI_NONE; i++) {
		waits = profi_order_event(search->order, i);
		if (profi_is_mpi_call(search->order->profile, waits) &&
		    3 * profi_figure_of(waits, PROFI_MPI_WAIT) >=
			    left_ns * profi_ranks_of(search, waits))
			sender = profi_sender_to(search, waits, &receiver);
	}
	if (sender == PROFI_NONE)
		return false;
	cause = profi_innermost(search, profi_excess_of, &sender, left_ns / 4);
	finding = profi_finding_add(search, PROFI_LATE_SENDER, cause, left_ns);
	finding->rank = sender;
	profi_finding_say(
		finding, "Rank %" PRIu32 " sends late to rank %" PRIu32 ", which spends %s in %s",
		sender, receiver, profi_figure_time(profi_figure_of(waits, PROFI_WALL)).text,
		profi_row_title(search, waits).text);
	if (cause)
		profi_finding_say(finding, " while the sender is in %s",
				  profi_row_title(search, cause).text);
	profi_finding_say(finding, ".");
	profi_finding_advise(search, finding,
			     "Sending earlier, or working while the message comes,");
	return true;
}

static double excess_of_another(const struct profi_search *search, const struct profi_row *row,
				const void *blamed)
{
	uint32_t rank = (uint32_t)row->values[PROFI_BUSIEST_RANK].count;

	return rank == *(const uint32_t *)blamed ? 0 : profi_excess_of(search, row, &rank);
}

/* Ranks that are each behind in an event of their own even out over a stage. */
static bool blame_ranks(struct profi_search *search, double left_ns, uint32_t blamed)
{
	int found = 0;

	for (; found < 2 && left_ns >= search->least_ns; found++) {
		const struct profi_row *row =
			profi_innermost(search, excess_of_another, &blamed, search->least_ns);
		double ns;

		if (!row)
			break;
		blamed = (uint32_t)row->values[PROFI_BUSIEST_RANK].count;
		ns = profi_excess_of(search, row, &blamed);
		profi_blame_rank(search, blamed, row, profi_smaller(ns, left_ns));
		left_ns -= ns;
	}
	return found;
}

void profi_search_turns(struct profi_search *search, double left_ns, uint32_t blamed)
{
	const struct profi_row *row = profi_innermost(search, waiting_from, &left_ns, left_ns / 2);

	if (row || !(blame_sender(search, left_ns) || blame_ranks(search, left_ns, blamed)))
		blame_event(search, row, left_ns);
}
