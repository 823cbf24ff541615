/* SPDX-License-Identifier: MIT */
/* Turning what a log holds into rows, while its owner may be writing. All of it needs the lock. */
#ifndef PROFI_READ_LOG_H
#define PROFI_READ_LOG_H

#include "core/log/log.h"
#include "profile/profile.h"

/* One moment and one rate for everything that is read together. */
struct profi_view {
	const struct profi_registry *registry; /* this process's, or one rebuilt from a live file */
	uint64_t now_ticks;
	double ns_per_tick;
	/* For wall times: the copies that profi_overlap_of() keeps, and the level that rows are of.
	 */
	struct profi_table *walls;
	enum profi_level_of_wall row_level;
};

struct profi_view profi_view_now(void);
uint64_t profi_view_ns(const struct profi_view *view, uint64_t ticks);

/* The owner has yet to act on a reset, so nothing in the log counts but that calls are open. */
static inline bool profi_log_is_void(const struct profi_view *view, const struct profi_log *log)
{
	return log->resets != view->registry->resets;
}

/* What the open calls above a frame add to it. All zero for the innermost. */
struct profi_cut {
	uint64_t covered_ticks;
	double flops;
	uint64_t bytes;
	uint64_t counts[PROFI_COUNT_KINDS];
	uint64_t calls, self_ns; /* of the last frame alone */
	uint64_t mpi_ns;         /* the same, if it is an MPI call */
};

/*
 * Adds a node's finished calls to a row. With a cut it also adds the open call as if that ended
 * now, and updates the cut for the frame below. The path, unless it is NULL, gets its own overlap.
 */
int profi_read_node(const struct profi_log *log, const struct profi_node *node,
		    const struct profi_view *view, struct profi_cut *cut, struct profi_row *row,
		    union profi_value *path);

/* What a node has for one counter; with is_cut, its open call too if that could be read. */
struct profi_counter_sum profi_counter_of(const struct profi_view *view,
					  const struct profi_log *log,
					  const struct profi_node *node, unsigned counter,
					  bool is_cut);

/* Fills two zeroed rows, which need no freeing. False if the thread did nothing in the stage. */
bool profi_read_stage(const struct profi_log *log, const struct profi_stage_log *stage,
		      const struct profi_view *view, struct profi_row *total,
		      struct profi_row *outside);

/* Whether the thread itself was in the event, and did not only work for one that was. */
static inline bool profi_row_is_used(const struct profi_row *row)
{
	return row->values[PROFI_CALLS].count || row->values[PROFI_REENTRIES].count ||
	       row->values[PROFI_DEVICE_CALLS].count;
}

#endif
