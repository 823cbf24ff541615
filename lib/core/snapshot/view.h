/* SPDX-License-Identifier: MIT */
/* From logs to a profile, whether they are this process's or were read from a live file. */
#ifndef PROFI_VIEW_H
#define PROFI_VIEW_H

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

#endif
