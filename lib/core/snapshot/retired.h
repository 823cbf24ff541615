/* SPDX-License-Identifier: MIT */
/*
 * What exited threads recorded, merged, so that their logs can serve new threads and memory stays
 * bounded. All of it needs the lock.
 */
#ifndef PROFI_RETIRED_H
#define PROFI_RETIRED_H

#include "core/log/log.h"
#include "profile/profile.h"

/* Copies the log's figures here, after which it must be renewed. False if there was no memory. */
bool profi_retire(struct profi_log *log);

/* A thread's time over all stages cannot be had from merged rows, so it is kept unstaged too. */
const struct profi_profile *profi_retired(bool unstaged);

void profi_retired_zero_flops(const char *stage, const char *event);
void profi_retired_forget(void);

/* The same in the child of a fork, where a thread may have been changing them, or been in malloc.
 */
void profi_retired_abandon(void);

#endif
