/* SPDX-License-Identifier: MIT */
/*
 * Paths of the call tree that mean the same on every thread. They last for the process, and only
 * those are made that are handed to another thread, or in which threads may meet.
 */
#ifndef PROFI_PLACES_H
#define PROFI_PLACES_H

#include "base/history.h"
#include "core/state/names.h"

/* The three sets of calls that each have a wall time. */
enum profi_level_of_wall {
	PROFI_WALL_OF_PATH,
	PROFI_WALL_OF_ROW,   /* an event's in one stage, or a stage's own */
	PROFI_WALL_OF_EVENT, /* in all stages */
	PROFI_WALL_LEVELS,
};

/* When any thread was in one such set. */
struct profi_wall {
	uint64_t taken_ticks;        /* 0 if free. An event's guards its rows and paths too. */
	uint64_t full_from, full_to; /* the latest stretch that is known to be covered in full */
	const struct profi_wall *source; /* all its calls came by this one; itself if by several */
	struct profi_history history;
};

/* Without an event it is the parent's place, for a thread that is to be in this stage. */
struct profi_place {
	struct profi_place *parent; /* NULL for a root; it may be of another stage */
	struct profi_name *event;
	const struct profi_name *stage;
	struct profi_place *in_tree; /* the same, less the ancestors in other stages */
	prof_place_t id;
	uint32_t depth;
	bool is_folded; /* it names open events, which need not be a path of the tree */
	struct profi_wall *walls[PROFI_WALL_LEVELS]; /* under the lock */
};

/* Finds or adds one. NULL without memory. */
struct profi_place *profi_place_get(struct profi_place *parent, struct profi_name *event,
				    const struct profi_name *stage);

/* The same for one that is folded, as all below it will be. */
struct profi_place *profi_place_folded(struct profi_place *parent, struct profi_name *event,
				       const struct profi_name *stage);

bool profi_place_exists(const struct profi_place *parent, const struct profi_name *event,
			const struct profi_name *stage);

/* NULL for an id that was never given out. */
struct profi_place *profi_place_at(prof_place_t id);

/* The wall that the calls at a place share at one level. NULL without memory. Needs the lock. */
struct profi_wall *profi_place_wall(struct profi_place *place, enum profi_level_of_wall level);

/* It gives up after so many tries. The holder must take no other lock. */
bool profi_wall_take(struct profi_wall *wall, uint64_t now, unsigned tries);
void profi_wall_give(struct profi_wall *wall);

#endif
