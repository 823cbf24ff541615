/* SPDX-License-Identifier: MIT */
/* From a pattern such as "run-%h.json" to a path. It may be done in a signal handler. */
#ifndef PROFI_PATHS_H
#define PROFI_PATHS_H

#include <stdbool.h>

struct profi_path_request {
	const char *pattern;
	const char *folder; /* for a relative one; may be NULL */

	/* These go before the extension, unless the pattern keeps the paths apart already. */
	const char *tag;
	bool needs_rank;
	bool needs_pid;
};

/* To be freed; NULL without memory. */
char *profi_path_expand(struct profi_path_request request);

#endif
