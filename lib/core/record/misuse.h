/* SPDX-License-Identifier: MIT */
/* Telling the user what did not match, and the likely cause. */
#ifndef PROFI_MISUSE_H
#define PROFI_MISUSE_H

#include "core/log/log.h"

/* The last needs the lock, unless the log is the caller's own. */
void profi_report_stray_stop(const struct profi_name *event, const char *file, int line);
void profi_report_overlap(const struct profi_log *log, const struct profi_node *node,
			  const char *file, int line);
void profi_report_skipped_stop(const struct profi_node *node);
void profi_report_left_open(const struct profi_log *log, const char *what_ended,
			    bool only_reentered);

#endif
