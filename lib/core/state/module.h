/* SPDX-License-Identifier: MIT */
/* What modules and the core say to each other. It is ABI: every list grows at the end only. */
#ifndef PROFI_MODULE_H
#define PROFI_MODULE_H

#include <prof.h>
#include <stdbool.h>

#include "profile/reduce.h"

/* The metrics that a module may add to. Like flops, they go to every open event and the stage. */
#define PROFI_COUNTS(X)      \
	X(MESSAGES_SENT)     \
	X(BYTES_SENT)        \
	X(MESSAGES_RECEIVED) \
	X(BYTES_RECEIVED)    \
	X(REDUCTIONS)        \
	X(COLLECTIVES)       \
	X(COLLECTIVE_BYTES)  \
	X(RMA_CALLS)         \
	X(RMA_BYTES)         \
	X(IO_BYTES_READ)     \
	X(IO_BYTES_WRITTEN)  \
	X(MPI_TIME)

/* clang-format off */
enum profi_count {
#define PROFI_COUNT_ID(metric) PROFI_COUNT_##metric,
	PROFI_COUNTS(PROFI_COUNT_ID)
	PROFI_COUNT_KINDS
};
/* clang-format on */

/* What one call has counted. Only the amounts that are marked have been set. */
struct profi_charges {
	uint32_t marked;
	uint64_t amounts[PROFI_COUNT_KINDS];
};

static inline void profi_charge(struct profi_charges *charges, enum profi_count id, uint64_t amount)
{
	charges->amounts[id] = charges->marked >> id & 1 ? charges->amounts[id] + amount : amount;
	charges->marked |= 1U << id;
}

/* The place of this process in a parallel job. */
struct profi_job {
	size_t size;
	uint32_t rank;
	uint32_t ranks;   /* 0 while a module only says that it is there to join one */
	bool is_spawned;  /* by another job, which has the same settings and ranks of its own */
	bool has_session; /* with no ranks: it uses MPI, and may never join */
};

enum profi_problem_kind {
	PROFI_STRAY_STOP,
	PROFI_OVERLAP,
	PROFI_LEFT_OPEN,
	PROFI_STRAY_POP,
	PROFI_BAD_NAME,
	PROFI_BAD_HANDLE,
	PROFI_BAD_FLOPS,
	PROFI_BAD_BYTES,
	PROFI_NAME_LIMIT,
	PROFI_DEPTH_LIMIT,
	PROFI_TREE_LIMIT,
	PROFI_OUT_OF_MEMORY,
	PROFI_CLOCK_BACKWARDS,
	PROFI_BAD_SETTING,
	PROFI_OUTPUT_FAILED,
	PROFI_UNCOUNTED,
	PROFI_RANK_MISSING,
	PROFI_DEVICE_BAD_TIME,
	PROFI_DEVICE_UNTIMED,
	PROFI_DEVICE_FAILED,
	PROFI_DEVICE_UNFINISHED,
	PROFI_DEVICE_LIMIT,
	PROFI_COUNTER_UNAVAILABLE,
	PROFI_COUNTER_BACKWARDS,
	PROFI_TRACE_DROPPED,
	PROFI_UNFINISHED,
	PROFI_LIVE_FAILED,
	PROFI_UNSAMPLED,
	PROFI_OVER_BUDGET,
	PROFI_PROBLEM_KINDS,
};

/* One command, on the device's clock. With bytes it is a transfer. */
struct profi_device_work {
	uint64_t queued_ns;
	uint64_t start_ns;
	uint64_t end_ns;
	double flops;
	uint64_t bytes;
	const void *queue; /* whose clock it is; may be NULL */
};

/*
 * Where a thread was when it enqueued device work. A module keeps it, and never looks inside.
 *
 * ticket_open is called on that thread, and gives -EAGAIN during a pause. The rest may be called on
 * any: ticket_charge adds the work, or gives -ERANGE and a problem for times that cannot be right;
 * ticket_refund takes back what a charge added; ticket_close must come last, also for a ticket that
 * is all zero. An exited thread's memory is kept for as long as a ticket of its is open.
 */
struct profi_ticket {
	struct profi_log *log;
	struct profi_stage_log *stage;
	struct profi_node *innermost;
	struct profi_node **nodes;
	const struct profi_name *event;
	uint64_t resets;
	int64_t pid;
	uint64_t opened_ns; /* on CLOCK_MONOTONIC, if there is a timeline */
};

/* Charges the work that has finished; with wait, also all that will. 0 or a negative errno value.
 */
typedef int (*profi_drain_fn)(bool wait);

/* The calling thread's log, for the calls that take one; NULL if nothing can be recorded. */
struct prof_impl_log *profi_self(void);

#endif
