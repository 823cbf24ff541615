/* SPDX-License-Identifier: MIT */
/* Inclusive and self time. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

#define ASSERT_TIMES(name, total_ns, self_ns)              \
	do {                                               \
		assert_ns(info_of(name).time_s, total_ns); \
		assert_ns(info_of(name).self_s, self_ns);  \
	} while (0)

ISOLATED_CLOCK_TEST(self_time_leaves_out_nested_events)
{
	REPEAT (WARM) {
		PROF_START("solve");
		spend(1 * MS);
		AROUND("multiply", spend(20 * MS); AROUND("dot", spend(300 * MS)));
		AROUND("dot", spend(4 * MS), PROF_FLOPS(1));
		PROF_STOP("solve");
		spend(50 * MS);
	}
	ASSERT_TIMES("solve", WARM * 325 * MS, WARM * MS);
	ASSERT_TIMES("multiply", WARM * 320 * MS, WARM * 20 * MS);
	ASSERT_TIMES("dot", WARM * 304 * MS, WARM * 304 * MS);
	assert_ns(real_of(tree_node(profile_now(), "main", "solve/dot"), "time_s"), WARM * 4 * MS);
	assert_ns(real_of(profile_now(), "elapsed_s"), WARM * 375 * MS);
}

ISOLATED_CLOCK_TEST(every_kind_of_bracket_is_timed_alike)
{
	const char *name = format("%s", "k=v");

	REPEAT (WARM) {
		AROUND(name, spend(1 * US));
		PROF_EVENT_START(prof_event(name));
		spend(20 * US);
		PROF_EVENT_STOP(prof_event(name));
		PROF_ATTR_BEGIN("k", "v");
		spend(300 * US);
		PROF_ATTR_END("k");
		PROF_SCOPE("k=v");
		spend(4000 * US);
	}
	ASSERT_TIMES(name, WARM * 4321 * US, WARM * 4321 * US);
}

static void recurse(int depth)
{
	PROF_FUNCTION();

	spend(MS);
	if (depth > 1)
		recurse(depth - 1);
}

ISOLATED_CLOCK_TEST(direct_recursion_is_timed_once)
{
	REPEAT (WARM)
		recurse(5);
	ASSERT_TIMES("recurse", WARM * 5 * MS, WARM * 5 * MS);
	assert_ns(info_of("recurse").min_s, 5 * MS);
}

ISOLATED_CLOCK_TEST(a_reentrys_own_time_is_the_self_time_of_the_innermost_event)
{
	REPEAT (WARM) {
		PROF_START("a");
		spend(1 * MS);
		AROUND("b", spend(2 * MS); AROUND("a", spend(4 * MS); AROUND("c", spend(8 * MS))));
		PROF_STOP("a");
	}
	ASSERT_TIMES("a", WARM * 15 * MS, WARM * 1 * MS);
	ASSERT_TIMES("b", WARM * 14 * MS, WARM * 6 * MS);
	ASSERT_TIMES("c", WARM * 8 * MS, WARM * 8 * MS);
}

static void spend_100_ms_together(void)
{
	PROF_START("work");
	if (meet())
		spend(100 * MS);
	meet();
	PROF_STOP("work");
}

ISOLATED_CLOCK_TEST(the_sum_over_threads_and_the_longest_thread_are_apart)
{
	json_t *profile;

	prof_init(NULL, NULL);
	on_threads(8, spend_100_ms_together);
	profile = profile_now();
	assert_ns(real_of(event_row(profile, "main", "work"), "time_s"), 800 * MS);
	assert_ns(real_of(event_row(profile, "main", "work"), "max_thread_s"), 100 * MS);
	assert_ns(real_of(profile, "elapsed_s"), 100 * MS);
}

static void two_paths(void)
{
	AROUND("work", spend(10 * MS));
	AROUND("parent", AROUND("work", spend(20 * MS)));
	IN_STAGE("other", AROUND("work", spend(40 * MS)));
}

ISOLATED_CLOCK_TEST(a_threads_time_is_summed_over_its_paths_before_threads_are_compared)
{
	struct prof_perf_info own;

	AROUND("work", spend(25 * MS));
	on_threads(1, two_paths);
	assert_ns(info_in("main", "work").max_thread_s, 30 * MS);
	assert_ns(info_in("main", "work").min_thread_s, 25 * MS);
	assert_ns(info_of("work").max_thread_s, 70 * MS);
	assert_int_equal(prof_get_thread_info(PROF_STAGE_ALL, prof_event("work"), &own), 0);
	assert_ns(own.time_s, 25 * MS);
}

ISOLATED_CLOCK_TEST(a_report_cuts_open_calls_without_disturbing_them)
{
	json_t *profile;

	PROF_START("outer");
	spend(1 * MS);
	AROUND("inner", spend(2 * MS));
	AROUND("inner", spend(4 * MS), PROF_FLOPS(3), profile = profile_now(), spend(8 * MS));
	PROF_STOP("outer");
	assert_ns(real_of(event_row(profile, "main", "outer"), "time_s"), 7 * MS);
	assert_ns(real_of(event_row(profile, "main", "outer"), "self_s"), 1 * MS);
	assert_ns(real_of(event_row(profile, "main", "inner"), "self_s"), 6 * MS);
	assert_real_equal(real_of(event_row(profile, "main", "outer"), "flops"), 3);
	ASSERT_TIMES("outer", 15 * MS, 1 * MS);
}

static void end_inside_an_event(void)
{
	PROF_START("thread");
	spend(2 * MS);
}

SCENARIO(leave_events_open)
{
	PROF_START("process");
	on_threads(1, end_inside_an_event);
	spend(5 * MS);
}

CLOCK_TEST(an_event_left_open_ends_with_its_thread_or_the_process)
{
	json_t *profile = run_profiled(leave_events_open).profile;

	assert_ns(real_of(event_row(profile, "main", "thread"), "time_s"), 2 * MS);
	assert_ns(real_of(event_row(profile, "main", "process"), "time_s"), 7 * MS);
}

SCENARIO(one_event_spans_the_run)
{
	prof_event("whole");
	spend(9000 * MS);
	AROUND("whole", spend(1500 * MS));
	assert_ns(info_of("whole").time_s, 1500 * MS);
}

CLOCK_TEST(an_event_that_spans_the_run_reads_100_percent_everywhere)
{
	json_t *profile;

	assert_quiet(
		run_scenario(one_event_spans_the_run, .env = {"PROF_OUTPUT=a.json,a.txt,a.csv"}));
	profile = load_profile("a.json");
	assert_ns(real_of(profile, "elapsed_s"), 1500 * MS);
	assert_ns(real_of(event_row(profile, "main", "whole"), "time_s"), 1500 * MS);
	assert_contains(strstr(read_file("a.txt"), "whole"), " 100");
	assert_contains(read_file("a.csv"), ",1.5");
}

static void slow_callback(const struct prof_hook_info *info, void *arg)
{
	(void)info, (void)arg;
	spend(100 * MS);
}

ISOLATED_CLOCK_TEST(hooks_run_outside_their_events_time)
{
	struct prof_hooks hooks = {
		.size = sizeof hooks, .begin = slow_callback, .end = slow_callback};
	uint64_t id;

	assert_int_equal(prof_subscribe(&hooks, &id), 0);
	REPEAT (WARM)
		AROUND("work", spend(MS));
	ASSERT_TIMES("work", WARM * MS, WARM * MS);
}

static void time_the_child(void)
{
	AROUND("work", spend(MS));
	assert_ns(run_info().time_s, MS);
	ASSERT_TIMES("work", MS, MS);
}

ISOLATED_CLOCK_TEST(a_forked_childs_time_begins_at_the_fork)
{
	AROUND("work", spend(500 * MS));
	in_child(time_the_child);
}
