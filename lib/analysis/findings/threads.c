/* SPDX-License-Identifier: MIT */
/* Threads with unequal shares, and work that leaves a team idle. */
#include "analysis/efficiency.h"
#include "analysis/findings/search.h"
#include "analysis/shares.h"

#define PROFI_UNEQUAL_THREADS PROFI_FINDING_KIND("unequal_threads")
#define PROFI_SERIAL_PART PROFI_FINDING_KIND("serial_part")

#define EXPLAINING_PART 0.7

static double team_size(const struct profi_row *row)
{
	return profi_figure_of(row, PROFI_TEAM_THREADS) /
	       (double)profi_max(row->values[PROFI_TEAM_TIME].count, 1);
}

/* How much shorter the regions inside a row would be, on the mean rank, with even shares. */
static double idle_in_regions(const struct profi_search *search, const struct profi_row *row,
			      const void *unused)
{
	const struct profi_team_times team =
		profi_team_times(row->values, profi_figure_of(row, PROFI_WORK));
	double idle = profi_larger(team.offered_ns - team.work_ns, 0);

	(void)unused;
	return team_size(row) > 1 ? idle / team_size(row) / profi_ranks_of(search, row) : 0;
}

/* The same for an event that threads of any kind are in side by side. */
static double idle_in_event(const struct profi_search *search, const struct profi_row *row,
			    const void *unused)
{
	const char *name = profi_text(search->order->profile, row->name);
	double ranks = profi_figure_of(row, PROFI_RANKS),
	       threads = profi_figure_of(row, PROFI_THREADS);

	(void)unused;
	if (threads <= ranks || row->values[PROFI_MPI_TIME].count ||
	    profi_thread_imbalance(search->order, name, row->values, row->flags) <= 0 ||
	    profi_name_begins(search, row, "omp ") || search->order->profile->runs.count > 1)
		return 0;
	/* The longest thread is that of any rank, and ranks that differ are another matter. */
	return (profi_figure_of(row, PROFI_RANK_TIME) / ranks) *
		       (profi_figure_of(row, PROFI_MAX_THREAD) / profi_figure_of(row, PROFI_WALL)) -
	       profi_figure_of(row, PROFI_TIME) / threads;
}

static void find_unequal(struct profi_search *search)
{
	double in_regions = idle_in_regions(search, &search->order->totals, NULL);
	const struct profi_row *row =
		profi_innermost(search, idle_in_event, NULL, search->least_ns);
	struct profi_finding *finding;

	if (row && idle_in_event(search, row, NULL) >= EXPLAINING_PART * in_regions) {
		finding = profi_finding_add(search, PROFI_UNEQUAL_THREADS, row,
					    idle_in_event(search, row, NULL));
		profi_finding_say(finding,
				  "Threads have unequal shares of %s: the longest takes %s, "
				  "against a mean of %s.",
				  profi_row_title(search, row).text,
				  profi_figure_time(profi_figure_of(row, PROFI_MAX_THREAD)).text,
				  profi_figure_time(profi_figure_of(row, PROFI_TIME) /
						    profi_figure_of(row, PROFI_THREADS))
					  .text);
	} else if (in_regions >= search->least_ns) {
		row = profi_innermost(search, idle_in_regions, NULL, in_regions / 2);
		finding = profi_finding_add(search, PROFI_UNEQUAL_THREADS, row,
					    row ? idle_in_regions(search, row, NULL) : in_regions);
		profi_finding_say(finding,
				  "Threads have unequal shares of the parallel regions%s%s",
				  row ? " in " : "", row ? profi_row_title(search, row).text : "");
		row = row ? row : &search->order->totals;
		profi_finding_say(finding, ": they have work for %s of the time there.",
				  profi_figure_share(profi_figure_of(row, PROFI_TEAM_WORK),
						     profi_figure_of(row, PROFI_TEAM_THREADS))
					  .text);
	} else {
		return;
	}
	profi_finding_advise(search, finding, "Even shares, as from a dynamic schedule,");
}

static double serial_in(const struct profi_search *search, const struct profi_row *row,
			const void *unused)
{
	(void)unused;
	/* Threads that were in it side by side were in a region around it. */
	if (profi_figure_of(row, PROFI_TIME) > 1.1 * profi_figure_of(row, PROFI_RANK_TIME) ||
	    profi_name_begins(search, row, "omp "))
		return 0;
	return (double)profi_since(row->values[PROFI_WORK].count,
				   row->values[PROFI_TEAM_TIME].count) /
	       profi_ranks_of(search, row);
}

static void find_serial(struct profi_search *search)
{
	const struct profi_efficiency run = profi_run_efficiency(search->order);
	double threads = team_size(&search->order->totals), ns,
	       gain = 1 - 1 / (threads > 1 ? threads : 1);
	const struct profi_row *row;
	struct profi_finding *finding;

	if (!run.is_known || !run.has_threads)
		return;
	ns = run.mean_work_ns -
	     profi_figure_of(&search->order->totals, PROFI_TEAM_TIME) / run.ranks;
	if (ns * gain < search->least_ns)
		return;
	row = profi_innermost(search, serial_in, NULL, ns / 2);
	if (row && serial_in(search, row, NULL) < ns)
		ns = serial_in(search, row, NULL);
	finding = profi_finding_add(search, PROFI_SERIAL_PART, row, ns * gain);
	profi_finding_say(finding,
			  "%s runs for %s outside any parallel region, on one of %.3g threads.",
			  row ? profi_row_title(search, row).text : "The program",
			  profi_figure_time(ns).text, threads);
	profi_finding_advise(search, finding, "Sharing that work among them");
}

void profi_search_threads(struct profi_search *search)
{
	find_unequal(search);
	find_serial(search);
}
