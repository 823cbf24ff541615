/* SPDX-License-Identifier: MIT */
/* Wall time: how much of a node's time other threads had covered already. */
#ifndef PROFI_WALL_H
#define PROFI_WALL_H

#include "core/log/log.h"

/* NULL without memory. For the log's own thread, or with the lock. */
struct profi_place *profi_place_of(struct profi_node *node);

/* Before a node, or a stage's root, is first timed. It takes the lock if other threads are there.
 */
void profi_wall_watch(struct profi_log *log, struct profi_node *node);

/* The same before a call that may overlap others of its own thread. */
void profi_wall_watch_overlapping(struct profi_log *log, struct profi_node *node);

/* With the sequence odd, once a call of so many ticks has taken the total past what is due. */
void profi_wall_tell(struct profi_log *log, struct profi_node *node, uint64_t ticks, uint64_t now);

/* As a thread's work ends, tells of its last short calls. If not final, only if it can afford to.
 */
void profi_wall_settle(struct profi_log *log, bool is_final);

/* The calls of a node that have not been told of, which ended by the given moment. */
struct profi_piece profi_wall_untold(const struct profi_sharing *sharing, uint64_t total_ticks,
				     uint64_t end);

#endif
