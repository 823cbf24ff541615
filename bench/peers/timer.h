/* SPDX-License-Identifier: MIT */
/* The timer that one would write by hand: inline, per thread, and with only calls and a total. */
#ifndef BENCH_TIMER_H
#define BENCH_TIMER_H

#include <stdint.h>
#include <time.h>

#include "handles.h"

struct timer {
	uint64_t depth, calls;
	int64_t start_ns, total_ns;
};

extern _Thread_local struct timer *timers;

static inline int64_t timer_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline void peer_start(peer_event_t event)
{
	struct timer *timer = &timers[event];

	if (timer->depth++ == 0)
		timer->start_ns = timer_now_ns();
}

static inline void peer_stop(peer_event_t event)
{
	struct timer *timer = &timers[event];

	if (--timer->depth == 0) {
		timer->total_ns += timer_now_ns() - timer->start_ns;
		timer->calls++;
	}
}

#include "peer.h"

#endif
