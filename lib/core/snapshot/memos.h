/* SPDX-License-Identifier: MIT */
/* Sums that queries remember. With the lock. */
#ifndef PROFI_MEMOS_H
#define PROFI_MEMOS_H

#include "core/snapshot/read_log.h"

/* All zero is empty. The row needs freeing. */
struct profi_sum {
	struct profi_row row;
	struct profi_counter_sum counters[PROFI_MAX_COUNTERS];
	uint32_t nodes;
	bool has_stage;   /* in which the thread has done something */
	bool is_fleeting; /* it may differ next time, though no node changes */
};

struct profi_memo_key {
	const void *subject;
	const struct profi_name *stage; /* may be NULL */
	/* A memo holds only while these two are the same. */
	uint64_t thread_number, version;
};

static inline void profi_counter_add(struct profi_counter_sum *sum, struct profi_counter_sum part)
{
	sum->value += part.value;
	sum->calls += part.calls;
}

/* 0 or -ENOMEM. */
int profi_sum_add(struct profi_sum *sum, const struct profi_sum *part);

/* Before figures are sought: it forgets what was worked out with another length of a tick. */
void profi_memos_follow(const struct profi_view *view);

/* NULL if there is none. It lasts until the next is kept. */
const struct profi_sum *profi_memo_find(const struct profi_memo_key *key);

/* Takes the sum over, or frees it. */
void profi_memo_keep(const struct profi_memo_key *key, struct profi_sum *sum);

/* In the child of a fork, where another thread may have been changing them. */
void profi_memos_abandon(void);

#endif
