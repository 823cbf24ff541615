/* SPDX-License-Identifier: MIT */
/* Who sent how much to whom: the one part of a profile that grows with the number of ranks. */
#include <errno.h>
#include <stdlib.h>

#include "profile/profile.h"

static int add(struct profi_table *peers, const struct profi_peer *traffic)
{
	const uint32_t key[3] = {traffic->from, traffic->to};
	struct profi_peer *peer = profi_table_get(peers, sizeof *peer, key);

	if (!peer)
		return -ENOMEM;
	peer->messages += traffic->messages;
	peer->bytes += traffic->bytes;
	return 0;
}

int profi_profile_add_peer(struct profi_profile *profile, uint32_t from, uint32_t to,
			   uint64_t messages, uint64_t bytes)
{
	return add(&profile->peers, &(struct profi_peer){to == PROFI_NONE ? PROFI_NONE : from, to,
							 0, messages, bytes});
}

/* The pairs that are kept come first. */
static int compare(const void *left, const void *right)
{
	const struct profi_peer *a = left, *b = right;

	if ((a->to == PROFI_NONE) != (b->to == PROFI_NONE))
		return a->to == PROFI_NONE ? 1 : -1;
	if (a->bytes != b->bytes)
		return a->bytes > b->bytes ? -1 : 1;
	if (a->from != b->from)
		return a->from < b->from ? -1 : 1;
	return (a->to > b->to) - (a->to < b->to);
}

/* Ranks bring distinct pairs, so the same ones stay whatever the order in which they merge. */
int profi_profile_cap_peers(struct profi_profile *profile)
{
	struct profi_table all = profile->peers;
	struct profi_peer *peers = all.items;
	int error = 0;

	if (all.count <= PROFI_MAX_PEERS)
		return 0;
	qsort(peers, all.count, sizeof *peers, compare);
	profile->peers = (struct profi_table){0};
	for (uint32_t i = 0; i < all.count && !error; i++)
		error = profi_profile_add_peer(profile, peers[i].from,
					       i < PROFI_MAX_PEERS ? peers[i].to : PROFI_NONE,
					       peers[i].messages, peers[i].bytes);
	profi_table_free(&all);
	return error;
}
