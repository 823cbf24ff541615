/* SPDX-License-Identifier: MIT */
/* Counted metrics, which pass from frame to frame as flops do, and node metrics, which stay. */
#ifndef PROFI_COUNTS_H
#define PROFI_COUNTS_H

#include "core/log/log.h"

/* Adds to the innermost frame and to the stage. A time is in ticks. */
void profi_counts_add(struct profi_log *log, enum profi_count id, uint64_t amount);

/* Adds the open call's counts to its node, and hands them down. */
void profi_counts_finish(struct profi_log *log, struct profi_node *node);

/* The same for a call that is to count only these amounts as its own. */
void profi_counts_finish_as(struct profi_log *log, struct profi_node *node,
			    const uint64_t amounts[PROFI_COUNT_KINDS]);

/* Adds what a frame above holds to a call that ends under it, or a guest to an ancestor. */
void profi_counts_share(struct profi_log *log, struct profi_node *node,
			const struct profi_node *above);

/* Adds to a node metric, or keeps the larger if that is its rule. False, and a problem, without
 * memory. */
bool profi_node_add(struct profi_log *log, struct profi_node *node, enum profi_node_metric id,
		    int64_t amount);

#endif
