/* SPDX-License-Identifier: MIT */
#include "core/record/cost.h"

#include "base/hash.h"

enum {
	MEAN_GAP = 64,
};

/* The gaps widen slowly, so that no one stretch weighs much against all before it. */
uint64_t profi_cost_start_timing(struct prof_impl_log *self)
{
	struct profi_cost *cost = &profi_log_of(self)->cost;
	uint64_t widest = 1 + profi_min(++cost->timings / 16, 2 * (uint64_t)MEAN_GAP);

	cost->weight = cost->gap + 1;
	cost->to_pass = cost->gap = (uint32_t)(profi_hash_mix(0, cost->timings) % widest);
	return profi_now();
}

void profi_cost_stop_timing(struct prof_impl_log *self, uint64_t start)
{
	struct profi_cost *cost = &profi_log_of(self)->cost;

	PROF_IMPL_STORE(cost->ticks, cost->ticks + cost->weight * profi_since(profi_now(), start));
}
