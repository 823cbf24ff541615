/* SPDX-License-Identifier: MIT */
/*
 * Time lost to uneven work shows in the MPI calls in which the other ranks wait. So an event takes
 * over as much of that waiting as its busiest rank's lead explains.
 */
#include "analysis/scale/split.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/efficiency.h"
#include "analysis/findings/findings.h"
#include "analysis/findings/search.h"
#include "analysis/own_time.h"
#include "analysis/shares.h"
#include "base/heap.h"

#define ALONE 0.95 /* of the lead that a rank would have if it did all of the work */

/* Of one row, without nested events, and summed over ranks. */
struct account {
	double own_ns;
	double lead_ns; /* how long the other ranks would wait for the busiest */
	double idle_ns; /* the part of its own time that even threads would save */
	double ranks;   /* that could have been in it */
};

struct ledger {
	const struct profi_order *order;
	const struct profi_row *rows;
	uint32_t count;
	struct account *accounts;
	struct profi_scale_split *split;
};

static double clamped(double x, double most)
{
	return profi_larger(0, profi_smaller(x, most));
}

static double part_of(double part, double whole)
{
	return part < whole ? part / whole : 1;
}

static struct account *account_of(const struct ledger *ledger, const struct profi_row *row)
{
	return &ledger->accounts[row - ledger->rows];
}

static const struct profi_row *row_of_node(const struct profi_order *order, uint32_t node)
{
	const struct profi_path *path = profi_order_path(order, node);

	return profi_profile_event(order->profile, path->stage, path->name);
}

static bool is_named(const struct profi_profile *run, const struct profi_row *row,
		     const char *prefix)
{
	return strncmp(profi_text(run, row->name), prefix, strlen(prefix)) == 0;
}

/* Threads only wait in these, for the work of the region around them. */
static bool is_team_wait(const struct profi_profile *run, const struct profi_row *row)
{
	return is_named(run, row, "omp wait barrier") || is_named(run, row, "omp wait task") ||
	       is_named(run, row, "omp imbalance");
}

/* This and the next include nested events. */
static double lead_in(const struct profi_row *row, double ranks)
{
	return profi_larger(0, profi_figure_of(row, PROFI_MAX_WORK) * ranks -
				       profi_figure_of(row, PROFI_WORK));
}

static double idle_in(const struct profi_order *order, const struct profi_row *row)
{
	const struct profi_team_times team =
		profi_team_times(row->values, profi_figure_of(row, PROFI_WORK));
	const char *name = profi_text(order->profile, row->name);

	if (team.offered_ns > 0)
		return team.time_ns * (1 - part_of(team.work_ns, team.offered_ns));
	if (!name || !profi_thread_imbalance(order, name, row->values, row->flags))
		return 0;
	return profi_figure_of(row, PROFI_RANK_TIME) - profi_figure_of(row, PROFI_TIME) *
							       profi_figure_of(row, PROFI_RANKS) /
							       profi_figure_of(row, PROFI_THREADS);
}

static void open_account(const struct ledger *ledger, const struct profi_row *row, double ranks)
{
	struct account *account = account_of(ledger, row);

	account->ranks = ranks;
	account->lead_ns = lead_in(row, ranks);
	account->idle_ns = idle_in(ledger->order, row);
	if (!ledger->order->goes_by_wall)
		account->own_ns = profi_figure_of(row, PROFI_SELF);
}

/* The region's idle time holds that of the barriers in it, which their callers answer for. */
static void move_idle(const struct ledger *ledger, uint32_t node, struct account *to, double ns)
{
	const struct profi_order *order = ledger->order;

	to->idle_ns += ns;
	while ((node = order->nodes[node].parent) != PROFI_NONE) {
		const struct profi_row *row = row_of_node(order, node);

		if (row && row->values[PROFI_TEAM_TIME].count) {
			account_of(ledger, row)->idle_ns -= ns;
			return;
		}
	}
}

/* Takes what a path has out of its caller's account, which so never answers for its children. */
static void settle_node(const struct ledger *ledger, uint32_t node, const struct profi_row *stage,
			uint64_t own_ns)
{
	const struct profi_order *order = ledger->order;
	const struct profi_row *row = row_of_node(order, node), *above = NULL;
	struct account *caller;
	double share;

	if (order->nodes[node].parent != PROFI_NONE)
		above = row_of_node(order, order->nodes[node].parent);
	caller = account_of(ledger, above ? above : stage);
	if (!row || is_team_wait(order->profile, row)) {
		caller->own_ns += (double)own_ns;
		if (row)
			move_idle(ledger, node, caller, (double)own_ns);
		return;
	}
	share = part_of((double)profi_order_path(order, node)->values[PROFI_TIME].count,
			profi_figure_of(row, PROFI_TIME));
	account_of(ledger, row)->own_ns += (double)own_ns;
	caller->lead_ns -= share * lead_in(row, caller->ranks);
	caller->idle_ns -= share * idle_in(order, row);
}

static double mean_thread_self_ns(const struct profi_row *row)
{
	return profi_figure_of(row, PROFI_SELF) *
	       part_of(profi_figure_of(row, PROFI_RANKS), profi_figure_of(row, PROFI_THREADS));
}

/* While the last thread is in an uneven event, the others' wait shows in its caller. */
static void reclaim_idle(const struct ledger *ledger, uint32_t node)
{
	const struct profi_order *order = ledger->order;
	const uint32_t parent = order->nodes[node].parent;
	const struct profi_row *row = row_of_node(order, node);
	const struct profi_row *above = parent == PROFI_NONE ? NULL : row_of_node(order, parent);
	struct account *account;
	double ns;

	if (!row || !above || is_team_wait(order->profile, row))
		return;
	account = account_of(ledger, row);
	ns = clamped(mean_thread_self_ns(row) + account->idle_ns - account->own_ns,
		     account_of(ledger, above)->own_ns - mean_thread_self_ns(above));
	if (account->idle_ns > 0) {
		account->own_ns += ns;
		account_of(ledger, above)->own_ns -= ns;
	}
}

static bool fill_accounts(const struct ledger *ledger)
{
	const struct profi_order *order = ledger->order;
	uint64_t *own_ns = profi_flame_own_ns(order);

	for (uint32_t s = 0; own_ns && s < order->stage_count; s++) {
		const struct profi_stage_view *view = &order->stages[s];
		const struct profi_row *stage =
			profi_profile_find_row(order->profile, PROFI_ROW_STAGE, view->name, NULL);

		if (!stage)
			continue;
		open_account(ledger, stage, (double)view->ranks);
		account_of(ledger, stage)->own_ns =
			(double)own_ns[order->profile->paths.count + s] +
			profi_figure_of(stage, PROFI_FILTERED);
		for (uint32_t i = view->first_event; i < view->end_event; i++)
			open_account(ledger, profi_order_event(order, i), (double)view->ranks);
		for (uint32_t i = view->first_node; i < view->end_node; i++)
			settle_node(ledger, i, stage, order->goes_by_wall ? own_ns[i] : 0);
		for (uint32_t i = view->first_node; i < view->end_node; i++)
			reclaim_idle(ledger, i);
	}
	profi_free(own_ns);
	return own_ns;
}

/* MPI_Init is a fixed cost, and no message's. */
static bool communicates(const struct profi_profile *run, const struct profi_row *row)
{
	return profi_is_mpi_call(run, row) && !is_named(run, row, "MPI_Init");
}

/* How much longer the ranks are in a call than the quickest, as when that one is always behind. */
static double beyond_quickest_ns(const struct profi_row *row, double ranks)
{
	double least = profi_figure_of(row, PROFI_RANKS) < ranks
			       ? 0
			       : profi_figure_of(row, PROFI_MIN_RANK);

	return profi_figure_of(row, PROFI_RANK_TIME) - least * ranks;
}

/* Gives each row the time that shows in it. */
static void split_as_seen(const struct ledger *ledger)
{
	const struct profi_order *order = ledger->order;

	for (uint32_t i = 0; i < ledger->count; i++) {
		const struct profi_row *row = &ledger->rows[i];
		struct account *account = &ledger->accounts[i];
		double *ns = ledger->split->rows[i].ns, own = account->own_ns;

		account->lead_ns = clamped(account->lead_ns, own * (account->ranks - 1));
		if (communicates(order->profile, row)) {
			bool lacks_wait = row->flags & PROFI_LACKS_WAIT && order->summary.ranks > 1;

			ns[PROFI_SCALE_WAITING] =
				lacks_wait ? clamped(beyond_quickest_ns(row, account->ranks), own)
					   : own * part_of(profi_figure_of(row, PROFI_MPI_WAIT),
							   profi_figure_of(row, PROFI_TIME));
			ns[PROFI_SCALE_TRANSFER] = own - ns[PROFI_SCALE_WAITING];
			ledger->split->lacks_wait |= lacks_wait;
			account->lead_ns = 0;
		} else {
			ns[PROFI_SCALE_IMBALANCE] = clamped(account->idle_ns, own);
			ns[PROFI_SCALE_SERIAL] = own - ns[PROFI_SCALE_IMBALANCE];
		}
	}
}

static double waiting_in(const struct ledger *ledger, uint32_t i)
{
	return ledger->split->rows[i].ns[PROFI_SCALE_WAITING];
}

static double uneven_waiting_in(const struct ledger *ledger, uint32_t i)
{
	return clamped(beyond_quickest_ns(&ledger->rows[i], ledger->accounts[i].ranks),
		       waiting_in(ledger, i));
}

/* Takes up to so much waiting from the MPI calls, by what each offers. Gives what it got. */
static double take_from_calls(const struct ledger *ledger, double wanted_ns,
			      double (*offer)(const struct ledger *, uint32_t))
{
	double offered = 0;

	for (uint32_t i = 0; i < ledger->count; i++)
		offered += offer(ledger, i);
	for (uint32_t i = 0; i < ledger->count; i++)
		ledger->split->rows[i].ns[PROFI_SCALE_WAITING] -=
			offer(ledger, i) * part_of(wanted_ns, offered);
	return profi_smaller(wanted_ns, offered);
}

static double take_waiting(const struct ledger *ledger, double wanted_ns)
{
	double got = profi_smaller(wanted_ns, ledger->split->ended_ns);

	ledger->split->ended_ns -= got;
	got += take_from_calls(ledger, wanted_ns - got, uneven_waiting_in);
	return got + take_from_calls(ledger, wanted_ns - got, waiting_in);
}

/* A lead costs only as far as others do wait: they may have work of another kind meanwhile. */
static void charge_leads(const struct ledger *ledger)
{
	double leads = 0, share;

	for (uint32_t i = 0; i < ledger->count; i++)
		leads += ledger->accounts[i].lead_ns;
	share = part_of(take_waiting(ledger, leads), leads);
	for (uint32_t i = 0; i < ledger->count; i++) {
		const struct account *account = &ledger->accounts[i];
		bool is_alone = account->lead_ns >= ALONE * account->own_ns * (account->ranks - 1);

		ledger->split->rows[i].ns[is_alone ? PROFI_SCALE_SERIAL : PROFI_SCALE_IMBALANCE] +=
			share * account->lead_ns;
	}
}

/* Where ranks take turns at being slow, no total has a lead, but the findings know the event. */
static bool charge_turns(const struct ledger *ledger)
{
	struct profi_findings *found = profi_findings_find(ledger->order);

	for (uint32_t i = 0; found && i < found->count; i++) {
		const struct profi_finding *it = &found->items[i];
		const struct profi_row *row;

		if (strcmp(it->kind, "moving_imbalance") != 0 || !it->event)
			continue;
		row = profi_profile_find_row(ledger->order->profile, PROFI_ROW_EVENT, it->stage,
					     it->event);
		ledger->split->rows[row - ledger->rows].ns[PROFI_SCALE_IMBALANCE] +=
			take_waiting(ledger, it->saves_ns * (double)ledger->order->summary.ranks);
	}
	profi_free(found);
	return found;
}

static bool split_in_order(const struct ledger *ledger)
{
	const struct profi_run *run = &ledger->order->summary;
	double all_ns = (double)run->elapsed_ns * (double)run->ranks, seen_ns = 0, to_mean;

	if (!fill_accounts(ledger))
		return false;
	split_as_seen(ledger);
	for (uint32_t i = 0; i < ledger->count; i++)
		seen_ns += ledger->accounts[i].own_ns;
	ledger->split->ended_ns = profi_larger(0, all_ns - seen_ns);
	charge_leads(ledger);
	if (run->ranks > 1 && !charge_turns(ledger))
		return false;

	/* More is seen than elapsed where threads are in different stages at once. */
	to_mean = part_of(all_ns, seen_ns) / (double)profi_max(run->ranks, 1);
	ledger->split->ended_ns *= to_mean;
	for (uint32_t i = 0; i < ledger->count; i++)
		for (int cause = 0; cause < PROFI_SCALE_CAUSES; cause++)
			ledger->split->rows[i].ns[cause] *= to_mean;
	return true;
}

bool profi_scale_split(struct profi_scale_split *split, const struct profi_profile *run)
{
	struct profi_order order;
	struct ledger ledger = {&order, run->rows.items, run->rows.count, NULL, split};
	bool is_done;

	*split = (struct profi_scale_split){0};
	if (profi_order_build(&order, run))
		return false;
	split->rows = calloc((size_t)ledger.count + 1, sizeof *split->rows);
	ledger.accounts = calloc((size_t)ledger.count + 1, sizeof *ledger.accounts);
	is_done = split->rows && ledger.accounts && profi_shares_find(&order) == 0 &&
		  split_in_order(&ledger);
	free(ledger.accounts);
	profi_order_free(&order);
	return is_done;
}
