/* SPDX-License-Identifier: MIT */
/*
 * Recording a timeline. A thread pays for each record as it makes it, with credit from the cap on
 * the final file, so what will not fit there is dropped and counted at once.
 */
#ifndef PROFI_TRACE_BUFFER_H
#define PROFI_TRACE_BUFFER_H

#include "core/record/device.h"
#include "core/state/observer.h"
#include "services/trace/timeline.h"

enum {
	PROFI_THREAD_NAME_SIZE = 16,
	PROFI_MAX_QUEUES = 256,
	/* What one STOP or flush adds comes on top of a full buffer. */
	PROFI_BUFFER_RECORDS = PROFI_RECORDS_PER_FLUSH + 16,
};

/* Bytes of the final file, which few events exceed. */
enum {
	PROFI_SLICE_COST = 80, /* and its name */
	PROFI_CATEGORY_COST = 16,
	PROFI_OBJECT_COST = 64,
};

/* Whose records they are, and where the latest that have left memory lie. */
struct profi_strand {
	uint64_t thread;
	uint64_t last_batch; /* 0 if there is none */
	uint64_t slices;     /* in the chain of batches from there */
	char name[PROFI_THREAD_NAME_SIZE];
};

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

/* Fixed at the start. */
struct profi_trace_settings {
	const char *item;
	const struct profi_name *folder; /* the working directory then */
	uint64_t start_ns;               /* on CLOCK_MONOTONIC */
	uint64_t max_bytes;
	bool is_text;
	bool has_memory;
	bool has_series;
};

extern struct profi_trace_settings profi_trace PROF_IMPL_HIDDEN;

/* buffer.c. The bytes that this process may fill: the ranks of a job share the cap equally. */
uint64_t profi_trace_share(void);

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

/* The slices that no buffer counts as dropped any more, or that were lost on the way to disk. */
uint64_t profi_buffers_lost(void);

/* When the cap was reached, or 0. Both need the lock. */
uint64_t profi_buffers_full_ticks(void);

/* NULL if the log's frame for the open call cannot be had. */
struct profi_timeline_frame *profi_frame_of(struct profi_log *log, struct profi_node *node);

/* record.c */
extern const struct profi_observer profi_json_observer PROF_IMPL_HIDDEN;

/* After a change of stage, for profi_flop_total(). */
void profi_sum_other_flops(struct profi_log *log, uint32_t left_stage);

/* Gives the ids that wait for this begin or end. False if there are none. */
bool profi_take_objects(struct profi_log *log, uint64_t objects[PROFI_OBJECTS]);

/* Whether the thread's next START must not be inline. */
bool profi_needs_every_start(const struct profi_buffer *buffer);

/* text.c. The last two need the lock. */
extern const struct profi_observer profi_text_observer PROF_IMPL_HIDDEN;
void profi_text_forget(void);
uint64_t profi_text_dropped(void);

/* queues.c. All under the lock. Queue 0 is for work that has none, and is on CLOCK_MONOTONIC. */
struct profi_queues {
	struct profi_buffer *buffer;
	uint32_t count;
	const void *handles[PROFI_MAX_QUEUES];
	int64_t offsets_ns[PROFI_MAX_QUEUES]; /* from its clock to CLOCK_MONOTONIC */
};

extern struct profi_queues profi_queues PROF_IMPL_HIDDEN;
void profi_queues_record(const struct profi_ticket *ticket, const struct profi_device_work *work,
			 bool is_refund);

#endif
