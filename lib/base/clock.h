/* SPDX-License-Identifier: MIT */
/* The clock, and the length of its ticks. */
#ifndef PROFI_CLOCK_H
#define PROFI_CLOCK_H

#include <prof.h>
#include <stdbool.h>

#include "base/numbers.h"

enum profi_clock_choice {
	PROFI_CLOCK_AUTO,
	PROFI_CLOCK_HARDWARE,
	PROFI_CLOCK_MONOTONIC,
};

struct profi_clock {
	bool is_hardware; /* otherwise a tick is a nanosecond of CLOCK_MONOTONIC */
	uint64_t origin_ticks;
	uint64_t origin_ns;
	uint64_t baseline_ns; /* the span over which ns_per_tick was measured */
	double ns_per_tick;
	uint64_t origin_asleep_ns; /* how far CLOCK_BOOTTIME was ahead at the start */
	double first_ns_per_tick;  /* roughly, from the start itself; or 0 */
};

bool profi_clock_has_hardware(void);
void profi_clock_start(struct profi_clock *clock, enum profi_clock_choice choice);
const char *profi_clock_name(const struct profi_clock *clock);
uint64_t profi_monotonic_ns(void);

/* Through any signal. It returns at once if the time is not positive. */
void profi_sleep_ms(long milliseconds);

/* The processor's clock and CLOCK_MONOTONIC at one moment. */
uint64_t profi_clock_read_both(uint64_t *ticks);

/* For how long the machine has been suspended since the start, or 0. */
uint64_t profi_clock_suspended_ns(const struct profi_clock *clock);

/* Measured over the run so far, so that start-up need not sleep. One thread at a time. */
double profi_clock_ns_per_tick(struct profi_clock *clock);

/* The same, measured anew and not kept, on any thread. */
double profi_clock_measure(const struct profi_clock *clock);

static inline uint64_t profi_clock_read(const struct profi_clock *clock)
{
	return clock->is_hardware ? prof_impl_ticks() : profi_monotonic_ns();
}

static inline uint64_t profi_ticks_to_ns(double ticks, double ns_per_tick)
{
	return profi_whole(ticks * ns_per_tick + 0.5);
}

#endif
