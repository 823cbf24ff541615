/* SPDX-License-Identifier: MIT */
/* Whom a thread's open call of a module waits for, so that a hang can be explained. */
#ifndef PROFI_PARTNER_H
#define PROFI_PARTNER_H

#include <inttypes.h>
#include <prof.h>
#include <string.h>

#include "base/phrase.h"

/* In place of a rank or a tag. */
enum {
	PROFI_PARTNER_NONE = -1,
	PROFI_PARTNER_ANY = -2,
};

/* Ranks are those of the group. The tag means nothing without a rank. */
struct profi_partner_side {
	int32_t rank, tag;
};

struct profi_group_name {
	_Alignas(uint64_t) char text[40]; /* without a NUL if it is full */
};

/*
 * The owner stores the event after the rest, and clears it before the call ends. So the rest is
 * valid only while the event is the thread's innermost open one.
 */
struct profi_partner {
	prof_event_t event; /* of the call that this describes; 0 if there is none */
	struct profi_partner_side to, from;
	int32_t root;
	uint32_t requests; /* how many a wait was given; it describes the first that is pending */
	struct profi_group_name group;
};

static inline struct profi_phrase profi_partner_side_text(const char *direction,
							  struct profi_partner_side side)
{
	struct profi_phrase rank = {"any rank"}, tag = {"any tag"};

	if (side.rank == PROFI_PARTNER_NONE)
		return (struct profi_phrase){""};
	if (side.rank != PROFI_PARTNER_ANY)
		rank = profi_phrase_of("rank %" PRId32, side.rank);
	if (side.tag != PROFI_PARTNER_ANY)
		tag = profi_phrase_of("tag %" PRId32, side.tag);
	return profi_phrase_of("%s %s, %s, ", direction, rank.text, tag.text);
}

/* Such as "from rank 0, tag 7, on MPI_COMM_WORLD". Safe for a terminal, whatever the bytes. */
static inline struct profi_phrase profi_partner_text(const struct profi_partner *partner)
{
	struct profi_phrase root = {""}, requests = {""};
	char group[sizeof partner->group.text + 1] = "";

	memcpy(group, partner->group.text, sizeof partner->group.text);
	if (partner->root != PROFI_PARTNER_NONE)
		root = profi_phrase_of("root %" PRId32 ", ", partner->root);
	if (partner->requests > 1)
		requests = profi_phrase_of(" (one of %" PRIu32 " requests)", partner->requests);
	return profi_phrase_of("%s%s%son %s%s", profi_partner_side_text("to", partner->to).text,
			       profi_partner_side_text("from", partner->from).text, root.text,
			       profi_show(group).text, requests.text);
}

#endif
