/* SPDX-License-Identifier: MIT */
#include "core/record/cost.h"

#include "base/hash.h"

enum {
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
