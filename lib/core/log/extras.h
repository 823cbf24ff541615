/* SPDX-License-Identifier: MIT */
/* What only some nodes need. Each part is made when it is first wanted, and then stays. */
#ifndef PROFI_EXTRAS_H
#define PROFI_EXTRAS_H

#include "core/log/charges.h"
#include "core/state/places.h"
#include "profile/course.h"

/* Of an MPI call's node: one for each role and size. samples.h explains it. */
struct profi_wait_log {
	struct profi_wait_log *older;
	uint64_t next_call; /* the number of the next one to sample, from 0 */
	struct profi_wait_sample sample;
};

/* In a stage's root, the total is the stage's, and what is open was counted outside events. */
struct profi_counts {
	uint32_t marked; /* a bit for each open count that is in use */
	uint64_t open[PROFI_COUNT_KINDS];
	uint64_t total[PROFI_COUNT_KINDS];
	struct profi_wait_log *latest_sampling, *newest_sampling;
};

/* Device work. Any thread adds to it, under the lock. In a stage's root, that outside events. */
struct profi_device_sums {
	uint64_t sequence; /* odd during a change, for a reader in another process */
	uint64_t calls;
	uint64_t ns;
	uint64_t queued_ns;
	uint64_t bytes;
	uint64_t transfer_ns;
	double flops;
};

/* A node's course, in ticks. Under the node's sequence. progress.c explains it. */
struct profi_progress {
	uint64_t calls, total_ticks, moment; /* the node's, at the last update */
	struct profi_course course;
};

/* Over a node's finished calls. A time is in ticks, and a real is whole and may be negative. */
struct profi_node_figures {
	int64_t values[PROFI_NODE_KINDS];
	struct profi_progress *progress; /* NULL until the node has had time enough */
};

enum {
	PROFI_BURST = 4
};

/* What an overhead budget keeps for a node. budget.c explains it. */
struct profi_estimate {
	/* For readers, under the node's sequence. */
	uint64_t gap;           /* untimed calls that no burst has stood for yet, with the skips */
	uint64_t untimed_calls; /* the earlier ones, which are in the node's times */
	uint64_t hidden_ticks;  /* estimates for nested events, still in an estimated self time */
	uint64_t self_mean;     /* a double: ticks of recent calls, less those timed inside them */
	uint64_t variance;      /* a double: of the node's total ticks */
	bool has_estimated_child;

	bool is_exempt;
	bool is_over_budget;
	uint32_t timed_calls; /* in this burst or window */
	uint32_t slow_windows;
	uint64_t window_ticks;
	struct profi_timed_call {
		uint64_t ticks, self_ticks;
	} burst[PROFI_BURST];
	uint64_t last_ticks;   /* when the gap began */
	double mean_ticks;     /* of recent calls */
	double unused_ticks;   /* that have passed, and that no estimate has claimed */
	double owed_ticks;     /* that were estimated, but could not be claimed yet */
	double deferred_ticks; /* owed only if the calls become short again soon */
};

/* What a node keeps once its event is shared. Under the node's sequence. wall.c explains it. */
struct profi_sharing {
	struct profi_wall *walls[PROFI_WALL_LEVELS];
	struct profi_overlap overlaps[PROFI_WALL_LEVELS];
	uint64_t told_ticks;  /* the part of the node's total that is in the walls */
	uint64_t since_ticks; /* when the calls that are not began, at the earliest; 0 if unknown */
	uint64_t refused_ticks; /* of the first of those, if it began just then; or 0 */
	bool may_overlap;       /* its own calls may, as spans do */
	bool is_listed;
	struct profi_node *next_listed; /* among those that may have calls to tell of */
};

struct profi_extras {
	struct profi_counts *counts;
	struct profi_group *group; /* see changes.h */
	struct profi_device_sums *device;
	struct profi_counter_sum *counters; /* one for each counter */
	struct profi_node_figures *figures;
	struct profi_estimate *estimate;
	struct profi_sharing *sharing;
	struct profi_hook_frame *hook_frame;
	struct profi_timeline_frame *timeline_frame; /* the observer's own, as is the cost */
	union {
		struct profi_node
			*marker; /* of a folded node: where the tree shows its latest call */
		struct profi_node
			*fallback; /* of another: NULL unless it is for calls on an orphan */
	};
	uint64_t earlier_reentries; /* those of finished calls */
	uint32_t timeline_cost;
	/*
	 * They were made for the sharing alone, perhaps outside the log's arena. With a live file,
	 * the child of a fork sees for a while what its parent stores there, so no new part may go
	 * in.
	 */
	bool is_lent;
	/* Only in a copy that was made from a live file. */
	bool is_torn;
	uint64_t latest; /* a double: ticks + 1 of a call that version 1 has in no bucket */
};

#endif
