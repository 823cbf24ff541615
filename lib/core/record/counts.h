/* SPDX-License-Identifier: MIT */
/* What modules count. */
#ifndef PROFI_COUNTS_H
#define PROFI_COUNTS_H

#include "core/record/log.h"

struct profi_view;

/*
 * For modules: a STOP that first adds the charges, and the call's own time to one more count. The
 * event may be 0, for a call that has none.
 */
void profi_stop_counted(struct prof_impl_log *self, prof_event_t event,
			struct profi_charges *charges, enum profi_count time);

/* For modules: files a message by its size and its peer, which is a rank or PROFI_NONE. */
void profi_tally_message(struct prof_impl_log *self, uint32_t peer, uint64_t bytes);

/* Adds to the innermost frame and to the stage. A time is in ticks. */
void profi_counts_add(struct profi_log *log, enum profi_count id, uint64_t amount);

/* Adds the open call's counts to its node, and hands them down. */
void profi_counts_finish(struct profi_log *log, struct profi_node *node);

/* Adds what a frame above holds to a call that ends under it. */
void profi_counts_share(struct profi_log *log, struct profi_node *node,
			const struct profi_node *above);

void profi_counts_to_values(const uint64_t *counts, const struct profi_view *view,
			    union profi_value *values);

/* Needs the lock. */
int profi_tallies_collect(const struct profi_log *log, uint32_t rank,
			  struct profi_profile *profile);

#endif
