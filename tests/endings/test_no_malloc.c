/* SPDX-License-Identifier: MIT */
/* The last report of a process that was interrupted inside malloc, which then may not be called. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#include <signal.h>
#include <unistd.h>

#define ALL_OUTPUTS "PROF_OUTPUT=run.json,a.txt,a.csv,a.folded,a.html,missing/a.json,stdout"

enum {
	OWN_STATUS = 7,
	REENTERED_STATUS = 8,
	NAMES = 3000,
};

static volatile sig_atomic_t signal_in_malloc, is_in_malloc;

static void enter_malloc(void)
{
	if (is_in_malloc)
		_exit(REENTERED_STATUS);
	if (signal_in_malloc) {
		is_in_malloc = 1;
		(void)raise(signal_in_malloc);
	}
}

#if ON_GLIBC
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

__attribute__((weak)) void *malloc(size_t size)
{
	enter_malloc();
	return __libc_malloc(size);
}

__attribute__((weak)) void *calloc(size_t nmemb, size_t size)
{
	enter_malloc();
	return __libc_calloc(nmemb, size);
}

__attribute__((weak)) void *realloc(void *ptr, size_t size)
{
	enter_malloc();
	return __libc_realloc(ptr, size);
}

__attribute__((weak)) void free(void *ptr)
{
	if (ptr)
		enter_malloc();
	__libc_free(ptr);
}
#endif

static void record_names(void)
{
	for (int i = 0; i < NAMES; i++) {
		char name[16];

		(void)snprintf(name, sizeof name, "%d", i);
		AROUND(name, PROF_FLOPS(i + 0.5));
	}
}

static void record_much(void)
{
	record_names();
	REPEAT (3)
		on_threads(1, record_names);
	prof_set_metadata("key", "value");
	PROF_STOP("typo");
	PROF_START("remesh");
}

static void allocate_under(int number)
{
	void *volatile block;

	signal_in_malloc = number;
	block = malloc(1);
	free(block);
}

static void exit_now(int number)
{
	(void)number;
	exit(OWN_STATUS); /* NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c) */
}

SCENARIO(exit_from_a_handler)
{
	record_much();
	(void)signal(SIGALRM, exit_now);
	allocate_under(SIGALRM);
}

SCENARIO(die_by_a_signal)
{
	record_much();
	allocate_under(SIGTERM);
}

/* The signal comes while this thread holds prof's lock, and stays in malloc only for that. */
static void leave_malloc_and_terminate(int number)
{
	(void)number;
	signal_in_malloc = is_in_malloc = 0;
	(void)raise(SIGTERM);
}

SCENARIO(die_inside_a_snapshot)
{
	record_much();
	(void)signal(SIGALRM, leave_malloc_and_terminate);
	signal_in_malloc = SIGALRM;
	prof_report("never.json");
}

static void assert_whole_report(void (*scenario)(void), int status, const char *service)
{
	json_t *profile;

	skip_if(!ON_GLIBC || !is_dynamic(), "this replaces the malloc of a shared glibc");
	assert_status(run_scenario(scenario, .env = {ALL_OUTPUTS, service}), status);
	profile = load_profile("run.json");
	assert_int_equal(length_of(profile, "events"), NAMES + 1);
	assert_int_equal(calls_in(profile, "main", "2999"), 4);
	assert_contains(read_file("a.html"), "</html>");
	unlink("run.json");
}

static void assert_with_each_service(void (*scenario)(void), int status)
{
	const char *const services[] = {NULL, "PROF_LIVE=live", "PROF_TRACE=trace.json",
					"PROF_SAMPLE_HZ=100"};

	for (size_t i = 0; i < LENGTH(services); i++)
		assert_whole_report(scenario, status, services[i]);
}

TEST(exit_from_a_handler_needs_no_malloc)
{
	assert_with_each_service(exit_from_a_handler, OWN_STATUS);
}

TEST(a_fatal_signal_needs_no_malloc)
{
	assert_with_each_service(die_by_a_signal, 128 + SIGTERM);
}

TEST(a_fatal_signal_waits_for_its_thread_to_let_go_of_the_lock)
{
	assert_whole_report(die_inside_a_snapshot, 128 + SIGTERM, NULL);
	assert_false(file_exists("never.json"));
}
