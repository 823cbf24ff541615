/* SPDX-License-Identifier: MIT */
/* Keeping a node's course. All of it runs on the log's thread. */
#ifndef PROFI_PROGRESS_H
#define PROFI_PROGRESS_H

#include "core/log/log.h"

enum {
	PROFI_LEAST_STEP_TICKS = 1 << 19
};

/* How much time a node may gain before that goes into its course. */
uint64_t profi_progress_step(const struct profi_log *log);

/* With the sequence odd, once a call of so many ticks has taken the total past what is due. */
void profi_node_is_due(struct profi_log *log, struct profi_node *node, uint64_t ticks,
		       uint64_t now);

#endif
