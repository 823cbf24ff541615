/* SPDX-License-Identifier: MIT */
/* One side of a comparison: its inputs, sorted into runs. */
#ifndef CLI_DIFF_SIDE_H
#define CLI_DIFF_SIDE_H

#include "analysis/diff/diff.h"

/* Says why if it fails. The side needs freeing even then. */
bool cli_diff_side_read(struct profi_diff_side *side, char *const *paths, size_t count);
void cli_diff_side_free(struct profi_diff_side *side);

#endif
