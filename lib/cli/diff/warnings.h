/* SPDX-License-Identifier: MIT */
/* What makes a comparison unfair. */
#ifndef CLI_DIFF_WARNINGS_H
#define CLI_DIFF_WARNINGS_H

#include "analysis/diff/diff.h"
#include "base/phrase.h"

enum {
	CLI_DIFF_MOST_WARNINGS = 13,
};

/* They hold none of the users' text, and so need no escaping. */
struct cli_diff_warnings {
	struct profi_phrase lines[CLI_DIFF_MOST_WARNINGS];
	size_t count;
};

void cli_diff_find_warnings(struct cli_diff_warnings *warnings, const struct profi_diff *diff);

#endif
