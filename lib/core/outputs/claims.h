/* SPDX-License-Identifier: MIT */
/* Which of the programs under one prof run gets a path that they all were given. */
#ifndef PROFI_CLAIMS_H
#define PROFI_CLAIMS_H

#include <stdbool.h>

/*
 * False if another has written it or is about to. A process gets the same answer each time. It
 * waits for no other process, and may be called in a signal handler.
 */
bool profi_claim_path(const char *path);

#endif
