/* SPDX-License-Identifier: MIT */
/* Working for another thread, at a place in its tree. All of it runs on the log's thread. */
#ifndef PROFI_GUESTS_H
#define PROFI_GUESTS_H

#include "core/log/log.h"

/* Where the thread is, for another to work at. NULL if that is nowhere in particular. */
struct profi_place *profi_place_now(struct profi_log *log);

/* Leaves the present place, and goes to the given one unless it is NULL. -EBUSY in an event. */
int profi_place_go(struct profi_log *log, const struct profi_place *place);

/* Adds flops to each event of the present place, as leaving it does with those that were logged. */
void profi_place_credit(struct profi_log *log, double flops, uint64_t bytes);

/* The node for a call at a place that has an event. NULL, and a problem, if none. */
struct profi_node *profi_place_node(struct profi_log *log, const struct profi_place *place);

/* For any thread: marks the main one's open calls as lacking the work of other threads. */
void profi_mark_partial(void);

#endif
