/* SPDX-License-Identifier: MIT */
/* A thread's visits to stages, its own or the main thread's. */
#ifndef PROFI_VISITS_H
#define PROFI_VISITS_H

#include "core/log/log.h"

/* Each starts a new visit: to the given stage, or to the one that the log should be in.
 */
bool profi_stage_enter(struct profi_log *log, const struct profi_name *name);
bool profi_stage_settle(struct profi_log *log);
const struct profi_name *profi_stage_wanted(const struct profi_log *log);

/* Finds or adds it. NULL without memory. */
struct profi_stage_log *profi_stage_log(struct profi_log *log, const struct profi_name *name);

#endif
