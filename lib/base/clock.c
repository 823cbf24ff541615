/* SPDX-License-Identifier: MIT */
#include "base/clock.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/system.h"

enum {
	SHORTEST_BASELINE_NS = 5000,
	LONG_BASELINE_NS = 100000,
	SHORTEST_SUSPEND_NS = 1000000,
};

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

static uint64_t read_ns(clockid_t clock)
{
	struct timespec now = {0};

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

uint64_t profi_monotonic_ns(void)
{
	return read_ns(CLOCK_MONOTONIC);
}

void profi_sleep_ms(long milliseconds)
{
	struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};

	while (milliseconds > 0 && nanosleep(&left, &left) != 0 && errno == EINTR)
		continue;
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
	uint64_t ticks = 0, ns = profi_clock_read_both(&ticks);
	/* Whatever the choice, since the time that it takes gives the first rate. */
	bool is_trusted = hardware_is_trusted();

	clock->origin_asleep_ns = read_ns(CLOCK_BOOTTIME) - ns;
	clock->is_hardware =
		choice == PROFI_CLOCK_AUTO ? is_trusted : choice == PROFI_CLOCK_HARDWARE;
	clock->ns_per_tick = 1;
	if (!clock->is_hardware)
		return;
	clock->origin_ns = profi_clock_read_both(&clock->origin_ticks);
	if (clock->origin_ticks > ticks && clock->origin_ns >= ns + SHORTEST_BASELINE_NS)
		clock->first_ns_per_tick =
			(double)(clock->origin_ns - ns) / (double)(clock->origin_ticks - ticks);
}

/* Here and at the start, the order is such that a delay between the readings makes it less. */
uint64_t profi_clock_suspended_ns(const struct profi_clock *clock)
{
	uint64_t boot_ns = read_ns(CLOCK_BOOTTIME);
	int64_t ns = (int64_t)(boot_ns - profi_monotonic_ns() - clock->origin_asleep_ns);

	return ns < SHORTEST_SUSPEND_NS ? 0 : (uint64_t)ns;
}

const char *profi_clock_name(const struct profi_clock *clock)
{
	return clock->is_hardware ? HARDWARE_NAME : "CLOCK_MONOTONIC";
}

static double misfit(double rate, double known)
{
	return rate > known ? rate / known : known / rate;
}

/* Through a suspend, one processor's clock runs on, another's stops, and a third's starts anew. */
static double rate_across_suspend(const struct profi_clock *clock, uint64_t ticks,
				  uint64_t awake_ns, uint64_t asleep_ns)
{
	const double worst_fit = 1.02;
	double known = clock->baseline_ns > LONG_BASELINE_NS ? clock->ns_per_tick
							     : clock->first_ns_per_tick;
	double stopped = (double)awake_ns / (double)profi_max(ticks, 1);
	double ran_on = (double)(awake_ns + asleep_ns) / (double)profi_max(ticks, 1), best;

	if (known <= 0)
		return ran_on;
	best = misfit(stopped, known) < misfit(ran_on, known) ? stopped : ran_on;
	return misfit(best, known) < worst_fit ? best : known;
}

/*
 * The rate changes only when the run has doubled in length, so that a query and a report made soon
 * after agree to the last digit. No time is longer than twice the baseline, so none is out by more
 * than twice the error of one reading.
 */
double profi_clock_ns_per_tick(struct profi_clock *clock)
{
	uint64_t ticks = 0, ns, asleep_ns;

	if (!clock->is_hardware || profi_monotonic_ns() - clock->origin_ns < 2 * clock->baseline_ns)
		return clock->ns_per_tick;
	ns = profi_since(profi_clock_read_both(&ticks), clock->origin_ns);
	ticks = profi_since(ticks, clock->origin_ticks);
	asleep_ns = profi_clock_suspended_ns(clock);
	if (ns && (ticks || asleep_ns)) {
		clock->ns_per_tick = asleep_ns ? rate_across_suspend(clock, ticks, ns, asleep_ns)
					       : (double)ns / (double)ticks;
		clock->baseline_ns = ns;
	}
	return clock->ns_per_tick;
}

double profi_clock_measure(const struct profi_clock *clock)
{
	return profi_clock_ns_per_tick(
		&(struct profi_clock){clock->is_hardware, clock->origin_ticks, clock->origin_ns,
				      .ns_per_tick = 1, .origin_asleep_ns = clock->origin_asleep_ns,
				      .first_ns_per_tick = clock->first_ns_per_tick});
}
