/* SPDX-License-Identifier: MIT */
/* Which stage gets a call or its work. */
#include "support/process.h"
#include "support/record.h"

static void work(void)
{
	REPEAT (WARM)
		AROUND("work", PROF_FLOPS(1));
}

ISOLATED_TEST(stages_nest_as_a_stack_that_begins_at_main)
{
	work();
	IN_STAGE("outer", work(); IN_STAGE("inner", work()); work());
	IN_STAGE("inner", work(), work());
	assert_int_equal(info_in("main", "work").calls, WARM);
	assert_int_equal(info_in("outer", "work").calls, 2 * WARM);
	assert_int_equal(info_in("inner", "work").calls, 3 * WARM);
	assert_calls("work", 6 * WARM);
	assert_int_equal(stage_info("outer").calls, 1);
	assert_int_equal(stage_info("inner").calls, 2);
}

ISOLATED_TEST(a_stages_work_leaves_out_nested_stages)
{
	PROF_FLOPS(1);
	IN_STAGE("outer", PROF_FLOPS(10); IN_STAGE("inner", PROF_FLOPS(100), PROF_BYTES(8)));
	assert_real_equal(stage_info("main").flops, 1);
	assert_real_equal(stage_info("outer").flops, 10);
	assert_real_equal(stage_info("inner").flops, 100);
	assert_int_equal(stage_info("outer").bytes, 0);
	assert_real_equal(run_info().flops, 111);
	assert_int_equal(run_info().bytes, 8);
}

ISOLATED_TEST(a_stage_may_be_pushed_on_itself_and_main_on_another)
{
	IN_STAGE("again", IN_STAGE("again", IN_STAGE("main", work()); work()); work());
	assert_int_equal(info_in("again", "work").calls, 2 * WARM);
	assert_int_equal(info_in("main", "work").calls, WARM);
	assert_int_equal(stage_info("again").calls, 2);
}

ISOLATED_TEST(an_event_belongs_to_the_stage_in_which_it_started)
{
	REPEAT (WARM) {
		PROF_START("enters");
		PROF_STAGE_PUSH("inner");
		PROF_FLOPS(1);
		PROF_STOP("enters");
		PROF_START("leaves");
		PROF_STAGE_POP();
		PROF_FLOPS(10);
		PROF_STOP("leaves");
	}
	assert_tree(profile_now(), "main", "enters");
	assert_tree(profile_now(), "inner", "leaves");
	assert_real_equal(info_in("main", "enters").flops, WARM);
	assert_real_equal(info_in("inner", "leaves").flops, 10 * WARM);
	assert_real_equal(stage_info("inner").flops, WARM);
	assert_real_equal(stage_info("main").flops, 10 * WARM);
}

ISOLATED_TEST(an_event_is_a_root_if_its_parent_started_in_another_stage)
{
	json_t *profile;

	AROUND("run", work(); IN_STAGE("solve", work()); work());
	AROUND("rerun", IN_STAGE("solve", work()));
	IN_STAGE("solve", work());
	profile = profile_now();
	assert_tree(profile, "main", "rerun run(work)");
	assert_tree(profile, "solve", "work");
	assert_int_equal(count_of(tree_node(profile, "solve", "work"), "calls"), 3 * WARM);
	assert_int_equal(count_of(tree_node(profile, "main", "run/work"), "calls"), 2 * WARM);
	assert_real_equal(info_of("run").flops, 3 * WARM);
}

ISOLATED_TEST(new_workers_follow_the_main_threads_stage)
{
	IN_STAGE("solve", on_threads(4, work));
	assert_int_equal(info_in("solve", "work").calls, 4 * WARM);
	assert_int_equal(info_in("solve", "work").threads, 4);
	assert_int_equal(info_in("main", "work").calls, 0);
	assert_int_equal(stage_info("solve").calls, 1);
	assert_real_equal(stage_info("solve").flops, 4 * WARM);
}

static void work_three_times(void)
{
	for (int step = 0; step < 6; step += 2) {
		await_step(step);
		PROF_FLOPS(100);
		work();
		reach_step(step + 1);
	}
}

ISOLATED_TEST(a_warm_worker_notices_each_change_of_stage)
{
	pthread_t worker = start_thread(work_three_times);

	await_step(1);
	IN_STAGE("solve", reach_step(2), await_step(3));
	reach_step(4);
	join_thread(worker);
	assert_int_equal(info_in("main", "work").calls, 2 * WARM);
	assert_int_equal(info_in("solve", "work").calls, WARM);
	assert_real_equal(stage_info("solve").flops, 100 + WARM);
}

static void work_in_a_stage_of_its_own(void)
{
	IN_STAGE("own", reach_step(1), await_step(2), work());
	work();
}

ISOLATED_TEST(a_workers_own_stage_is_private_and_lasts_until_it_is_popped)
{
	pthread_t worker = start_thread(work_in_a_stage_of_its_own);

	await_step(1);
	work();
	IN_STAGE("solve", reach_step(2), join_thread(worker));
	assert_int_equal(info_in("main", "work").calls, WARM);
	assert_int_equal(info_in("own", "work").calls, WARM);
	assert_int_equal(info_in("solve", "work").calls, WARM);
}

static void leave_a_stage_pushed(void)
{
	PROF_STAGE_PUSH("abandoned");
}

ISOLATED_TEST(a_thread_does_not_inherit_the_stage_of_one_that_has_ended)
{
	on_threads(1, leave_a_stage_pushed);
	on_threads(1, work);
	assert_int_equal(info_in("main", "work").calls, WARM);
}

static void query_current_stage(void)
{
	struct prof_perf_info info;

	assert_int_equal(prof_get_perf_info(PROF_STAGE_CURRENT, prof_event("work"), &info), 0);
	assert_int_equal(info.calls, 2 * WARM);
	assert_int_equal(prof_get_stage_info(PROF_STAGE_CURRENT, &info), 0);
	assert_real_equal(info.flops, 2 * WARM);
}

ISOLATED_TEST(the_current_stage_of_a_query_is_the_one_that_would_record)
{
	work();
	IN_STAGE("solve", work(), work(), query_current_stage(),
		 on_threads(1, query_current_stage));
}
