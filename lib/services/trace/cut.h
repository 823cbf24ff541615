/* SPDX-License-Identifier: MIT */
/* All that a process has recorded up to one moment, which threads that run on cannot change. */
#ifndef PROFI_TRACE_CUT_H
#define PROFI_TRACE_CUT_H

#include "profile/profile.h"
#include "services/trace/json.h"
#include "services/trace/spool.h"

/* A copy of a buffer, followed by what is open as if it ended at the cut. */
struct profi_tail {
	struct profi_strand strand;
	struct profi_record *records;
	uint64_t count;
};

struct profi_trace_cut {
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

/* cut.c. NULL without memory or descriptors. */
struct profi_trace_cut *profi_trace_cut(const struct profi_profile *profile);
void profi_trace_cut_free(struct profi_trace_cut *cut);

/* The slices that this process has dropped. Needs the lock. */
uint64_t profi_trace_dropped(void);

/* tracks.c */
void profi_trace_put_tracks(struct profi_trace_json *json, const struct profi_trace_cut *cut);

/* series.c */
void profi_trace_put_series(struct profi_trace_json *json, const struct profi_trace_cut *cut);

/* file.c. With a link, every rank calls it, and the cut is NULL on one that has nothing to give. */
int profi_trace_write(const char *path, struct profi_trace_cut *cut, struct profi_link *link);

#endif
