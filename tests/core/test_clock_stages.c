/* SPDX-License-Identifier: MIT */
/* The time of stages, which adds up to the run. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

#define ASSERT_STAGE(name, total_ns, outside_ns)                \
	do {                                                    \
		assert_ns(stage_info(name).time_s, total_ns);   \
		assert_ns(stage_info(name).self_s, outside_ns); \
	} while (0)

ISOLATED_CLOCK_TEST(a_stages_time_leaves_out_nested_stages)
{
	prof_init(NULL, NULL);
	REPEAT (WARM) {
		spend(1 * MS);
		IN_STAGE("outer", spend(2 * MS); IN_STAGE("inner", spend(4 * MS)); spend(8 * MS));
	}
	ASSERT_STAGE("main", WARM * MS, WARM * MS);
	ASSERT_STAGE("outer", WARM * 10 * MS, WARM * 10 * MS);
	ASSERT_STAGE("inner", WARM * 4 * MS, WARM * 4 * MS);
	assert_ns(run_info().time_s, WARM * 15 * MS);
	assert_ns(real_of(stage_row(profile_now(), "outer"), "time_s"), WARM * 10 * MS);
}

ISOLATED_CLOCK_TEST(a_stages_self_time_is_the_part_outside_any_event)
{
	PROF_STAGE_PUSH("solve");
	REPEAT (WARM) {
		spend(1 * MS);
		AROUND("outer", spend(2 * MS); AROUND("inner", spend(4 * MS)));
	}
	ASSERT_STAGE("solve", WARM * 7 * MS, WARM * MS);
	PROF_STAGE_POP();
	ASSERT_STAGE("solve", WARM * 7 * MS, WARM * MS);
}

ISOLATED_CLOCK_TEST(an_event_keeps_its_whole_time_when_the_stage_changes_inside_it)
{
	REPEAT (WARM) {
		PROF_START("across");
		spend(1 * MS);
		PROF_STAGE_PUSH("inner");
		AROUND("child", spend(2 * MS));
		spend(4 * MS);
		PROF_STOP("across");
		spend(8 * MS);
		PROF_STAGE_POP();
		spend(16 * MS);
	}
	assert_ns(info_in("main", "across").time_s, WARM * 7 * MS);
	assert_ns(info_in("main", "across").self_s, WARM * 5 * MS);
	assert_ns(info_in("inner", "child").time_s, WARM * 2 * MS);
	ASSERT_STAGE("main", WARM * 17 * MS, WARM * 16 * MS);
	ASSERT_STAGE("inner", WARM * 14 * MS, WARM * 8 * MS);
}

static void follow(void)
{
	AROUND("work", spend(10 * MS));
}

ISOLATED_CLOCK_TEST(workers_that_follow_a_stage_add_no_time_to_it)
{
	IN_STAGE("solve", AROUND("wait", on_threads(1, follow), on_threads(1, follow)));
	ASSERT_STAGE("solve", 20 * MS, 0);
	assert_ns(run_info().time_s, 20 * MS);
}

static void push_for_a_while(void)
{
	follow();
	IN_STAGE("own", spend(1 * MS), follow());
	follow();
}

ISOLATED_CLOCK_TEST(a_worker_adds_time_to_a_stage_while_it_has_pushed_it)
{
	IN_STAGE("own", spend(100 * MS));
	on_threads(1, push_for_a_while);
	ASSERT_STAGE("own", 111 * MS, 101 * MS);
	assert_ns(stage_info("main").time_s, 31 * MS);
}

ISOLATED_CLOCK_TEST(main_has_the_runs_time_though_only_workers_record)
{
	on_threads(1, follow);
	spend(5 * MS);
	ASSERT_STAGE("main", 15 * MS, 15 * MS);
}

SCENARIO(exit_inside_a_stage)
{
	PROF_STAGE_PUSH("last");
	spend(3 * MS);
}

CLOCK_TEST(a_stage_left_pushed_ends_with_the_run)
{
	json_t *profile = run_profiled(exit_inside_a_stage).profile;

	assert_ns(real_of(stage_row(profile, "last"), "time_s"), 3 * MS);
	assert_problems(profile, "");
}
