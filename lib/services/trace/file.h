/* SPDX-License-Identifier: MIT */
/* Writing the trace at the end. Rank 0 takes the others' parts in turn, piece by piece. */
#ifndef PROFI_TRACE_FILE_H
#define PROFI_TRACE_FILE_H

#include "profile/reduce.h"
#include "services/trace/snapshot.h"

/* With a link, every rank calls it, and the snapshot is NULL on one that has nothing to give. */
int profi_trace_write(const char *path, struct profi_trace_snapshot *trace,
		      struct profi_link *link);

#endif
