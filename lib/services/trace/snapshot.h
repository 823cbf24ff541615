/* SPDX-License-Identifier: MIT */
/* All that a process has recorded up to one moment, which threads that run on cannot change. */
#ifndef PROFI_TRACE_SNAPSHOT_H
#define PROFI_TRACE_SNAPSHOT_H

#include "profile/profile.h"
#include "services/trace/queues.h"

/* A copy of a buffer, followed by what is open as if it ended with the snapshot. */
struct profi_tail {
	struct profi_batch batch;
	struct profi_record *records;
};

struct profi_trace_snapshot {
	const struct profi_profile *profile; /* taken at the same moment */
	uint64_t begin_ticks;
	double ns_per_tick;
	int64_t begin_ns; /* on CLOCK_MONOTONIC */
	int64_t elapsed_ns;
	int64_t full_ns; /* since the beginning; when drops began, as far as that is known */
	uint64_t dropped;

	struct profi_spool spool;  /* with a descriptor of its own */
	struct profi_record *room; /* for one batch */
	struct profi_tail *tails;
	size_t tail_count;
	uint64_t last_thread;
	struct profi_tail device;
	int64_t queue_offsets_ns[PROFI_MAX_QUEUES];

	/* The writer sets these. */
	int64_t origin_ns; /* the time of its beginning in the file */
	uint64_t dropped_in_writing;
};

/* NULL without memory or descriptors. */
struct profi_trace_snapshot *profi_trace_snapshot(const struct profi_profile *profile);
void profi_trace_snapshot_free(struct profi_trace_snapshot *trace);

/* The slices that this process has dropped. Needs the lock. */
uint64_t profi_trace_dropped(void);

#endif
