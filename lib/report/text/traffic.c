/* SPDX-License-Identifier: MIT */
/* What the text report says of MPI in words: the traffic, its sizes, and the busiest pairs. */
#include "base/units.h"
#include "report/text/text.h"

enum {
	BUSIEST_PAIRS = 3,
};

/* The limits are powers of two, at which the histogram's buckets part, so the shares are exact. */
static const struct {
	uint64_t most;
	const char *words;
} size_classes[] = {
	{0, "empty"},
	{(1 << 6) - 1, "under 64 B"},
	{(1 << 10) - 1, "from 64 B to 1 KiB"},
	{(1 << 14) - 1, "from 1 to 16 KiB"},
	{(1 << 18) - 1, "from 16 to 256 KiB"},
	{(1 << 22) - 1, "from 256 KiB to 4 MiB"},
	{UINT64_MAX, "of 4 MiB or more"},
};

static const enum profi_metric_id traffic[] = {
	PROFI_MESSAGES_SENT, PROFI_BYTES_SENT,       PROFI_MESSAGES_RECEIVED, PROFI_BYTES_RECEIVED,
	PROFI_COLLECTIVES,   PROFI_COLLECTIVE_BYTES, PROFI_REDUCTIONS,        PROFI_RMA_CALLS,
	PROFI_RMA_BYTES,     PROFI_IO_BYTES_READ,    PROFI_IO_BYTES_WRITTEN,  PROFI_MPI_TIME,
	PROFI_MPI_WAIT,
};

bool profi_traffic_covers(enum profi_metric_id id)
{
	for (size_t i = 0; i < sizeof traffic / sizeof *traffic; i++) {
		if (traffic[i] == id)
			return true;
	}
	return false;
}

bool profi_traffic_is_in(const struct profi_row *row)
{
	for (size_t i = 0; i < sizeof traffic / sizeof *traffic; i++) {
		if (row->values[traffic[i]].count)
			return true;
	}
	return false;
}

static struct profi_figure bytes_of(uint64_t bytes)
{
	return profi_figure_amount((double)bytes, "B");
}

/* Adds "3 messages sent (24 B)" unless the count is 0. Gives the punctuation that is due next. */
static const char *add_calls(struct profi_paragraph *text, const char *punctuation, uint64_t count,
			     const char *noun, const char *verb, uint64_t bytes)
{
	if (!count)
		return punctuation;
	profi_paragraph_add(text, punctuation, "%s %s%s%s (%s)", profi_figure_count(count).text,
			    noun, count == 1 ? "" : "s", verb, bytes_of(bytes).text);
	return ",";
}

static const char *add_messages(struct profi_paragraph *text, const char *punctuation,
				const union profi_value *values)
{
	uint64_t sent = values[PROFI_MESSAGES_SENT].count;
	uint64_t received = values[PROFI_MESSAGES_RECEIVED].count;
	uint64_t bytes_sent = values[PROFI_BYTES_SENT].count;
	uint64_t bytes_received = values[PROFI_BYTES_RECEIVED].count;

	if (sent == received && bytes_sent == bytes_received)
		return add_calls(text, punctuation, sent, "message", "", bytes_sent);
	punctuation = add_calls(text, punctuation, sent, "message", " sent", bytes_sent);
	return add_calls(text, punctuation, received, "message", " received", bytes_received);
}

static const char *add_collectives(struct profi_paragraph *text, const char *punctuation,
				   const union profi_value *values)
{
	uint64_t all = values[PROFI_COLLECTIVES].count;
	uint64_t reductions = values[PROFI_REDUCTIONS].count;
	uint64_t bytes = values[PROFI_COLLECTIVE_BYTES].count;

	if (reductions >= all)
		return add_calls(text, punctuation, reductions, "reduction", "", bytes);
	add_calls(text, punctuation, all, "collective", "", bytes);
	if (reductions)
		profi_paragraph_add(text, "", "including %s reduction%s",
				    profi_figure_count(reductions).text,
				    reductions == 1 ? "" : "s");
	return ",";
}

static const char *add_file_bytes(struct profi_paragraph *text, const char *punctuation,
				  uint64_t bytes, const char *words)
{
	if (!bytes)
		return punctuation;
	profi_paragraph_add(text, punctuation, "%s %s", bytes_of(bytes).text, words);
	return ",";
}

void profi_traffic_add(struct profi_paragraph *text, const char *punctuation,
		       const struct profi_row *row, const struct profi_times *times)
{
	const union profi_value *values = row->values;
	double ns = (double)values[PROFI_MPI_TIME].count;

	if (ns > 0) {
		if (times && times->whole_ns > 0)
			profi_paragraph_add(
				text, punctuation, "%s%s of the time",
				times->mpi_may_be_less ? "up to " : "",
				profi_figure_share(times->mpi_ns, times->whole_ns).text);
		else
			profi_paragraph_add(text, punctuation, "%s in MPI",
					    profi_figure_time(ns).text);
		if (!(row->flags & PROFI_LACKS_WAIT) && times && times->whole_ns > 0)
			profi_paragraph_add(text, "", "(~%.0f%% waiting)",
					    100 * (double)values[PROFI_MPI_WAIT].count / ns *
						    times->mpi_ns / times->whole_ns);
		punctuation = ",";
	}
	punctuation = add_messages(text, punctuation, values);
	punctuation = add_collectives(text, punctuation, values);
	punctuation = add_calls(text, punctuation, values[PROFI_RMA_CALLS].count, "one-sided call",
				"", values[PROFI_RMA_BYTES].count);
	punctuation = add_file_bytes(text, punctuation, values[PROFI_IO_BYTES_READ].count,
				     "read from files");
	add_file_bytes(text, punctuation, values[PROFI_IO_BYTES_WRITTEN].count, "written to files");
}

void profi_traffic_put_sizes(struct profi_paragraph *text, const struct profi_histogram *sizes)
{
	const char *punctuation = ":";
	double all = 0;
	uint32_t next = 0;

	if (!sizes->length)
		return;
	for (uint32_t i = 0; i < sizes->length; i++)
		all += (double)sizes->buckets[i].count;
	profi_paragraph_add(text, "", "Message sizes");
	for (size_t i = 0; i < sizeof size_classes / sizeof *size_classes; i++) {
		double count = 0;

		while (next < sizes->length && sizes->buckets[next].low <= size_classes[i].most)
			count += (double)sizes->buckets[next++].count;
		if (count == 0)
			continue;
		profi_paragraph_add(text, punctuation, "%s %s",
				    count == all ? "all" : profi_figure_share(count, all).text,
				    size_classes[i].words);
		punctuation = ",";
	}
	profi_paragraph_end(text);
}

/* Of equals, the one that the order lists first. */
static bool is_busier(const struct profi_peer *a, const struct profi_peer *b)
{
	return a->bytes != b->bytes ? a->bytes > b->bytes : a < b;
}

static void add_busiest(struct profi_paragraph *text, const struct profi_peer *peers,
			uint32_t count)
{
	const struct profi_peer *last = NULL;

	for (unsigned listed = 0; listed < BUSIEST_PAIRS; listed++) {
		const struct profi_peer *best = NULL;

		for (const struct profi_peer *peer = peers; peer < peers + count; peer++) {
			if ((!last || is_busier(last, peer)) && (!best || is_busier(peer, best)))
				best = peer;
		}
		if (!best)
			return;
		profi_paragraph_add(text, last ? "," : ":", "%s%u to %u (%s)", last ? "" : "rank ",
				    best->from, best->to, bytes_of(best->bytes).text);
		last = best;
	}
}

void profi_traffic_put_pairs(struct profi_paragraph *text, const struct profi_order *order)
{
	uint32_t count = order->profile->peers.count;
	const struct profi_peer *rest = NULL;
	bool capped;

	if (!count)
		return;
	if (order->peers[count - 1].to == PROFI_NONE)
		rest = &order->peers[--count];
	capped = rest && count >= PROFI_MAX_PEERS;
	if (count > BUSIEST_PAIRS && !capped)
		profi_paragraph_add(text, "", "Busiest of %s pairs",
				    profi_figure_count(count).text);
	else
		profi_paragraph_add(text, "", capped ? "Busiest pairs" : "Pairs");
	add_busiest(text, order->peers, count);
	if (capped)
		profi_paragraph_add(text, ";", "the table is capped at %s pairs",
				    profi_figure_count(count).text);
	if (rest) {
		add_calls(text,
			  capped  ? ","
			  : count ? ";"
				  : ":",
			  rest->messages, "message", "", rest->bytes);
		profi_paragraph_add(text, "",
				    capped ? "went between others" : "left MPI_COMM_WORLD");
	}
	profi_paragraph_end(text);
}

void profi_traffic_put(struct profi_paragraph *text, const char *title, const struct profi_row *row,
		       const struct profi_times *times)
{
	if (!profi_traffic_is_in(row))
		return;
	profi_paragraph_add(text, "", "%s", title);
	profi_traffic_add(text, ":", row, times);
	profi_paragraph_end(text);
}
