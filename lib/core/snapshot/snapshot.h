/* SPDX-License-Identifier: MIT */
/* Profiles of what has been recorded so far. Taking one changes no log. */
#ifndef PROFI_SNAPSHOT_H
#define PROFI_SNAPSHOT_H

#include "core/snapshot/view.h"

/* Fills an empty profile with all that this process has; after a failure it is empty still. */
int profi_snapshot(enum profi_snapshot_kind kind, struct profi_profile *profile);

/* The same, without asking the modules to bring their figures up to date. */
int profi_snapshot_as_is(enum profi_snapshot_kind kind, struct profi_profile *profile);

/* True of a snapshot with no call, no work and no problem. */
bool profi_profile_is_idle(const struct profi_profile *profile);

/* digest.c. Changes when anything is recorded, but not as time passes. */
uint64_t profi_digest(void);

#endif
