/* SPDX-License-Identifier: MIT */
/*
 * The clock of programs named test_clock_*.c. It stands in for the processor's counter and for
 * CLOCK_MONOTONIC, is the same on every thread, and moves only when a test moves it.
 */
#ifndef TESTS_FAKE_CLOCK_H
#define TESTS_FAKE_CLOCK_H

#include "support/test.h"

#define US INT64_C(1000)
#define MS INT64_C(1000000)

/* Lets this many nanoseconds pass. A negative number steps back. */
void spend(int64_t ns);

/* From now on, each reading takes this long. */
void charge_readings(int64_t ns);

/* The machine sleeps for the first time, in which the counter moves by the second. */
void suspend(int64_t ns, int64_t counted_ns);

uint64_t fake_ticks(void);

/* Exact, but for the last nanosecond of the conversion from ticks. */
#define assert_ns(seconds, ns) assert_ns_at(seconds, ns, #seconds, __FILE__, __LINE__)
void assert_ns_at(double seconds, int64_t ns, const char *what, const char *file, int line);

#define CLOCK_VARIANT(name, clock)               \
	TEST(name##_on_##clock)                  \
	{                                        \
		setenv("PROF_CLOCK", #clock, 1); \
		name();                          \
	}

/* A TEST that runs twice: its scenarios use the counter's inline path, then clock_gettime. */
#define CLOCK_TEST(name)               \
	static void name(void);        \
	CLOCK_VARIANT(name, counter)   \
	CLOCK_VARIANT(name, monotonic) \
	static void name(void)

/* The same for an ISOLATED_TEST. */
#define ISOLATED_CLOCK_TEST(name)                                                     \
	static void name##_body(void);                                                \
	CLOCK_TEST(name)                                                              \
	{                                                                             \
		assert_quiet(run_scenario(name##_body, .env = {"PROF_OUTPUT=none"})); \
	}                                                                             \
	SCENARIO(name##_body)

#endif
