/* SPDX-License-Identifier: MIT */
/* A program that uses PAPI itself. */
#include "counting.h"

#include <papi.h>

#define assert_ok(call) assert_int_equal(call, PAPI_OK)

static void initialize(void)
{
	assert_int_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
	assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
	assert_int_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED);
}

static int new_set(const char *counter)
{
	int set = PAPI_NULL;

	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, counter));
	return set;
}

/* The program's set counts what it would without prof, around an event. */
static void count_with(int set, const char *event)
{
	long long faults;

	assert_ok(PAPI_start(set));
	PROF_START(event);
	assert_ok(PAPI_reset(set));
	work += 5;
	touch_pages(1000);
	assert_ok(PAPI_read(set, &faults));
	PROF_STOP(event);
	assert_ok(PAPI_stop(set, NULL));
	assert_faults(faults, 1000);
}

static json_t *profile_beside(void (*scenario)(void))
{
	require_event(FAULTS);
	return run_profiled(scenario, .env = {"PROF_PAPI=" FAULTS "," WORK}).profile;
}

SCENARIO(program_first)
{
	initialize();
	count_with(new_set(FAULTS), "a");
}

TEST(a_running_set_of_the_program_keeps_its_component)
{
	json_t *profile = profile_beside(program_first);

	assert_unavailable(profile, "a", FAULTS, "the program was already counting");
	assert_counted(profile, "a", WORK, 5);
}

SCENARIO(prof_first)
{
	AROUND("before", touch_pages(1000));
	PROF_START("around");
	initialize();
	count_with(new_set(FAULTS), "after");
	PROF_STOP("around");
}

TEST(prof_makes_way_for_a_set_of_the_program)
{
	json_t *profile = profile_beside(prof_first);

	assert_faults(count_of(counters_of(profile, "before"), FAULTS), 1000);
	assert_unavailable(profile, "around", FAULTS, "make way for the program's PAPI_add_named");
	assert_unavailable(profile, "after", FAULTS, "make way");
	assert_counted(profile, "around", WORK, 5);
}

SCENARIO(prof_between_add_and_start)
{
	int set;

	initialize();
	set = new_set(FAULTS);
	PAIR("before");
	count_with(set, "after");
}

TEST(prof_makes_way_for_a_start)
{
	assert_unavailable(profile_beside(prof_between_add_and_start), "after", FAULTS,
			   "make way for the program's PAPI_start");
}

SCENARIO(shutting_down)
{
	PROF_START("around");
	REPEAT (3) {
		int set;

		initialize();
		set = new_set(FAULTS);
		count_with(set, "a");
		assert_ok(PAPI_start(set));
		PAPI_shutdown();
	}
	work += 100;
	PROF_STOP("around");
}

TEST(a_shutdown_ends_the_sets_of_the_program_alone)
{
	assert_counted(profile_beside(shutting_down), "around", WORK, 115);
}

static __thread unsigned long thread_number = 1;

static unsigned long number_of_thread(void)
{
	return thread_number;
}

static void use_papi_on_a_thread(void)
{
	int set;

	thread_number = meet() ? 2 : 3;
	AROUND("before", work += 1);
	assert_ok(PAPI_register_thread());
	assert_int_equal(PAPI_thread_id(), thread_number);
	set = new_set(FAULTS);
	count_with(set, "a");
	assert_ok(PAPI_cleanup_eventset(set));
	assert_ok(PAPI_destroy_eventset(&set));
	assert_ok(PAPI_unregister_thread());
	AROUND("after", work += 1);
}

SCENARIO(with_threads)
{
	PROF_START("main thread");
	initialize();
	assert_ok(PAPI_thread_init(number_of_thread));
	assert_true(PAPI_is_initialized() & PAPI_THREAD_LEVEL_INITED);
	on_threads(2, use_papi_on_a_thread);
	AROUND("pages", touch_pages(1000));
	PROF_STOP("main thread");
}

TEST(threads_of_the_program_register_and_leave)
{
	json_t *profile = profile_beside(with_threads);

	assert_counted(profile, "before", WORK, 2);
	assert_counted(profile, "a", WORK, 10);
	assert_unavailable(profile, "after", WORK, "PAPI_unregister_thread");
	assert_faults(count_of(counters_of(profile, "pages"), FAULTS), 1000);
}

/* PAPI leaks what the program's own calls allocated, when a child initialises it again. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): LeakSanitizer's */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
	return "leak:libpapi.so";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void go_on_in_child(void)
{
	count_with(new_set(FAULTS), "child");
	PAPI_shutdown();
}

static void start_over_in_child(void)
{
	assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
	count_with(new_set(FAULTS), "child");
	assert_int_equal(counted("child", WORK), 5);
}

SCENARIO(forking)
{
	initialize();
	PROF_START("around");
	work += 1;
	in_child(go_on_in_child);
	work += 10;
	in_child(start_over_in_child);
	work += 100;
	AROUND("pages", touch_pages(1000));
	PROF_STOP("around");
}

TEST(a_child_uses_papi_and_the_parent_counts_on)
{
	json_t *profile = profile_beside(forking);

	assert_counted(profile, "around", WORK, 111);
	assert_faults(count_of(counters_of(profile, "pages"), FAULTS), 1000);
	assert_problems(profile, "");
}
