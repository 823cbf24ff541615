/* SPDX-License-Identifier: MIT */
/* The metrics that services and modules supply, and what a module has counted in one call. */
#ifndef PROFI_CHARGES_H
#define PROFI_CHARGES_H

#include "profile/metrics.h"
#include "profile/wait_samples.h"

/* clang-format off */
enum profi_count {
#define PROFI_COUNT_ID(metric, ...) PROFI_COUNT_##metric,
	PROFI_COUNTED_METRICS(PROFI_COUNT_ID)
	PROFI_COUNT_KINDS
};

enum profi_node_metric {
#define PROFI_NODE_ID(metric, ...) PROFI_NODE_##metric,
	PROFI_NODE_METRICS(PROFI_NODE_ID)
	PROFI_NODE_KINDS
};
/* clang-format on */

_Static_assert(PROFI_COUNT_KINDS <= 32, "each counted metric has a bit in a uint32_t");

/* The calls that one thread has made of one event, from one place in the code. */
struct profi_caller {
	uint64_t calls, ticks, bytes;
};

/* What one call has counted. Only the amounts that are marked have been set. */
struct profi_charges {
	uint32_t marked;
	uint32_t role;       /* an enum profi_role if the call may have waited for a rank, or 0 */
	uint64_t role_bytes; /* the size of what it waited for, alike on all ranks */
	struct profi_caller *caller; /* may be NULL */
	uint64_t amounts[PROFI_COUNT_KINDS];
};

static inline void profi_charge(struct profi_charges *charges, enum profi_count id, uint64_t amount)
{
	charges->amounts[id] = charges->marked >> id & 1 ? charges->amounts[id] + amount : amount;
	charges->marked |= 1U << id;
}

#endif
