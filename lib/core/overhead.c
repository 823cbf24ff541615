/* SPDX-License-Identifier: MIT */
/* prof's estimate of its own cost: the steps of a pair, timed on a log that is no thread's. */
#include "core/snapshot.h"

enum {
	PAIRS_PER_ROUND = 64,
	ROUNDS = 4,
};

static uint64_t time_round(void)
{
	struct prof_impl_node root = {0}, node = {.below = &root};
	struct prof_impl_log log = {.top = &root};
	uint64_t start = profi_now();

	for (int i = 0; i < PAIRS_PER_ROUND; i++) {
		uint64_t ticks;

		prof_impl_push(&log, &node, profi_now());
		ticks = profi_since(profi_now(), node.start_ticks);
		prof_impl_add(&node.sequence, 1);
		prof_impl_add_call(&node, ticks, ticks);
		prof_impl_add(&node.sequence, 1);
		prof_impl_add(&root.child_ticks, ticks);
	}
	return profi_since(profi_now(), start);
}

uint64_t profi_overhead_ticks(struct profi_registry *registry, uint64_t pairs)
{
	if (!registry->knows_overhead) {
		uint64_t best_round = UINT64_MAX;

		for (int i = 0; i < ROUNDS; i++)
			best_round = profi_min(best_round, time_round());
		registry->pair_ticks = (double)best_round / PAIRS_PER_ROUND;
		registry->knows_overhead = true;
	}
	return profi_whole((double)pairs * registry->pair_ticks);
}
