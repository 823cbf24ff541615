/* SPDX-License-Identifier: MIT */
/*
 * Time lost to uneven work shows in the MPI calls in which the other ranks wait. So an event takes
 * over as much of that waiting as its busiest rank's lead explains.
 */
#include "analysis/scale/split.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/findings/findings.h"
#include "analysis/scale/accounts.h"
#include "analysis/shares.h"
#include "base/heap.h"

#define ALONE 0.95 /* of the lead that a rank would have if it did all of the work */

struct ledger {
	const struct profi_order *order;
	const struct profi_row *rows;
	uint32_t count;
	struct profi_scale_account *accounts;
	struct profi_scale_split *split;
};

/* MPI_Init is a fixed cost, and no message's. */
static bool communicates(const struct profi_profile *run, const struct profi_row *row)
{
	return profi_is_mpi_call(run, row) && !profi_scale_name_begins(run, row, "MPI_Init");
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
		struct profi_scale_account *account = &ledger->accounts[i];
		double *ns = ledger->split->rows[i].parts.ns, own = account->own_ns;

		account->lead_ns = profi_clamped(account->lead_ns, own * (account->ranks - 1));
		if (communicates(order->profile, row)) {
			bool lacks_wait = row->flags & PROFI_LACKS_WAIT && order->summary.ranks > 1;

			ns[PROFI_SCALE_WAITING] =
				lacks_wait
					? profi_clamped(beyond_quickest_ns(row, account->ranks),
							own)
					: own * profi_part_of(profi_figure_of(row, PROFI_MPI_WAIT),
							      profi_figure_of(row, PROFI_TIME));
			ns[PROFI_SCALE_TRANSFER] = own - ns[PROFI_SCALE_WAITING];
			ledger->split->lacks_wait |= lacks_wait;
			account->lead_ns = 0;
		} else {
			ns[PROFI_SCALE_IMBALANCE] = profi_clamped(account->idle_ns, own);
			ns[PROFI_SCALE_SERIAL] = own - ns[PROFI_SCALE_IMBALANCE];
		}
	}
}

static double waiting_in(const struct ledger *ledger, uint32_t i)
{
	return ledger->split->rows[i].parts.ns[PROFI_SCALE_WAITING];
}

static double uneven_waiting_in(const struct ledger *ledger, uint32_t i)
{
	return profi_clamped(beyond_quickest_ns(&ledger->rows[i], ledger->accounts[i].ranks),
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
		ledger->split->rows[i].parts.ns[PROFI_SCALE_WAITING] -=
			offer(ledger, i) * profi_part_of(wanted_ns, offered);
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
	share = profi_part_of(take_waiting(ledger, leads), leads);
	for (uint32_t i = 0; i < ledger->count; i++) {
		const struct profi_scale_account *account = &ledger->accounts[i];
		bool is_alone = account->lead_ns >= ALONE * account->own_ns * (account->ranks - 1);

		ledger->split->rows[i]
			.parts.ns[is_alone ? PROFI_SCALE_SERIAL : PROFI_SCALE_IMBALANCE] +=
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
		ledger->split->rows[row - ledger->rows].parts.ns[PROFI_SCALE_IMBALANCE] +=
			take_waiting(ledger, it->saves_ns * (double)ledger->order->summary.ranks);
	}
	profi_free(found);
	return found;
}

static bool split_in_order(const struct ledger *ledger)
{
	const struct profi_run *run = &ledger->order->summary;
	double all_ns = (double)run->elapsed_ns * (double)run->ranks, seen_ns = 0, to_mean;

	split_as_seen(ledger);
	for (uint32_t i = 0; i < ledger->count; i++)
		seen_ns += ledger->accounts[i].own_ns - ledger->accounts[i].overlap_ns;
	ledger->split->ended_ns = profi_larger(0, all_ns - seen_ns);
	charge_leads(ledger);
	if (run->ranks > 1 && !charge_turns(ledger))
		return false;

	/* More is seen than elapsed where threads are in different stages at once. */
	to_mean = profi_part_of(all_ns, seen_ns) / (double)profi_max(run->ranks, 1);
	ledger->split->ended_ns *= to_mean;
	for (uint32_t i = 0; i < ledger->count; i++) {
		ledger->split->rows[i].overlap_ns = to_mean * ledger->accounts[i].overlap_ns;
		for (int cause = 0; cause < PROFI_SCALE_CAUSES; cause++)
			ledger->split->rows[i].parts.ns[cause] *= to_mean;
	}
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
	if (split->rows && profi_shares_find(&order) == 0)
		ledger.accounts = profi_scale_accounts(&order);
	is_done = ledger.accounts && split_in_order(&ledger);
	free(ledger.accounts);
	profi_order_free(&order);
	return is_done;
}
