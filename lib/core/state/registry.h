/* SPDX-License-Identifier: MIT */
/*
 * What all threads share. Every copy of the archive holds a registry, but only the elected copy's
 * code ever runs, so only its registry is used, and the same goes for the core's other variables.
 */
#ifndef PROFI_REGISTRY_H
#define PROFI_REGISTRY_H

#include <sys/types.h>

#include "base/clock.h"
#include "core/state/names.h"

struct profi_log;

/* The handle of "main", which is registered before any other stage. */
#define PROFI_MAIN_STAGE 1

#define PROFI_MAX_COUNTERS 32

/* Of those that come up in one process. */
#define PROFI_MAX_PROBLEM_KINDS 48
#define PROFI_PROBLEM_KEY_SIZE 24

/* Written under the lock. What a thread reads without it, it reads with PROFI_LOAD. */
struct profi_registry {
	struct profi_arena arena;
	/* For what threads write without the lock, and which so must not be moved during a fork. */
	struct profi_arena wall_arena;
	struct profi_names events;
	struct profi_names stages;
	struct profi_names classes;
	struct profi_names keys;  /* of metadata */
	struct profi_names texts; /* all else: files, annotations' keys, messages */
	struct profi_names places;

	/* Those that have recorded, apart from the main one. Written under the lock. */
	struct profi_thread_counts {
		uint64_t ever, alive, most_alive;
	} other_threads;

	bool started;
	bool enabled;
	bool forked;
	bool is_under_run; /* prof run began this process, or one of its ancestors */
	pid_t pid;
	uint32_t rank;
	uint32_t run_id[3];
	bool is_launched; /* a launcher gave the id, and may have given it to other ranks */
	time_t start_date;
	uint64_t date_offset_ns; /* from CLOCK_MONOTONIC to the time since 1970, at the start */
	const char *program;     /* the executable's file name */
	uint32_t program_size;
	struct profi_clock clock;

	struct profi_log *logs; /* linked at the head, and walked without the lock */
	struct profi_log *main_log;

	/* What a log follows. Each change is announced with profi_notify(). */
	uint64_t notices;
	uint64_t resets;
	uint64_t switches;
	uint64_t subscriptions;
	uint64_t pause_depth;
	const struct profi_name *main_stage; /* the main thread's; it alone writes, unlocked */

	uint64_t edits; /* changes to the profile that no thread makes to its own log */

	uint64_t begin_ticks; /* of the start, or of the last reset */
	uint64_t pause_ticks; /* when the present pause began */
	uint64_t paused_ticks;

	/* Lists in the arena, the newest first. */
	struct profi_problem_record *problems;
	struct profi_metadata_entry *metadata;
	struct profi_level *levels;

	/* By kind, in the order in which they first came up. */
	char problem_keys[PROFI_MAX_PROBLEM_KINDS][PROFI_PROBLEM_KEY_SIZE];
	uint64_t nameless_problems[PROFI_MAX_PROBLEM_KINDS]; /* found no room for a record */

	const char *counter_names[PROFI_MAX_COUNTERS];
	unsigned counter_count;
	uint32_t flops_counter; /* a bit for the one that takes the place of PROF_FLOPS, or 0 */

	uint64_t stretch_ticks; /* wall.c says what it is; 0 until a name is shared */
	bool lacks_overlaps;    /* only in a copy of a live file of version 1 */

	bool knows_overhead;
	double pair_ticks;  /* what a START and a STOP cost */
	double count_ticks; /* and what they cost if the call is not timed */
	double timer_ticks; /* how much longer a call seems when it is timed in a burst */
};

/* Hidden, so that position-independent code reaches it directly. */
extern struct profi_registry profi_registry PROF_IMPL_HIDDEN;

static inline uint64_t profi_now(void)
{
	return profi_clock_read(&profi_registry.clock);
}

#endif
