/* SPDX-License-Identifier: MIT */
/* What the value of -o names, and writing to it. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include <string.h>
#include <unistd.h>

#include "base/sink.h"

/* 0 or a negative errno value. A failure to write stays in the sink. */
typedef int (*cli_writer)(struct profi_sink *sink, const void *subject);

/* The descriptor, or -1 for a path. */
static inline int cli_stream_of(const char *output)
{
	if (strcmp(output, "stdout") == 0 || strcmp(output, "-") == 0)
		return STDOUT_FILENO;
	return strcmp(output, "stderr") == 0 ? STDERR_FILENO : -1;
}

/* A stream picks .txt. */
bool cli_picks_format(const char *output, const char *extension);

/* For what is no profile, and so never replaces one. Says why if it fails. */
bool cli_write(const char *output, cli_writer write, const void *subject);

#endif
