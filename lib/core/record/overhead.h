/* SPDX-License-Identifier: MIT */
/* prof's estimate of its own cost. */
#ifndef PROFI_OVERHEAD_H
#define PROFI_OVERHEAD_H

#include "core/record/log.h"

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
