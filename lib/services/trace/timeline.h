/* SPDX-License-Identifier: MIT */
/* The records of a trace, and the short way in which STOP adds one. */
#ifndef PROFI_TRACE_TIMELINE_H
#define PROFI_TRACE_TIMELINE_H

#include "core/log/log.h"

enum {
	PROFI_OBJECTS = 3, /* in a begin or an end */
	PROFI_RECORDS_PER_FLUSH = 32768,
	/* What one STOP or flush adds comes on top of a full buffer. */
	PROFI_BUFFER_RECORDS = PROFI_RECORDS_PER_FLUSH + 16,
};

enum profi_record_kind {
	PROFI_RECORD_CALL,
	PROFI_RECORD_ASIDE, /* a call that took no time from those around it */
	PROFI_RECORD_FLUSH,
	PROFI_RECORD_STAGE,
	PROFI_RECORD_OBJECT,  /* of the call before it; the detail says which of the six */
	PROFI_RECORD_MESSAGE, /* messages.c explains these three */
	PROFI_RECORD_CHANNEL,
	PROFI_RECORD_POSTED,
	PROFI_RECORD_FLOPS,
	PROFI_RECORD_RESIDENT,
	PROFI_RECORD_PEAK,
	PROFI_RECORD_DEVICE, /* in nanoseconds of the queue that the detail numbers */
	PROFI_RECORD_REFUND, /* takes back an equal device record */
};

struct profi_record {
	uint64_t start;
	uint64_t value; /* the length, of what has one */
	uint32_t id;    /* of an event or a stage */
	uint16_t kind;
	uint16_t detail;
};

/* The part of a thread's buffer that STOP touches. Records are in the order in which they ended. */
struct profi_timeline {
	struct profi_record *records;
	uint64_t count;
	uint64_t slices;     /* those among them whose loss would be a problem */
	uint64_t credit;     /* bytes of the final file that this thread may still fill */
	uint64_t full_ticks; /* without credit, a call that began after this is dropped */
	uint64_t dropped;
	uint64_t flops_cost; /* the credit that a record of flops takes */
	uint64_t last_flops; /* the total that was last recorded */
	double other_flops;  /* of the stages that the thread is not in */
};

/* What an open call's record needs besides its times. Such a call is marked PROFI_KEY_SLOW. */
struct profi_timeline_frame {
	uint64_t skipped_ticks; /* by which its start has been moved up */
	uint64_t objects[PROFI_OBJECTS];
};

/* The bits of a double. */
static inline uint64_t profi_flop_total(const struct profi_log *log)
{
	return prof_impl_bits(log->timeline->other_flops + prof_impl_real(log->head.stage->flops));
}

/* As an observer's try_stop. */
const void *profi_try_stop_traced(struct prof_impl_log *self);

#endif
