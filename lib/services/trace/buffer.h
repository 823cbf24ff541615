/* SPDX-License-Identifier: MIT */
/*
 * Recording a timeline. A thread pays for each record as it makes it, with credit from the cap on
 * the final file, so what will not fit there is dropped and counted at once.
 */
#ifndef PROFI_TRACE_BUFFER_H
#define PROFI_TRACE_BUFFER_H

#include "services/trace/spool.h"

/* Its owner appends without the lock, and takes it to empty the buffer. */
struct profi_buffer {
	struct profi_timeline head;
	struct profi_strand strand;
	uint64_t resets; /* its contents are void unless this is the registry's */
	uint64_t grant;  /* the latest credit; 0 before the first */
	bool is_busy;    /* the program's own write() may be timed, and must not come back here */

	uint64_t objects[PROFI_OBJECTS];     /* for the next begin or end */
	uint64_t resident_bytes, peak_bytes; /* as last recorded */

	struct profi_record records[PROFI_BUFFER_RECORDS];
};

static inline struct profi_buffer *profi_buffer_of(const struct profi_log *log)
{
	return (struct profi_buffer *)PROFI_LOAD(log->timeline);
}

/* Under the lock. */
extern struct profi_trace_cap {
	uint64_t granted;
	uint64_t full_ticks; /* 0 until credit is first refused */
	uint64_t dropped;    /* by threads that are gone */
} profi_trace_cap PROF_IMPL_HIDDEN;

/* Without memory there is no buffer, and a problem. */
struct profi_buffer *profi_buffer_create(void);

/* False if there is no room. One that began before the cap was reached may use a reserve. */
bool profi_buffer_add(struct profi_buffer *buffer, struct profi_record record, uint64_t cost,
		      uint64_t began_ticks);

/* Spools a full buffer. The time goes on the log's timeline, and is taken out of its open calls. */
void profi_buffer_flush(struct profi_buffer *buffer, struct profi_log *log);

/* These need the lock. Handing over spools what the thread that had the buffer before has left. */
void profi_buffer_follow_reset(struct profi_buffer *buffer);
void profi_buffer_hand_over(struct profi_buffer *buffer, uint64_t thread);
void profi_buffer_return_credit(struct profi_buffer *buffer);
void profi_buffers_reset(void);

/* NULL if the log's frame for the open call cannot be had. */
struct profi_timeline_frame *profi_frame_of(struct profi_log *log, struct profi_node *node);

#endif
