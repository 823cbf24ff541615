/* SPDX-License-Identifier: MIT */
#include "core/record/overhead.h"

enum {
	PAIRS_PER_ROUND = 64,
	ROUNDS = 4,
};

/* On a log that is no thread's. */
static uint64_t time_pairs(void)
{
	struct prof_impl_node root = {0}, node = {.below = &root};
	struct prof_impl_log log = {.top = &root};
	uint64_t start = profi_now();

	for (int i = 0; i < PAIRS_PER_ROUND; i++) {
		uint64_t ticks;

		prof_impl_push(&log, &node, profi_now());
		ticks = profi_since(profi_now(), node.start_ticks);
		prof_impl_add(&node.sequence, 1);
		profi_add_call(&node, ticks, ticks);
		prof_impl_add(&node.sequence, 1);
		prof_impl_add(&root.child_ticks, ticks);
	}
	return profi_since(profi_now(), start);
}

static uint64_t time_untimed_pairs(void)
{
	struct prof_impl_node root = {0};
	struct prof_impl_node node = {
		.below = &root, .key = 1 | PROFI_KEY_ESTIMATED, .skips = UINT32_MAX};
	struct prof_impl_node *cache[] = {&root, &node};
	struct prof_impl_log log = {.gate = 2, .cache = cache, .top = &root};
	uint64_t start = profi_now();

	for (int i = 0; i < PAIRS_PER_ROUND; i++) {
		prof_impl_try_start(&log, 1);
		prof_impl_try_stop(&log, 1);
	}
	return profi_since(profi_now(), start);
}

static uint64_t time_bursts(void)
{
	uint64_t ticks = 0;

	for (int i = 0; i < PAIRS_PER_ROUND; i++) {
		uint64_t start = profi_now_in_order();

		ticks += profi_since(profi_now_in_order(), start);
	}
	return ticks;
}

static double best_of(uint64_t (*round)(void))
{
	uint64_t best = UINT64_MAX;

	for (int i = 0; i < ROUNDS; i++)
		best = profi_min(best, round());
	return (double)best / PAIRS_PER_ROUND;
}

void profi_measure_overhead(void)
{
	if (profi_registry.knows_overhead)
		return;
	profi_registry.pair_ticks = best_of(time_pairs);
	profi_registry.count_ticks = best_of(time_untimed_pairs);
	/* The way out of START and into STOP lies between the readings too. */
	profi_registry.timer_ticks = best_of(time_bursts) + profi_registry.count_ticks;
	profi_registry.knows_overhead = true;
}

uint64_t profi_overhead_ticks(const struct profi_registry *registry, const struct profi_log *log)
{
	uint64_t calls = 0, untimed = 0, reentries = 0;

	if (log->resets != registry->resets)
		return 0;
	for (const struct profi_node *node = PROFI_LOAD(log->newest_node); node;
	     node = node->older) {
		const struct profi_estimate *estimate = PROFI_LOAD(node->estimate);

		if (node->is_marker)
			continue;
		calls += PROFI_LOAD(node->head.sequence) / 2 + !!PROFI_LOAD(node->head.start_ticks);
		/* A live file of version 1 keeps the figure that its release gave. */
		reentries += registry->lacks_overlaps ? 0 : PROFI_LOAD(node->reentries);
		if (estimate)
			untimed += PROFI_LOAD(estimate->untimed_calls) +
				   profi_since(PROFI_LOAD(estimate->gap),
					       PROFI_LOAD(node->head.skips));
	}
	if (calls && !registry->knows_overhead)
		profi_measure_overhead();
	/* A re-entry reads no clock, but goes through the library, so it costs two untimed calls.
	 */
	return PROFI_LOAD(log->cost.ticks) +
	       profi_whole((double)profi_since(calls, untimed) * registry->pair_ticks +
			   (double)(untimed + 2 * reentries) * registry->count_ticks);
}
