/* SPDX-License-Identifier: MIT */
#include "analysis/findings.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "analysis/own_time.h"
#include "analysis/shares.h"
#include "base/units.h"
#include "prof.h"
#include "profile/programs.h"

#define LEAST_RUN_NS 10000000 /* in a shorter run there is nothing to gain */
#define LEAST_HOT_SHARE 0.25
#define LEAST_CLOSE_PART 0.8 /* of the hottest event, for the next to be named too */
#define LEAST_IMBALANCE 1.1
#define LEAST_LOST_SHARE 0.05
#define EXPLAINING_PART 0.8 /* of an imbalance, for an inner event to be named as its cause */
#define LEAST_CALL_IN_PAIRS 10
#define LEAST_OVERHEAD_SHARE 0.01

static double figure(const struct profi_row *row, enum profi_metric_id id)
{
	return (double)row->values[id].count;
}

static void begin(struct profi_finding *finding, enum profi_finding_kind kind,
		  const struct profi_order *order, uint32_t event)
{
	const struct profi_row *row = profi_order_event(order, event);

	*finding = (struct profi_finding){
		.kind = kind, .event = event, .name = profi_text(order->profile, row->name)};
	if (order->stage_count > 1)
		finding->stage_name = profi_text(order->profile, row->stage);
}

__attribute__((format(printf, 2, 3))) static void claim(struct profi_finding *finding,
							const char *format, ...)
{
	size_t length = strlen(finding->claim);
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(finding->claim + length, sizeof finding->claim - length, format, arguments);
	va_end(arguments);
}

static uint64_t ranks_of_program(const struct profi_order *order, const struct profi_row *row)
{
	return profi_stage_ranks(order->profile, profi_text(order->profile, row->stage));
}

/* A rank of its program that never started the event counts, with no time. */
static double mean_rank_ns(const struct profi_order *order, const struct profi_row *row)
{
	return figure(row, PROFI_RANK_TIME) / (double)ranks_of_program(order, row);
}

static double mean_mpi_ns(const struct profi_order *order)
{
	return order->times.mpi_ns / (double)order->summary.ranks;
}

/* What the slowest rank would save if all took the mean; 0 where that is no fault of the event. */
static double lost_ns(const struct profi_order *order, uint32_t event)
{
	const struct profi_row *row = profi_order_event(order, event);
	bool on_all = row->values[PROFI_RANKS].count >= ranks_of_program(order, row);
	double least = on_all ? figure(row, PROFI_MIN_RANK) : 0;
	double uneven = figure(row, PROFI_RANK_TIME) - least * figure(row, PROFI_RANKS);
	double mean = mean_rank_ns(order, row);
	double lost = figure(row, PROFI_WALL) - mean;
	uint64_t known_mpi = profi_event_mpi_ns(order, event);
	double mpi =
		known_mpi && order->goes_by_wall ? (double)known_mpi : figure(row, PROFI_MPI_TIME);

	/* Where MPI accounts for the spread, the long ranks are those that wait. */
	if (profi_is_mpi_call(order->profile, row) || 2 * mpi >= uneven)
		return 0;
	/* Ranks with different jobs are no fault while none waits. */
	if (!on_all && 2 * mean_mpi_ns(order) < lost)
		return 0;
	return figure(row, PROFI_WALL) >= LEAST_IMBALANCE * mean ? lost : 0;
}

/* An imbalance shows in every event around its cause, and the cause is the shortest of them. */
static uint32_t choose_imbalanced(const struct profi_order *order)
{
	double most = LEAST_LOST_SHARE * (double)order->summary.elapsed_ns;
	uint32_t chosen = PROFI_NONE;

	for (uint32_t i = 0; i < order->event_count; i++) {
		double lost = lost_ns(order, i);

		if (lost > most) {
			most = lost;
			chosen = i;
		}
	}
	for (uint32_t i = 0; chosen != PROFI_NONE && i < order->event_count; i++) {
		const struct profi_row *row = profi_order_event(order, i);
		const struct profi_row *outer = profi_order_event(order, chosen);

		if (row->stage == outer->stage && lost_ns(order, i) >= EXPLAINING_PART * most &&
		    figure(row, PROFI_SLOWEST_RANK) == figure(outer, PROFI_SLOWEST_RANK) &&
		    figure(row, PROFI_WALL) < figure(outer, PROFI_WALL))
			chosen = i;
	}
	return chosen;
}

/* Runs that were merged may differ in their ranks, and in which one was slow. */
static bool find_imbalance(const struct profi_order *order, struct profi_finding *finding)
{
	bool has_ranks = order->summary.ranks > 1 && order->profile->runs.count == 1;
	uint32_t event = has_ranks ? choose_imbalanced(order) : PROFI_NONE;
	double elapsed = (double)order->summary.elapsed_ns;
	const struct profi_row *row;

	if (event == PROFI_NONE)
		return false;
	row = profi_order_event(order, event);
	begin(finding, PROFI_FINDING_IMBALANCE, order, event);
	claim(finding, "is imbalanced: rank %" PRIu64 " takes %s against a mean of %s",
	      row->values[PROFI_SLOWEST_RANK].count,
	      profi_figure_time(figure(row, PROFI_WALL)).text,
	      profi_figure_time(mean_rank_ns(order, row)).text);
	if (mean_mpi_ns(order) > 0)
		claim(finding, ", and the mean rank spends %s in MPI",
		      profi_figure_time(mean_mpi_ns(order)).text);
	claim(finding, ". Even shares would save up to %s of the run.",
	      profi_figure_share(lost_ns(order, event), elapsed).text);
	return true;
}

static double calls_per_thread(const struct profi_row *row)
{
	return figure(row, PROFI_CALLS) / (double)profi_max(row->values[PROFI_THREADS].count, 1);
}

/* A run keeps only prof's whole cost on its busiest thread. */
static double pair_ns(const struct profi_order *order)
{
	double calls = 0;

	for (uint32_t i = 0; i < order->event_count; i++)
		calls += calls_per_thread(profi_order_event(order, i));
	return calls > 0 ? (double)order->summary.overhead_ns / calls : 0;
}

static bool is_too_short(const struct profi_row *row, double pair)
{
	return figure(row, PROFI_TIME) < LEAST_CALL_IN_PAIRS * pair * figure(row, PROFI_CALLS);
}

static bool find_too_short(const struct profi_order *order, struct profi_finding *finding)
{
	double pair = pair_ns(order);
	double most = LEAST_OVERHEAD_SHARE * (double)order->summary.elapsed_ns;
	uint32_t event = PROFI_NONE;
	const struct profi_row *row;

	for (uint32_t i = 0; i < order->event_count; i++) {
		row = profi_order_event(order, i);
		if (pair * calls_per_thread(row) > most && is_too_short(row, pair) &&
		    !(row->flags & PROF_INFO_ESTIMATED) &&
		    !profi_is_mpi_call(order->profile, row)) {
			most = pair * calls_per_thread(row);
			event = i;
		}
	}
	if (event == PROFI_NONE)
		return false;
	row = profi_order_event(order, event);
	begin(finding, PROFI_FINDING_TOO_SHORT, order, event);
	claim(finding,
	      "is too short to time well: %s calls of %s each, whose timing takes about %s of the "
	      "run. Time the loop around it instead.",
	      profi_figure_count(row->values[PROFI_CALLS].count).text,
	      profi_figure_time(figure(row, PROFI_TIME) / figure(row, PROFI_CALLS)).text,
	      profi_figure_share(most, (double)order->summary.elapsed_ns).text);
	return true;
}

static double own_ns(const struct profi_order *order, uint32_t event)
{
	const struct profi_row *row = event == PROFI_NONE ? NULL : profi_order_event(order, event);

	return row ? (double)profi_own_wall_ns(order, row) : 0;
}

static uint32_t hottest_but(const struct profi_order *order, uint32_t excluded)
{
	uint32_t event = PROFI_NONE;

	for (uint32_t i = 0; i < order->event_count; i++) {
		if (i != excluded && own_ns(order, i) > own_ns(order, event))
			event = i;
	}
	return event;
}

static double all_time_ns(const struct profi_order *order)
{
	double elapsed = (double)order->summary.elapsed_ns;

	return order->times.whole_ns > elapsed ? order->times.whole_ns : elapsed;
}

/* An imbalance, unless it is NULL, has already explained its event and the waits for it. */
static bool is_explained(const struct profi_order *order, const struct profi_finding *imbalance,
			 uint32_t event)
{
	const struct profi_row *row = profi_order_event(order, event);

	return is_too_short(row, pair_ns(order)) ||
	       (imbalance && (imbalance->event == event || profi_is_mpi_call(order->profile, row)));
}

static void name_hot(struct profi_finding *finding, enum profi_finding_kind kind,
		     const struct profi_order *order, uint32_t event)
{
	const struct profi_row *row = profi_order_event(order, event);
	uint64_t calls = row->values[PROFI_CALLS].count;

	begin(finding, kind, order, event);
	claim(finding, "is %s: %s of all time is its own, %s%s in %s call%s.",
	      kind == PROFI_FINDING_HOTTEST ? "the hottest event" : "close behind",
	      profi_figure_share(own_ns(order, event), all_time_ns(order)).text,
	      row->flags & PROF_INFO_ESTIMATED ? "an estimated " : "",
	      profi_figure_time(own_ns(order, event)).text, profi_figure_count(calls).text,
	      calls == 1 ? "" : "s");
}

/* Gives the number of events named. That a run's only event is its hottest is no news. */
static uint32_t find_hottest(const struct profi_order *order, const struct profi_finding *imbalance,
			     struct profi_finding *found)
{
	uint32_t first = hottest_but(order, PROFI_NONE), second = hottest_but(order, first);

	if (second == PROFI_NONE || own_ns(order, first) < LEAST_HOT_SHARE * all_time_ns(order) ||
	    is_explained(order, imbalance, first))
		return 0;
	name_hot(&found[0], PROFI_FINDING_HOTTEST, order, first);
	if (own_ns(order, second) < LEAST_CLOSE_PART * own_ns(order, first) ||
	    is_explained(order, imbalance, second))
		return 1;
	name_hot(&found[1], PROFI_FINDING_RUNNER_UP, order, second);
	return 2;
}

uint32_t profi_findings_find(const struct profi_order *order,
			     struct profi_finding found[PROFI_MOST_FINDINGS])
{
	uint32_t count = 0;

	if (order->summary.elapsed_ns < LEAST_RUN_NS)
		return 0;
	count += find_imbalance(order, &found[count]);
	count += find_hottest(order, count ? found : NULL, &found[count]);
	count += find_too_short(order, &found[count]);
	return count;
}
