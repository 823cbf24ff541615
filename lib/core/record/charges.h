/* SPDX-License-Identifier: MIT */
/* What a module has counted in one call. */
#ifndef PROFI_CHARGES_H
#define PROFI_CHARGES_H

#include "profile/metrics.h"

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

#endif
