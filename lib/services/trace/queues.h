/* SPDX-License-Identifier: MIT */
/* Recording device work, and relating each queue's clock to the host's. */
#ifndef PROFI_TRACE_QUEUES_H
#define PROFI_TRACE_QUEUES_H

#include "core/record/device.h"
#include "services/trace/buffer.h"

enum {
	PROFI_MAX_QUEUES = 256
};

/* All under the lock. Queue 0 is for work that has none, and is on CLOCK_MONOTONIC. */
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
