/* SPDX-License-Identifier: MIT */
/* A comparison as text: the table of changes, their count, and the gate's answer. */
#ifndef CLI_DIFF_SHOW_H
#define CLI_DIFF_SHOW_H

#include "analysis/diff/diff.h"

/* Returns 0 or a negative errno value. */
int cli_diff_show(const struct profi_diff *diff, bool all);

#endif
