/* SPDX-License-Identifier: MIT */
/* The buckets of a node's histogram. */
#ifndef PROFI_WINDOW_H
#define PROFI_WINDOW_H

#include "core/record/log.h"

/* Makes the window hold the bucket. False, and a problem, without memory. */
bool profi_widen_window(struct profi_log *log, struct profi_node *node, uint32_t bucket);

#endif
