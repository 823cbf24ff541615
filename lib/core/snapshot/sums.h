/* SPDX-License-Identifier: MIT */
/*
 * One log's sum over the nodes of an event, or over its stages. Most changes are in two groups:
 * that of the node which is in use, and the newest. The sum of all others is remembered, and so is
 * that of each, for when another has changed. With the lock.
 */
#ifndef PROFI_SUMS_H
#define PROFI_SUMS_H

#include "core/snapshot/memos.h"

struct profi_question {
	const struct profi_name *stage; /* NULL for all */
	const struct profi_name *event; /* NULL for a stage */
	struct profi_view view;
};

/* Adds to the sum. 0 or -ENOMEM. */
int profi_sum_log(const struct profi_question *question, const struct profi_log *log,
		  struct profi_sum *sum);

/* Makes void the flops of the nodes that such a sum is over. */
void profi_zero_flops_in(const struct profi_question *question, const struct profi_log *log);

#endif
