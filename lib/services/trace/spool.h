/* SPDX-License-Identifier: MIT */
/* The nameless file, beside the trace, that holds full buffers until the end. */
#ifndef PROFI_TRACE_SPOOL_H
#define PROFI_TRACE_SPOOL_H

#include "base/write.h"
#include "services/trace/timeline.h"

enum {
	PROFI_THREAD_NAME_SIZE = 16
};

/* Whose records they are, and where the latest that have left memory lie. */
struct profi_strand {
	uint64_t thread;
	uint64_t last_batch; /* 0 if there is none */
	uint64_t slices;     /* in the chain of batches from there */
	char name[PROFI_THREAD_NAME_SIZE];
};

/* Its records follow it. Batches are chained backwards, which is how they are read. */
struct profi_batch {
	struct profi_strand strand; /* as it was before this batch */
	uint64_t count;
	uint64_t size;           /* packed */
	uint64_t earlier_thread; /* in a thread's final batch: that of the thread before */
};

/* A batch's address is never 0 and never used twice, so links into a lost file lead nowhere. */
struct profi_spool {
	struct profi_descriptor file;
	uint64_t first_address;
	uint64_t last_thread; /* the final batch of the latest thread that is gone */
	uint64_t slices;
	uint64_t lost_slices;
	int error; /* why they were lost */
};

/* All of this needs the lock. */
extern struct profi_spool profi_spool PROF_IMPL_HIDDEN;

/* Uses the records up. Those that it cannot write are lost, as are those of a closed file. */
void profi_spool_write(struct profi_strand *strand, const struct profi_timeline *timeline,
		       bool is_final);
void profi_spool_check(void);
void profi_spool_discard(void);

/* Of a copy, without the lock. The room is for a whole buffer. 0, -ENOENT at the end, or -EIO. */
int profi_spool_read(const struct profi_spool *from, uint64_t address, struct profi_batch *batch,
		     struct profi_record *room);

#endif
