/* SPDX-License-Identifier: MIT */
/* Time that goes into moving data: in many small messages, or to and from a device. */
#include "analysis/findings/search.h"
#include "profile/by_rank.h"

#define PROFI_SMALL_MESSAGES PROFI_FINDING_KIND("small_messages")
#define PROFI_DEVICE_TRANSFERS PROFI_FINDING_KIND("device_transfers")

#define MOST_SMALL_BYTES 1024
#define LEAST_MESSAGES 1000 /* for each rank */
#define LATENCY_NS 5e4

static double messages_in(const struct profi_row *row)
{
	return profi_figure_of(row, PROFI_MESSAGES_SENT) + profi_figure_of(row, PROFI_COLLECTIVES);
}

static double mean_bytes(const struct profi_row *row)
{
	return (profi_figure_of(row, PROFI_BYTES_SENT) +
		profi_figure_of(row, PROFI_COLLECTIVE_BYTES)) /
	       messages_in(row);
}

/* What an event, or a stage, spends on its messages if those are many and small. */
static double spent_on_small(const struct profi_search *search, const struct profi_row *row,
			     const void *unused)
{
	double ns = profi_figure_of(row, PROFI_MPI_TIME), ranks;

	(void)unused;
	if (ns == 0)
		return 0;
	ranks = profi_ranks_of(search, row);
	if (messages_in(row) < LEAST_MESSAGES * ranks / 2 || mean_bytes(row) > MOST_SMALL_BYTES ||
	    profi_is_mpi_call(search->order->profile, row))
		return 0;
	if (row->kind == PROFI_ROW_STAGE)
		ns -= (double)profi_stage_init_ns(search->order->profile,
						  profi_text(search->order->profile, row->stage)) *
		      ranks;
	if (row->flags & PROFI_LACKS_WAIT && ns > LATENCY_NS * messages_in(row))
		return 0;
	ns -= profi_figure_of(row, PROFI_MPI_WAIT);
	/* Beyond that, something else is slow, such as a file. */
	return (ns < 4 * LATENCY_NS * messages_in(row) ? ns : 0) / ranks;
}

void profi_search_messages(struct profi_search *search)
{
	const struct profi_row *row =
		profi_innermost(search, spent_on_small, NULL, search->least_ns);
	struct profi_finding *finding;

	for (uint32_t i = 0; !row && i < search->order->stage_count; i++)
		if (spent_on_small(search, search->order->stages[i].total, NULL) >=
		    search->least_ns)
			row = search->order->stages[i].total;
	if (!row)
		return;
	finding = profi_finding_add(search, PROFI_SMALL_MESSAGES, row,
				    spent_on_small(search, row, NULL));
	profi_finding_say(finding, "Many small messages slow down %s: %s %s of %s on average.",
			  profi_row_title(search, row).text,
			  profi_figure_count(profi_whole(messages_in(row))).text,
			  !row->values[PROFI_COLLECTIVES].count    ? "messages"
			  : row->values[PROFI_MESSAGES_SENT].count ? "messages and collective calls"
								   : "collective calls",
			  profi_figure_amount(mean_bytes(row), "B").text);
	profi_finding_advise(search, finding, "Packing them into a few large ones");
}

static double host_transfer_ns(const struct profi_search *search, const struct profi_row *row,
			       const void *unused)
{
	(void)search, (void)unused;
	return row->values[PROFI_CALLS].count ? profi_figure_of(row, PROFI_DEVICE_TRANSFER) : 0;
}

static double transfer_ns(const struct profi_search *search, const struct profi_row *row,
			  const void *unused)
{
	(void)search, (void)unused;
	return profi_figure_of(row, PROFI_DEVICE_TRANSFER);
}

void profi_search_device(struct profi_search *search)
{
	const struct profi_row *totals = &search->order->totals, *row;
	double ranks = (double)profi_max(search->order->summary.ranks, 1);
	double moving_ns = profi_figure_of(totals, PROFI_DEVICE_TRANSFER);
	double computing_ns = profi_figure_of(totals, PROFI_DEVICE_TIME) - moving_ns;
	struct profi_finding *finding;

	if (moving_ns <= computing_ns || computing_ns <= 0 || moving_ns / ranks < search->least_ns)
		return;
	row = profi_innermost(search, host_transfer_ns, NULL, moving_ns / 2);
	row = row ? row : profi_innermost(search, transfer_ns, NULL, moving_ns / 2);
	finding = profi_finding_add(search, PROFI_DEVICE_TRANSFERS, row, moving_ns / ranks);
	profi_finding_say(
		finding, "Transfers outweigh kernels on the device: %s for %s, against %s",
		profi_figure_time(moving_ns).text,
		profi_figure_amount(profi_figure_of(totals, PROFI_DEVICE_BYTES), "B").text,
		profi_figure_time(computing_ns).text);
	if (row)
		profi_finding_say(
			finding, ", and %s of it in %s",
			profi_figure_share(profi_figure_of(row, PROFI_DEVICE_TRANSFER), moving_ns)
				.text,
			profi_row_title(search, row).text);
	profi_finding_say(finding, ".");
	profi_finding_advise(search, finding, "Keeping the data on the device");
}
