/* SPDX-License-Identifier: MIT */
/* Events that are badly placed: too short to time, or around too little of the run. */
#include <prof.h>
#include <string.h>

#include "analysis/findings/search.h"
#include "profile/programs.h"

#define PROFI_TOO_SHORT PROFI_FINDING_KIND("too_short")
#define PROFI_OUTSIDE_EVENTS PROFI_FINDING_KIND("outside_events")

#define LEAST_CALL_IN_PAIRS 10
#define LEAST_OVERHEAD_SHARE 0.01
#define LEAST_SHARE_OF_FUNCTION 0.1
#define MOST_FUNCTIONS 3
#define TITLE_COLUMNS 56

/* A run keeps only prof's whole cost on its busiest thread. */
static double pair_ns(const struct profi_order *order)
{
	double calls = 0;

	for (uint32_t i = 0; i < order->event_count; i++)
		calls += profi_calls_per_thread(profi_order_event(order, i));
	return calls > 0 ? (double)order->summary.overhead_ns / calls : 0;
}

static void find_too_short(struct profi_search *search)
{
	const struct profi_order *order = search->order;
	double pair = pair_ns(order), most = LEAST_OVERHEAD_SHARE * search->run_ns;
	const struct profi_row *chosen = NULL;
	struct profi_finding *finding;

	for (uint32_t i = 0; i < order->event_count; i++) {
		const struct profi_row *row = profi_order_event(order, i);

		if (pair * profi_calls_per_thread(row) > most &&
		    profi_mean_call_ns(row) < LEAST_CALL_IN_PAIRS * pair &&
		    !(row->flags & PROF_INFO_ESTIMATED) &&
		    !profi_is_mpi_call(order->profile, row)) {
			most = pair * profi_calls_per_thread(row);
			chosen = row;
		}
	}
	if (!chosen)
		return;
	finding = profi_finding_add(search, PROFI_TOO_SHORT, chosen, most);
	profi_finding_say(finding, "%s is too short to time well: %s calls of %s each.",
			  profi_row_title(search, chosen).text,
			  profi_figure_count(chosen->values[PROFI_CALLS].count).text,
			  profi_figure_time(profi_mean_call_ns(chosen)).text);
	profi_finding_advise(search, finding, "Timing the loop around it instead");
}

/* Other threads' events may cover a wait of the main one. A stage of its own names time as well. */
static double uncovered_ns(const struct profi_order *order, const struct profi_stage_view *stage)
{
	const union profi_value *total = stage->total->values;
	uint64_t covered = 0;

	if (strcmp(profi_stage_own_name(order->profile, stage->name), "main") != 0)
		return 0;
	for (uint32_t i = stage->first_node; i < stage->end_node; i++)
		if (order->nodes[i].parent == PROFI_NONE)
			covered += profi_order_path(order, i)->values[PROFI_RANK_TIME].count;
	return (double)profi_min(total[PROFI_SELF].count,
				 profi_since(total[PROFI_RANK_TIME].count, covered));
}

static double running_ns(const struct profi_order *order, const struct profi_spot_group *group)
{
	const struct profi_spot *spots = order->spots[PROFI_HOT_SPOT].spots;
	uint64_t ns = 0;

	for (uint32_t i = group ? group->first : 0; group && i < group->end; i++)
		ns += profi_spot_is_no_code(&spots[i]) ? 0 : spots[i].figures.ns;
	return (double)ns;
}

/* Gives how many there are to name, and names them unless the finding is NULL. */
static int say_functions(const struct profi_order *order, struct profi_finding *finding,
			 const struct profi_spot_group *group)
{
	const double all_ns = running_ns(order, group);
	char title[4 * TITLE_COLUMNS];
	int named = 0;

	for (uint32_t i = group->first; i < group->end && named < MOST_FUNCTIONS; i++) {
		const struct profi_spot *spot = &order->spots[PROFI_HOT_SPOT].spots[i];

		if (spot->function == PROFI_NONE || profi_spot_is_no_code(spot) ||
		    !profi_spot_has_share(spot, group) ||
		    (double)spot->figures.ns < LEAST_SHARE_OF_FUNCTION * all_ns)
			continue;
		if (finding)
			profi_finding_say(finding, "%s %s (~%.0f%%)",
					  named ? "," : " The samples there are in",
					  profi_spot_title(order->profile, spot, title,
							   sizeof title, TITLE_COLUMNS),
					  100 * (double)spot->figures.ns / all_ns);
		named++;
	}
	return named;
}

/* A program that has only its runtimes' rows did not mean to cover the run, but may be told how. */
static void find_outside(struct profi_search *search)
{
	const struct profi_order *order = search->order;
	double ranks = (double)profi_max(order->summary.ranks, 1), ns = 0;
	const struct profi_row *stage = NULL;
	const struct profi_spot_group *group;
	struct profi_finding *finding;
	int named;

	for (uint32_t i = 0; i < order->stage_count; i++) {
		double part = uncovered_ns(order, &order->stages[i]) / ranks;

		stage = part > 0 && !stage ? order->stages[i].total : stage;
		ns += part;
	}
	ns -= (double)order->summary.paused_ns;
	if (2 * ns <= search->run_ns || !stage)
		return;
	group = profi_spot_group_of(&order->spots[PROFI_HOT_SPOT], stage->stage, PROFI_NONE);
	named = group ? say_functions(order, NULL, group) : 0;
	if (!named && !profi_profile_has_own_events(order->profile))
		return;
	finding = profi_finding_add(search, PROFI_OUTSIDE_EVENTS, stage, 0);
	profi_finding_say(finding, "%s of the run (%s) is outside any event%s",
			  profi_figure_share(ns, (double)order->summary.elapsed_ns).text,
			  profi_figure_time(ns).text,
			  group ? "." : ", so the profile cannot say where it goes.");
	if (group && 2 * running_ns(order, group) < ns * ranks)
		profi_finding_say(
			finding,
			" For most of that the program was not running, or was in the kernel.");
	if (named) {
		say_functions(order, finding, group);
		profi_finding_say(finding, ". Put events around %s, or the loops that call %s.",
				  named > 1 ? "those" : "that", named > 1 ? "them" : "it");
	} else {
		profi_finding_say(
			finding, " Put events around the rest of the work%s.",
			order->profile->hot_spots.count ? "" : ", which PROF_HOTSPOTS=200 finds");
	}
}

void profi_search_timing(struct profi_search *search)
{
	find_too_short(search);
	find_outside(search);
}
