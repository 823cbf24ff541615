/* SPDX-License-Identifier: MIT */
/*
 * All that a test program includes. It has no main and no list of tests: each TEST registers
 * itself, and runs in an empty scratch folder of its own.
 *
 * prof keeps its state for the life of a process, so whatever records runs as a SCENARIO, in a
 * fresh one. cmocka's assertions work there too, on any thread: a failure aborts the process.
 */
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "support/files.h"
#include "support/json.h"
#include "support/run.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED 1
#endif
#endif
#ifndef SANITIZED
#define SANITIZED 0
#endif

#define TEST_REGISTER(list, name)                                      \
	static void name(void);                                        \
	__attribute__((constructor)) static void register_##name(void) \
	{                                                              \
		register_##list(#name, name);                          \
	}                                                              \
	static void name(void)

/* TEST(name) { ... } runs in the test program itself. */
#define TEST(name) TEST_REGISTER(test, name)

/* A TEST that needs more than make test installs, in a program whose other tests do not. */
#define HEAVY_TEST(name) TEST_REGISTER(heavy_test, name)

/* SCENARIO(name) { ... } is the main of the process that run_scenario(name) starts. */
#define SCENARIO(name) TEST_REGISTER(scenario, name)

/*
 * ISOLATED_TEST(name, "VARIABLE=value", ...) { ... } is both: its body runs in a fresh process
 * with PROF_OUTPUT=none, which must succeed and print nothing.
 */
#define ISOLATED_TEST(name, ...)                                                                   \
	static void name##_body(void);                                                             \
	TEST(name)                                                                                 \
	{                                                                                          \
		assert_quiet(run_scenario(name##_body, .env = {"PROF_OUTPUT=none", __VA_ARGS__})); \
	}                                                                                          \
	SCENARIO(name##_body)

void register_test(const char *name, void (*body)(void));
void register_heavy_test(const char *name, void (*body)(void));
void register_scenario(const char *name, void (*body)(void));
const char *scenario_name(void (*body)(void));

/* The arguments of a scenario's main. */
extern int scenario_argc;
extern char **scenario_argv;

/* Frees the pointer when the test ends, and returns it. Fails the test if it is NULL. */
void *keep(void *pointer, void (*release)(void *));

/* Like sprintf. The text lasts until the test ends. */
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);

/* A string of this many copies of one byte, which lasts until the test ends. */
char *repeated(char byte, size_t count);

size_t occurrences(const char *text, const char *part);

/* Skips the test and says why. In CI, where every dependency is installed, it fails instead. */
void skip_for_lack_of(const char *dependency);

__attribute__((format(printf, 3, 4), noreturn)) void fail_at(const char *file, int line,
							     const char *pattern, ...);
#define fail_with(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

/* The tolerance is a fraction of the expected value. NaN is near nothing. */
#define assert_near(actual, expected, tolerance) \
	assert_near_at(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_real_equal(actual, expected) assert_near(actual, expected, 0)
void assert_near_at(double actual, double expected, double tolerance, const char *what,
		    const char *file, int line);

#define assert_contains(text, part) assert_occurs_at(text, part, 1, SIZE_MAX, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_occurs(text, part, 0)
#define assert_occurs(text, part, times) \
	assert_occurs_at(text, part, times, times, __FILE__, __LINE__)
void assert_occurs_at(const char *text, const char *part, size_t least, size_t most,
		      const char *file, int line);

#endif
