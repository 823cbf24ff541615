/* SPDX-License-Identifier: MIT */
#include "services/trace/rank_clocks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/heap.h"

enum {
	MOST_ROUNDS = 24,
	GOOD_ENOUGH_NS = 4000,
};

/* From rank 0. The last one holds the result, and gets no answer. */
struct ping {
	int64_t is_last;
	int64_t offset_ns;
	int64_t error_ns;
};

struct pong {
	int64_t now_ns;
	int64_t begin_ns;
};

int profi_link_receive_into(struct profi_link *link, uint32_t from, void *data, size_t size)
{
	void *message = NULL;
	size_t length = 0;
	int error = link->receive(link, from, &message, &length);

	if (!error && length != size)
		error = -EIO;
	if (!error)
		memcpy(data, message, size);
	profi_free(message);
	return error;
}

static int64_t now_ns(void)
{
	return (int64_t)profi_monotonic_ns();
}

/* Ranks of one node share a clock, so an offset that may be 0 is taken to be. */
static struct ping result_between(int64_t low, int64_t high)
{
	int64_t offset = low <= 0 && high >= 0 ? 0 : low + (high - low) / 2;
	int64_t below = llabs(offset - low), above = llabs(high - offset);

	return (struct ping){true, offset, below > above ? below : above};
}

/* The other rank reads its clock between two readings here, so each round bounds the offset. */
static int64_t measure(struct profi_link *link, uint32_t rank)
{
	int64_t low = INT64_MIN / 2, high = INT64_MAX / 2;
	struct pong pong = {0, INT64_MAX};
	struct ping ping = {0};

	for (int round = 0; round < MOST_ROUNDS && high - low > GOOD_ENOUGH_NS; round++) {
		int64_t sent = now_ns(), received;

		if (link->send(link, rank, &ping, sizeof ping))
			return INT64_MAX;
		if (profi_link_receive_into(link, rank, &pong, sizeof pong))
			break;
		received = now_ns();
		low = sent - pong.now_ns > low ? sent - pong.now_ns : low;
		high = received - pong.now_ns < high ? received - pong.now_ns : high;
		if (pong.begin_ns == INT64_MAX)
			break;
	}
	ping = result_between(low, high);
	link->send(link, rank, &ping, sizeof ping);
	return pong.begin_ns == INT64_MAX ? INT64_MAX : pong.begin_ns + ping.offset_ns;
}

static struct ping answer(struct profi_link *link, int64_t begin_ns)
{
	struct ping ping = {0};

	while (profi_link_receive_into(link, 0, &ping, sizeof ping) == 0 && !ping.is_last) {
		struct pong pong = {now_ns(), begin_ns};

		link->send(link, 0, &pong, sizeof pong);
	}
	return ping;
}

struct profi_alignment profi_align_ranks(struct profi_link *link, int64_t begin_ns)
{
	struct ping result = {0};
	int64_t earliest_ns = begin_ns;

	if (!link)
		return (struct profi_alignment){0, 0, begin_ns};
	if (link->rank != 0)
		result = answer(link, begin_ns);
	for (uint32_t rank = 1; link->rank == 0 && rank < link->ranks; rank++) {
		int64_t other_ns = measure(link, rank);

		earliest_ns = other_ns < earliest_ns ? other_ns : earliest_ns;
	}
	link->broadcast(link, &earliest_ns, sizeof earliest_ns);
	return (struct profi_alignment){result.offset_ns, result.error_ns, earliest_ns};
}
