/* SPDX-License-Identifier: MIT */
/* Who sent how much to whom: the one part of a profile that grows with the number of ranks. */
#include <errno.h>

#include "base/hash.h"
#include "profile/profile.h"

int profi_profile_add_peer(struct profi_profile *profile, uint32_t from, uint32_t to,
			   uint64_t messages, uint64_t bytes)
{
	const uint32_t key[3] = {to == PROFI_NONE ? PROFI_NONE : from, to};
	struct profi_peer *peer = profi_table_get(&profile->peers, sizeof *peer, key);

	if (!peer)
		return -ENOMEM;
	peer->messages += messages;
	peer->bytes += bytes;
	return 0;
}

static bool is_busier(const struct profi_peer *a, const struct profi_peer *b)
{
	if ((a->to == PROFI_NONE) != (b->to == PROFI_NONE))
		return b->to == PROFI_NONE;
	if (a->bytes != b->bytes)
		return a->bytes > b->bytes;
	return a->from != b->from ? a->from < b->from : a->to < b->to;
}

static void swap(struct profi_peer *a, struct profi_peer *b)
{
	struct profi_peer first = *a;

	*a = *b;
	*b = first;
}

/* Moves the busiest to the front, in no order. A full sort would be most of a large job's merge. */
static void select_busiest(struct profi_peer *peers, uint32_t count, uint32_t wanted)
{
	uint32_t first = 0, end = count;

	while (first < wanted && wanted < end) {
		uint32_t last = end - 1, split = first;

		swap(&peers[first + profi_hash_mix(first, end) % (end - first)], &peers[last]);
		for (uint32_t i = first; i < last; i++)
			if (is_busier(&peers[i], &peers[last]))
				swap(&peers[i], &peers[split++]);
		swap(&peers[split], &peers[last]);
		if (split < wanted)
			first = split + 1;
		else
			end = split;
	}
}

/* Ranks bring distinct pairs, so the same ones stay whatever the order in which they merge. */
int profi_profile_cap_peers(struct profi_profile *profile)
{
	struct profi_peer *peers = profile->peers.items;
	uint64_t messages = 0, bytes = 0;

	if (profile->peers.count <= PROFI_MAX_PEERS)
		return 0;
	select_busiest(peers, profile->peers.count, PROFI_MAX_PEERS);
	for (uint32_t i = PROFI_MAX_PEERS; i < profile->peers.count; i++) {
		messages += peers[i].messages;
		bytes += peers[i].bytes;
	}
	profi_table_keep(&profile->peers, sizeof *peers, PROFI_MAX_PEERS);
	return profi_profile_add_peer(profile, PROFI_NONE, PROFI_NONE, messages, bytes);
}
