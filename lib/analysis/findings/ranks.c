/* SPDX-License-Identifier: MIT */
/* Sharing out the time that ranks are idle among those that have more work than the others. */
#include "analysis/findings/blame.h"
#include "analysis/findings/turns.h"

/* Ranks that pause for different times have different totals, whatever their work. */
static bool has_pauses(const struct profi_search *search)
{
	return (double)search->order->summary.paused_ns > search->least_ns;
}

/* How long the mean rank is idle: in MPI for another, or done early. */
static double idle_ns(const struct profi_search *search, const struct profi_efficiency *run)
{
	const struct profi_rank_bin all = profi_spread_total(search->order->profile->spread);

	if (search->order->totals.flags & PROFI_LACKS_WAIT || !all.ranks)
		return run->most_work_ns - run->mean_work_ns;
	if (has_pauses(search))
		return profi_figure_of(&search->order->totals, PROFI_MPI_WAIT) / run->ranks;
	return (profi_figure_of(&search->order->totals, PROFI_MPI_WAIT) - (double)all.time.sum_ns) /
		       run->ranks +
	       run->time_ns;
}

/* The rank's excess over the stages that are not blamed on another, and the stage that has most of
 * it. */
static double excess_in_stages(const struct profi_search *search, uint32_t rank, uint32_t blamed,
			       const struct profi_row **stage)
{
	double sum = 0, most = 0;

	for (uint32_t i = 0; i < search->order->stage_count; i++) {
		const struct profi_row *row = search->order->stages[i].total;
		double ns = profi_excess_of(search, row, &rank);

		if (row->values[PROFI_BUSIEST_RANK].count == blamed)
			continue;
		sum += ns;
		if (ns > most) {
			most = ns;
			*stage = row;
		}
	}
	return sum;
}

/* Of the busiest ranks of the stages that matter, the one with the most excess. */
static uint32_t find_busiest(const struct profi_search *search, uint32_t blamed)
{
	uint32_t busiest = PROFI_NONE;
	double most = 0;

	for (uint32_t i = 0; i < search->order->stage_count; i++) {
		const struct profi_row *stage = search->order->stages[i].total;
		uint32_t rank = (uint32_t)stage->values[PROFI_BUSIEST_RANK].count;
		double ns = rank != blamed && profi_figure_of(stage, PROFI_WALL) >=
						      search->run_ns / 1000
				    ? excess_in_stages(search, rank, blamed, &stage)
				    : 0;

		if (ns > most) {
			most = ns;
			busiest = rank;
		}
	}
	return busiest;
}

/* Runs that were merged may differ in their ranks, and in which one was slow. */
void profi_search_ranks(struct profi_search *search)
{
	const struct profi_efficiency run = profi_run_efficiency(search->order);
	double left_ns = idle_ns(search, &run);
	uint32_t blamed = PROFI_NONE;

	if (!run.has_ranks || search->order->profile->runs.count != 1)
		return;
	for (int i = 0; i < 2; i++) {
		uint32_t rank = find_busiest(search, blamed);
		const struct profi_row *stage = NULL;
		double ns = excess_in_stages(search, rank, blamed, &stage);

		if (!stage || profi_smaller(ns, left_ns) < search->least_ns)
			break;
		/* It may be ahead in other events, and a coupled job's other programs wait too. */
		ns = profi_larger(
			ns,
			profi_excess_of(search, profi_cause_on(search, rank, stage, ns), &rank));
		if (!i && rank == profi_spread_total(search->order->profile->spread).busiest)
			ns = profi_larger(ns, run.most_work_ns - run.mean_work_ns);
		ns = profi_smaller(ns, left_ns);
		if (!profi_blame_host(search, rank, stage, ns))
			profi_blame_rank(search, rank, stage, ns);
		blamed = rank;
		left_ns -= ns;
	}
	if (blamed == PROFI_NONE && profi_blame_program(search, &run, left_ns))
		left_ns -= run.most_work_ns - run.mean_work_ns;
	/* Uneven work can keep the others waiting only for as long as it lasts. */
	left_ns = profi_smaller(left_ns, (run.ranks - 1) * run.mean_work_ns);
	if (left_ns >= search->least_ns)
		profi_search_turns(search, left_ns, blamed);
}
