/* SPDX-License-Identifier: MIT */
/* Calls that are still open after one around them has stopped. All of it runs on the log's thread.
 */
#ifndef PROFI_ORPHANS_H
#define PROFI_ORPHANS_H

#include "core/log/log.h"

/* Before a call ends that is not the innermost. */
void profi_orphans_adopt(struct profi_log *log, struct profi_node *ending, uint64_t now);

/* Before a visit to a stage ends. */
void profi_orphans_leave_stage(struct profi_log *log, uint64_t now);

/* For work that is logged while an orphan is innermost. */
void profi_orphans_note_work(struct profi_log *log, double flops, uint64_t bytes);

/* After a reset. */
void profi_orphans_restart(struct profi_log *log);

/* The call ends now like any other. */
void profi_orphan_release(struct profi_log *log, struct profi_node *node);

/* The frame that would be innermost in the orphan's place, had its STOP not been skipped. */
struct profi_node *profi_orphan_fallback(const struct profi_log *log,
					 const struct profi_node *node);

/* A number that those share which the same STOP left open. */
uint64_t profi_orphan_group(const struct profi_log *log, const struct profi_node *node);

/* Records the outermost call of a group as having ended at that STOP. NULL if none is left. */
struct profi_node *profi_orphans_end_one(struct profi_log *log, uint64_t group);

#endif
