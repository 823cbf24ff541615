/* SPDX-License-Identifier: MIT */
/*
 * What prof's work on a thread costs beyond the usual START and STOP. Of the stretches of such work
 * that are frequent, a random few are timed, and each stands for those that were passed over before
 * it. Those that are rare and may be long are all timed, and may lie inside any other.
 */
#ifndef PROFI_COST_H
#define PROFI_COST_H

#include "core/log/log.h"

/* Whether the frequent stretch that begins now is one to time. */
static inline bool profi_cost_is_due(struct prof_impl_log *self)
{
	return PROF_IMPL_UNLIKELY(profi_log_of(self)->cost.to_pass-- == 0);
}

/* Around one that is. Modules reach them through the table of calls. */
uint64_t profi_cost_start_timing(struct prof_impl_log *self);
void profi_cost_stop_timing(struct prof_impl_log *self, uint64_t start);

/* The three together, for the core. The stretch holds no reading of the clock for a call. */
static inline uint64_t profi_stretch_begin(struct profi_log *log)
{
	return profi_cost_is_due(&log->head) ? profi_cost_start_timing(&log->head) : 0;
}

static inline void profi_stretch_end(struct profi_log *log, uint64_t begun)
{
	if (PROF_IMPL_UNLIKELY(begun))
		profi_cost_stop_timing(&log->head, begun);
}

uint64_t profi_rare_begin(const struct profi_log *log);
void profi_rare_end(struct profi_log *log, uint64_t begun);

/* Puts the costs of a pair in the registry, the first time. Needs the lock. */
void profi_measure_overhead(void);

/* What prof has cost a thread, by the figures of the log's registry. Needs the lock and a guard. */
uint64_t profi_overhead_ticks(const struct profi_registry *registry, const struct profi_log *log);

/* Waits for all earlier instructions, and holds back all later ones. */
static inline void profi_fence_execution(void)
{
#if defined(__x86_64__)
	__asm__ __volatile__("lfence" : : : "memory");
#elif defined(__aarch64__)
	__asm__ __volatile__("isb" : : : "memory");
#endif
}

/*
 * The processor runs some tens of nanoseconds ahead of the work, and would read the clock early. A
 * burst is rare enough to wait for it.
 */
static inline uint64_t profi_now_in_order(void)
{
	uint64_t now;

	profi_fence_execution();
	now = profi_now();
	profi_fence_execution();
	return now;
}

#endif
