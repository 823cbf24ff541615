/* SPDX-License-Identifier: MIT */
#include "base/clock.h"

#include <string.h>
#include <time.h>

#include "base/system.h"

#if defined(__x86_64__)

#include <cpuid.h>

#define HARDWARE_NAME "tsc"

/* The kernel withdraws "tsc" when it finds that it drifts or differs between cores. */
static bool hardware_is_trusted(void)
{
	const unsigned power_leaf = 0x80000007, invariant_tsc = 1U << 8;
	unsigned eax, ebx, ecx, edx;
	char sources[256];

	if (!__get_cpuid(power_leaf, &eax, &ebx, &ecx, &edx) || !(edx & invariant_tsc))
		return false;
	if (!profi_read_kernel_file(
		    "/sys/devices/system/clocksource/clocksource0/available_clocksource", sources,
		    sizeof sources))
		return true;
	return strncmp(sources, "tsc ", 4) == 0 || strstr(sources, " tsc ");
}

#elif defined(__aarch64__)
#define HARDWARE_NAME "cntvct"
#define hardware_is_trusted() true
#else
#define HARDWARE_NAME ""
#define hardware_is_trusted() false
#endif

bool profi_clock_has_hardware(void)
{
	return sizeof HARDWARE_NAME > 1;
}

uint64_t profi_monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* The tightest of a few tries leaves out an interruption. */
uint64_t profi_clock_read_both(uint64_t *ticks)
{
	uint64_t best_gap = 0, best_ns = 0;

	for (int attempt = 0; attempt < 4; attempt++) {
		uint64_t before = prof_impl_ticks();
		uint64_t ns = profi_monotonic_ns();
		uint64_t gap = profi_since(prof_impl_ticks(), before);

		if (attempt == 0 || gap < best_gap) {
			best_gap = gap;
			best_ns = ns;
			*ticks = before + gap / 2;
		}
	}
	return best_ns;
}

void profi_clock_start(struct profi_clock *clock, enum profi_clock_choice choice)
{
	clock->is_hardware =
		choice == PROFI_CLOCK_AUTO ? hardware_is_trusted() : choice == PROFI_CLOCK_HARDWARE;
	clock->ns_per_tick = 1;
	if (clock->is_hardware)
		clock->origin_ns = profi_clock_read_both(&clock->origin_ticks);
}

const char *profi_clock_name(const struct profi_clock *clock)
{
	return clock->is_hardware ? HARDWARE_NAME : "CLOCK_MONOTONIC";
}

/*
 * The rate changes only when the run has doubled in length, so that a query and a report made soon
 * after agree to the last digit. No time is longer than twice the baseline, so none is out by more
 * than twice the error of one reading.
 */
double profi_clock_ns_per_tick(struct profi_clock *clock)
{
	uint64_t ticks = 0, ns;

	if (!clock->is_hardware || profi_monotonic_ns() - clock->origin_ns < 2 * clock->baseline_ns)
		return clock->ns_per_tick;
	ns = profi_clock_read_both(&ticks);
	if (ticks > clock->origin_ticks && ns > clock->origin_ns) {
		clock->baseline_ns = ns - clock->origin_ns;
		clock->ns_per_tick =
			(double)clock->baseline_ns / (double)(ticks - clock->origin_ticks);
	}
	return clock->ns_per_tick;
}
