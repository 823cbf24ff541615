/* SPDX-License-Identifier: MIT */
/*
 * Both ranks know a flow by its channel and number. Receives are numbered as they end, but take the
 * messages in the order in which they were posted, so those of a channel trade numbers at the end.
 */
#include "services/trace/flows.h"

#include <errno.h>

#include "base/hash.h"
#include "base/heap.h"
#include "base/sort.h"

struct profi_arrival {
	struct rank_in_channel {
		uint64_t channel, order, number;
	} place;
	uint64_t track;
	int64_t ns;
};

static void put_flow(struct profi_part *part, const struct profi_arrival *at, uint64_t number,
		     bool is_end)
{
	profi_trace.exporter->put_flow(part, at->track, at->ns,
				       profi_hash_mix(at->place.channel, number), is_end);
	profi_part_keep(part);
}

static void keep_arrival(struct profi_part *part, const struct profi_arrival *arrival)
{
	size_t count = part->arrival_count;
	struct profi_arrival *all = part->arrivals;

	if (!(count & (count - 1)))
		all = profi_realloc(all, (2 * count + 1) * sizeof *all);
	if (!all) {
		part->sink.error = -ENOMEM;
		return;
	}
	all[part->arrival_count++] = *arrival;
	part->arrivals = all;
}

void profi_flows_add(struct profi_part *part, uint64_t track, const struct profi_slice *slice)
{
	for (const struct profi_slice_message *item = slice->messages; item; item = item->next) {
		const struct profi_message *message = &item->message;
		bool is_sent = message->kind == PROFI_SENT;
		/* A viewer ties a flow to the slice that holds its moment. */
		const struct profi_arrival at = {
			{message->channel, message->posted, message->number},
			track,
			is_sent ? slice->start + 1 : slice->end - 1};

		if (message->channel && is_sent)
			put_flow(part, &at, message->number, false);
		else if (message->channel)
			keep_arrival(part, &at);
	}
}

static int by_place(const void *first, const void *second)
{
	const struct rank_in_channel *a = first, *b = second;

	if (a->channel != b->channel)
		return profi_compare(a->channel, b->channel);
	return a->order != b->order ? profi_compare(a->order, b->order)
				    : profi_compare(a->number, b->number);
}

static void put_arrivals(struct profi_part *part, struct rank_in_channel *numbers, void *spare)
{
	size_t count = part->arrival_count;

	for (size_t i = 0; i < count; i++) {
		numbers[i] = part->arrivals[i].place;
		numbers[i].order = 0;
	}
	profi_sort(numbers, count, sizeof *numbers, by_place, spare);
	profi_sort(part->arrivals, count, sizeof *part->arrivals, by_place, spare);
	for (size_t i = 0; i < count; i++)
		put_flow(part, &part->arrivals[i], numbers[i].number, true);
}

void profi_flows_finish(struct profi_part *part)
{
	struct rank_in_channel *numbers = profi_calloc(part->arrival_count + 1, sizeof *numbers);
	void *spare = profi_calloc(part->arrival_count / 2 + 1, sizeof *part->arrivals);

	if (numbers && spare)
		put_arrivals(part, numbers, spare);
	else
		part->sink.error = -ENOMEM;
	profi_free(numbers);
	profi_free(spare);
	profi_free(part->arrivals);
}
