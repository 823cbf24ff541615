/* SPDX-License-Identifier: MIT */
/* Profiles of what has been recorded so far. Taking one changes no log. */
#ifndef PROFI_SNAPSHOT_H
#define PROFI_SNAPSHOT_H

#include "core/snapshot/read_log.h"

enum profi_snapshot_kind {
	PROFI_SNAPSHOT_WHOLE,    /* with the tree, and with open calls as if they ended now */
	PROFI_SNAPSHOT_FINISHED, /* rows of finished calls */
	PROFI_SNAPSHOT_UNSTAGED, /* the same, with every stage taken as one that is named "" */
};

/* Fills an empty profile with one thread's part. Needs the lock. */
int profi_snapshot_log(const struct profi_log *log, const struct profi_view *view,
		       enum profi_snapshot_kind kind, struct profi_profile *profile);

/* Adds the view's logs and problems to a profile of its exited threads, and makes it a rank's. */
int profi_snapshot_view(const struct profi_view *view, enum profi_snapshot_kind kind,
			struct profi_profile *profile);

/* Fills an empty profile with all that this process has; after a failure it is empty still. */
int profi_snapshot(enum profi_snapshot_kind kind, struct profi_profile *profile);

/* True of a snapshot with no call, no work and no problem. */
bool profi_profile_is_idle(const struct profi_profile *profile);

/* digest.c. Changes when anything is recorded, but not as time passes. */
uint64_t profi_digest(void);

/* overhead.c. Puts the costs of a pair in the registry, the first time. Needs the lock. */
void profi_measure_overhead(void);

#endif
