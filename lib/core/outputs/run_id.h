/* SPDX-License-Identifier: MIT */
/*
 * Which run a process is part of: its launcher's, or else that of the prof run above it, or else
 * that of the process that loaded prof. None of them can tell a program's second turn from its
 * first, so the readers do that.
 */
#ifndef PROFI_RUN_ID_H
#define PROFI_RUN_ID_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/phrase.h"

/* At the start, and again in the child of a fork. Needs the lock. */
void profi_run_begin(void);

/* One use of prof run, as it describes itself in PROFI_RUN_VARIABLE. */
struct profi_command {
	uint64_t start_date_ns;
	uint32_t id[3];
	pid_t pid; /* which its program has too */
};

/* The variable's value for one that begins now. */
struct profi_phrase profi_command_new(void);

/* False if the variable describes none. */
bool profi_command_read(struct profi_command *command);

/* As it was when prof started, or NULL. */
const struct profi_command *profi_command_above(void);

#endif
