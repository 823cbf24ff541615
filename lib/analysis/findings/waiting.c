/* SPDX-License-Identifier: MIT */
#include "analysis/findings/waiting.h"

#define LOPSIDED 1.5

static double wait_in(const struct profi_search *search, const struct profi_row *row)
{
	return profi_is_mpi_call(search->order->profile, row) ? profi_figure_of(row, PROFI_MPI_WAIT)
							      : 0;
}

static bool explains(const struct profi_search *search, const struct profi_row *waits,
		     double saves_ns)
{
	return waits && 4 * wait_in(search, waits) >= saves_ns * profi_ranks_of(search, waits);
}

const struct profi_row *profi_longest_wait(const struct profi_search *search,
					   const struct profi_row *cause, double saves_ns)
{
	const struct profi_row *longest = NULL, *near = NULL;

	for (uint32_t i = 0; i < search->order->event_count; i++) {
		const struct profi_row *row = profi_order_event(search->order, i);

		if (wait_in(search, row) > (longest ? wait_in(search, longest) : 0))
			longest = row;
		if (cause && row->stage == cause->stage &&
		    wait_in(search, row) > (near ? wait_in(search, near) : 0))
			near = row;
	}
	return explains(search, near, saves_ns) ? near : longest;
}

uint32_t profi_sender_to(const struct profi_search *search, const struct profi_row *row,
			 uint32_t *receiver)
{
	const struct profi_rank_bin *longest = NULL;
	const struct profi_peer *busiest = NULL;

	if (!row->spread || row->spread->shift || row->values[PROFI_MESSAGES_SENT].count ||
	    !(row->values[PROFI_MESSAGES_RECEIVED].count ||
	      profi_name_begins(search, row, "MPI_Probe")) ||
	    profi_figure_of(row, PROFI_WALL) * profi_ranks_of(search, row) <
		    LOPSIDED * profi_figure_of(row, PROFI_RANK_TIME))
		return PROFI_NONE;
	for (uint32_t i = 0; i < row->spread->count; i++)
		if (!longest || row->spread->bins[i].time.most_ns > longest->time.most_ns)
			longest = &row->spread->bins[i];
	*receiver = longest ? longest->busiest : PROFI_NONE;
	for (uint32_t i = 0; longest && i < search->order->profile->peers.count; i++) {
		const struct profi_peer *peer = &search->order->peers[i];

		if (peer->to == *receiver && peer->from != *receiver &&
		    (!busiest || peer->messages > busiest->messages))
			busiest = peer;
	}
	return busiest ? busiest->from : PROFI_NONE;
}

void profi_say_waiting(const struct profi_search *search, struct profi_finding *finding,
		       const struct profi_row *cause)
{
	const struct profi_row *row = profi_longest_wait(search, cause, finding->saves_ns);

	if (explains(search, row, finding->saves_ns))
		profi_finding_say(finding, " The others wait in %s.",
				  profi_row_title(search, row).text);
}
