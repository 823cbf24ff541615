/* SPDX-License-Identifier: MIT */
/* Reading one process's live file, while it runs or after it has gone. Nothing in it is trusted. */
#ifndef PROFI_LIVE_READER_H
#define PROFI_LIVE_READER_H

#include "read/live/process.h"

/*
 * On failure it gives a negative errno value, leaves nothing to free, and sets *why to a constant
 * phrase such as "it is cut short". Damage to a part of the file is a problem in the profile.
 */
int profi_live_read(const char *path, struct profi_live_process *process, const char **why);

/* The same for a file's bytes, aligned to 8, of a process that is not running. */
int profi_live_read_bytes(const void *bytes, size_t size, struct profi_live_process *process,
			  const char **why);

#endif
