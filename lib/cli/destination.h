/* SPDX-License-Identifier: MIT */
/* What the value of -o names. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include <string.h>
#include <unistd.h>

/* The descriptor, or -1 for a path. */
static inline int cli_stream_of(const char *output)
{
	if (strcmp(output, "stdout") == 0 || strcmp(output, "-") == 0)
		return STDOUT_FILENO;
	return strcmp(output, "stderr") == 0 ? STDERR_FILENO : -1;
}

#endif
