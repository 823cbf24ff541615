/* SPDX-License-Identifier: MIT */
/*
 * Laying slices on tracks. Viewers need a track's slices to nest, and are misled by equal times, so
 * a slice that overlaps goes to a further lane, and no two edges in a lane share a nanosecond.
 *
 * Slices come latest end first. A call then comes before those inside it, and one stack is enough.
 */
#ifndef PROFI_TRACE_LANES_H
#define PROFI_TRACE_LANES_H

#include "services/trace/exporter.h"
#include "services/trace/part.h"

/* All zero at first, but for the name and perhaps the first lane's track. */
struct profi_lanes {
	char name[64];
	uint64_t first_track;
	struct profi_lane {
		uint64_t track; /* 0 while it is empty */
		int64_t edge;   /* its earliest so far */
		int64_t shown;  /* where that is in the file */
	} * lanes;
	uint32_t count;
	struct profi_slice *stack; /* of the first lane, where alone slices nest */
	size_t depth;
	size_t capacity;
};

enum profi_placing {
	PROFI_NESTED,
	PROFI_APART, /* in the first lane where it touches nothing */
	PROFI_ASIDE, /* the same, but never in the first */
};

void profi_lanes_add(struct profi_part *part, struct profi_lanes *lanes, struct profi_slice *slice,
		     enum profi_placing placing);

/* The innermost nested call that had begun by then and is not yet written, or NULL. */
struct profi_slice *profi_lanes_open_at(struct profi_lanes *lanes, int64_t ns);

/* Writes what is left, and frees the lanes. */
void profi_lanes_close(struct profi_part *part, struct profi_lanes *lanes);

#endif
