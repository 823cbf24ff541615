/* SPDX-License-Identifier: MIT */
/* The stated overhead, on a clock that moves only in hooks, or by a set time at each reading. */
#include <unistd.h>

#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

enum {
	CALLS = 100000
};

static int64_t hook_ns = US;

static void slow_hook(const struct prof_hook_info *info, void *arg)
{
	(void)info;
	(void)arg;
	spend(hook_ns);
}

static void subscribe(void)
{
	const struct prof_hooks hooks = {sizeof hooks, NULL, slow_hook, slow_hook, slow_hook};

	assert_int_equal(prof_init(NULL, NULL), 0);
	assert_int_equal(prof_subscribe(&hooks, NULL), 0);
}

#define assert_overhead(ns, tolerance) \
	assert_near(real_of(profile_now(), "overhead_s") * 1e9, (double)(ns), tolerance)

static void make_calls(void)
{
	REPEAT (CALLS)
		AROUND("event", spend(5 * US));
}

ISOLATED_CLOCK_TEST(hooks_count_and_the_events_own_time_does_not)
{
	subscribe();
	make_calls();
	assert_overhead(2 * CALLS * US, 0.01);
	REPEAT (CALLS)
		IN_STAGE("stage", spend(5 * US));
	assert_overhead(4 * CALLS * US, 0.01);
}

ISOLATED_CLOCK_TEST(the_clock_readings_that_time_a_stretch_stand_for_no_others)
{
	double before;

	assert_int_equal(prof_init(NULL, NULL), 0);
	charge_readings(20);
	before = (double)fake_ticks() / 3;
	REPEAT (CALLS)
		PAIR(repeats_left % 2 ? "one name" : "another");
	assert_overhead((double)fake_ticks() / 3 - before, 0.2);
}

ISOLATED_CLOCK_TEST(a_timed_stretch_that_is_interrupted_does_not_stand_for_all_before_it)
{
	subscribe();
	make_calls();
	hook_ns = 10 * MS;
	REPEAT (1000)
		PAIR("event");
	assert_overhead(2 * CALLS * US + 2000 * hook_ns, 0.15);
	hook_ns = US;
	make_calls();
	assert_overhead(4 * CALLS * US + 2000 * (10 * MS), 0.15);
}

static void make_one_call(void)
{
	PAIR("event");
}

ISOLATED_CLOCK_TEST(threads_add_up_if_they_follow_each_other)
{
	subscribe();
	REPEAT (50)
		on_threads(1, make_one_call);
	assert_overhead(50 * 2 * US, 0.001);
}

/* One at a time, as all share the clock. */
static void make_one_call_and_wait(void)
{
	static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&turn);
	PAIR("event");
	pthread_mutex_unlock(&turn);
	meet();
}

ISOLATED_CLOCK_TEST(threads_that_live_together_count_once)
{
	subscribe();
	REPEAT (5)
		on_threads(4, make_one_call_and_wait);
	assert_overhead(5 * 2 * US, 0.001);
}

static void check_the_child(void)
{
	PAIR("event");
	assert_int_equal(prof_report("%p.json"), 0);
	assert_ns(real_of(load_profile(format("%d.json", (int)getpid())), "overhead_s"), 2 * US);
}

ISOLATED_CLOCK_TEST(a_reset_and_a_fork_start_from_nothing)
{
	subscribe();
	PAIR("event");
	REPEAT (3)
		on_threads(1, make_one_call);
	in_child(check_the_child);
	assert_int_equal(prof_reset(), 0);
	on_threads(1, make_one_call);
	assert_overhead(2 * US, 0.001);
}
