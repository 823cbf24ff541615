/* SPDX-License-Identifier: MIT */
/*
 * One log's sum over the nodes of an event, or over its stages. The sums of groups that have not
 * changed are remembered, so a query takes time by the logarithm of their number. With the lock.
 */
#ifndef PROFI_SUMS_H
#define PROFI_SUMS_H

#include "core/snapshot/read_log.h"

struct profi_question {
	const struct profi_name *stage; /* NULL for all */
	const struct profi_name *event; /* NULL for a stage */
	struct profi_view view;
};

/* All zero is empty. The row needs freeing. */
struct profi_sum {
	struct profi_row row;
	struct profi_counter_sum counters[PROFI_MAX_COUNTERS];
	uint32_t nodes;   /* of stages, only those in which the thread has done something */
	bool is_fleeting; /* it may differ next time, though no node changes */
};

static inline void profi_counter_add(struct profi_counter_sum *sum, struct profi_counter_sum part)
{
	sum->value += part.value;
	sum->calls += part.calls;
}

/* Adds to the sum. 0 or -ENOMEM. */
int profi_sum_log(const struct profi_question *question, const struct profi_log *log,
		  struct profi_sum *sum);

/* Makes void the flops of the nodes that such a sum is over. */
void profi_zero_flops_in(const struct profi_question *question, const struct profi_log *log);

/* In the child of a fork, where another thread may have been changing what is remembered. */
void profi_sums_abandon(void);

#endif
