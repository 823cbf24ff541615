/* SPDX-License-Identifier: MIT */
#include "core/record/cost.h"

#include "base/hash.h"
#include "core/log/usual_stop.h"

enum {
	PAIRS_PER_ROUND = 64,
	ROUNDS = 4,
	WINDOW_BUCKETS = 256,
	WIDEST_GAP = 256,
	TIMINGS_PER_STEP = 16,
	LONG_WEIGHT = 4,
	LONG_TICKS = 1 << 17, /* some 50 microseconds; a thread that is descheduled loses more */
};

/* It stands still during a rare stretch, which so counts once whatever it lies in. */
static uint64_t read_own_clock(const struct profi_log *log)
{
	return profi_now() - log->cost.rare_ticks;
}

/* The gaps widen slowly, so that no one stretch weighs much against all before it. */
uint64_t profi_cost_start_timing(struct prof_impl_log *self)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_cost *cost = &log->cost;
	uint64_t widest = 1 + profi_min(++cost->timings / TIMINGS_PER_STEP, WIDEST_GAP), first, now;

	cost->weight = cost->gap + 1;
	cost->to_pass = cost->gap = (uint32_t)(profi_hash_mix(0, cost->timings) % widest);
	first = read_own_clock(log);
	now = read_own_clock(log);
	/* One reading's time lies between any two, and the stretches passed over have none. */
	cost->reading_ticks = (uint32_t)profi_min(profi_since(now, first), LONG_TICKS);
	return now;
}

/* A long one may have been interrupted, so it stands for few others, but the next are all timed. */
void profi_cost_stop_timing(struct prof_impl_log *self, uint64_t start)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_cost *cost = &log->cost;
	uint64_t ticks = profi_since(read_own_clock(log), start + cost->reading_ticks);

	if (ticks < LONG_TICKS) {
		ticks *= cost->weight;
	} else {
		ticks *= profi_min(cost->weight, LONG_WEIGHT);
		cost->timings = 0;
		cost->to_pass = cost->gap = 0;
	}
	prof_impl_add(&cost->ticks, ticks);
}

uint64_t profi_rare_begin(const struct profi_log *log)
{
	return read_own_clock(log);
}

void profi_rare_end(struct profi_log *log, uint64_t begun)
{
	uint64_t ticks = profi_since(read_own_clock(log), begun);

	log->cost.rare_ticks += ticks;
	prof_impl_add(&log->cost.ticks, ticks);
}

/* On a log that is no thread's. Under the lock. */
static uint64_t time_pairs_of(uint64_t tag, uint64_t key, uint16_t skips)
{
	/* Wide enough for any call that was not interrupted, and past being crowded. */
	static uint64_t words[1 + WINDOW_BUCKETS];
	struct profi_window *window = (struct profi_window *)words;
	const uint64_t gate = UINT64_C(1) << 32;
	struct prof_impl_node root = {0};
	struct profi_node node = {.head = {.below = &root,
					   .tag = gate | tag,
					   .key = key,
					   .due_ticks = UINT64_MAX,
					   .near_first = (uint16_t)profi_bucket_of(0),
					   .skips = skips},
				  .window = window};
	struct prof_impl_node *cache[] = {&node.head};
	struct prof_impl_log log = {.gate = gate, .cache = cache, .top = &root};
	uint64_t start;

	*window = (struct profi_window){profi_bucket_of(0), WINDOW_BUCKETS};
	for (int i = 0; i < WINDOW_BUCKETS; i++)
		window->counts[i] = UINT64_C(1) << 32;
	start = profi_now();
	for (int i = 0; i < PAIRS_PER_ROUND && (skips || profi_registry.clock.is_hardware); i++) {
		prof_impl_try_start(&log, 1);
		prof_impl_try_stop(&log, 1);
	}
	/* On another clock all goes through the library, where the rest is timed as it happens. */
	for (int i = 0; i < PAIRS_PER_ROUND && !skips && !profi_registry.clock.is_hardware; i++) {
		prof_impl_push(&log, &node.head, profi_now());
		profi_add_call(&node.head, profi_since(profi_now(), node.head.start_ticks), 0);
	}
	return profi_since(profi_now(), start);
}

static uint64_t time_pairs(void)
{
	return time_pairs_of(1, 1, 0);
}

static uint64_t time_untimed_pairs(void)
{
	return time_pairs_of(1 | PROF_IMPL_TAG_UNTIMED, 1 | PROFI_KEY_ESTIMATED, UINT16_MAX);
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
		const struct profi_estimate *estimate = PROFI_LOAD(profi_extras(node)->estimate);

		if (node->is_marker)
			continue;
		calls += PROFI_LOAD(node->head.sequence) / 2 + !!PROFI_LOAD(node->head.start_ticks);
		/* A live file of version 1 keeps the figure that its release gave. */
		reentries += registry->lacks_overlaps ? 0 : PROFI_LOAD(node->head.reentries);
		if (estimate)
			untimed += PROFI_LOAD(estimate->untimed_calls) +
				   profi_since(PROFI_LOAD(estimate->gap),
					       PROFI_LOAD(node->head.skips));
	}
	if (calls && !registry->knows_overhead)
		profi_measure_overhead();
	/* A re-entry reads no clock, so it costs what an untimed call does. */
	return PROFI_LOAD(log->cost.ticks) +
	       profi_whole((double)profi_since(calls, untimed) * registry->pair_ticks +
			   (double)(untimed + reentries) * registry->count_ticks);
}
