/* SPDX-License-Identifier: MIT */
#include "support/fake_clock.h"

#include <math.h>
#include <stdatomic.h>
#include <time.h>

#define NS_PER_S INT64_C(1000000000)

/* More than one, so that ticks mistaken for nanoseconds show. */
enum {
	TICKS_PER_NS = 3
};

static _Atomic int64_t now_ns = 1000 * NS_PER_S;
static int64_t reading_ns, asleep_ns, asleep_ticks;

void charge_readings(int64_t ns)
{
	reading_ns = ns;
}

/* Relaxed: the clock must not order threads, or it would hide races from ThreadSanitizer. */
static int64_t now(void)
{
	return atomic_fetch_add_explicit(&now_ns, reading_ns, memory_order_relaxed);
}

void spend(int64_t ns)
{
	atomic_fetch_add_explicit(&now_ns, ns, memory_order_relaxed);
}

uint64_t fake_ticks(void)
{
	return (uint64_t)(now() * TICKS_PER_NS + asleep_ticks);
}

void suspend(int64_t ns, int64_t counted_ns)
{
	asleep_ns += ns;
	asleep_ticks += counted_ns * TICKS_PER_NS;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
int __real_clock_gettime(clockid_t clock, struct timespec *result);
int __wrap_clock_gettime(clockid_t clock, struct timespec *result);

int __wrap_clock_gettime(clockid_t clock, struct timespec *result)
{
	int64_t ns = now() + (clock == CLOCK_BOOTTIME ? asleep_ns : 0);

	if (clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME)
		return __real_clock_gettime(clock, result);
	*result = (struct timespec){.tv_sec = ns / NS_PER_S, .tv_nsec = ns % NS_PER_S};
	return 0;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

void assert_ns_at(double seconds, int64_t ns, const char *what, const char *file, int line)
{
	if (!islessequal(fabs(seconds * (double)NS_PER_S - (double)ns), 1.001))
		fail_at(file, line, "%s is %.1f ns, not %jd", what, seconds * (double)NS_PER_S,
			(intmax_t)ns);
}
