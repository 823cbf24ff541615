/* SPDX-License-Identifier: MIT */
/* What prof_reset forgets and what it keeps. */
#include "support/process.h"
#include "support/record.h"

#include <math.h>

static void work(void)
{
	REPEAT (WARM)
		AROUND("work", PROF_FLOPS(1), PROF_BYTES(1); PAIR("work"));
}

static void assert_one_round_of_work(void)
{
	struct prof_perf_info info = info_of("work");

	assert_int_equal(info.calls, WARM);
	assert_int_equal(info.reentries, WARM);
	assert_int_equal(info.threads, 1);
	assert_int_equal(info.bytes, WARM);
	assert_real_equal(info.flops, WARM);
	assert_real_equal(run_info().flops, WARM);
}

ISOLATED_TEST(a_reset_forgets_calls_and_work_and_keeps_handles)
{
	prof_event_t event = prof_event("work");

	PROF_FLOPS(1000);
	IN_STAGE("warm-up", work());
	work();
	assert_int_equal(prof_reset(), 0);
	assert_calls("work", 0);
	assert_true(isnan(info_of("work").max_s));
	assert_int_equal(stage_info("warm-up").calls, 0);
	assert_int_equal(length_of(profile_now(), "events"), 0);
	assert_int_equal(prof_event("work"), event);
	work();
	assert_one_round_of_work();
}

static void work_before_and_after(void)
{
	work();
	reach_step(1);
	await_step(2);
	work();
}

ISOLATED_TEST(a_reset_covers_idle_and_finished_threads)
{
	pthread_t worker;

	REPEAT (3)
		on_threads(2, work);
	worker = start_thread(work_before_and_after);
	await_step(1);
	assert_int_equal(prof_reset(), 0);
	assert_calls("work", 0);
	assert_real_equal(run_info().flops, 0);
	reach_step(2);
	join_thread(worker);
	assert_one_round_of_work();
}

ISOLATED_TEST(open_events_reentries_and_stages_carry_on_through_a_reset)
{
	PROF_STAGE_PUSH("solve");
	PROF_START("outer");
	AROUND("inner", PROF_FLOPS(1000); AROUND("outer", prof_reset()); PROF_FLOPS(1));
	PROF_FLOPS(10);
	PROF_STOP("outer");
	PROF_STAGE_POP();
	assert_int_equal(info_in("solve", "outer").calls, 1);
	assert_real_equal(info_of("outer").flops, 11);
	assert_real_equal(info_of("inner").flops, 1);
	assert_tree(profile_now(), "solve", "outer(inner)");
}

ISOLATED_TEST(a_reset_keeps_a_pause_and_metadata)
{
	assert_int_equal(prof_set_metadata("mesh", "fine"), 0);
	prof_pause();
	assert_int_equal(prof_reset(), 0);
	work();
	assert_int_equal(prof_resume(), 0);
	assert_calls("work", 0);
	assert_string_equal(metadata_of(profile_now(), "mesh"), "fine");
}

SCENARIO(misuse_then_reset)
{
	PROF_STOP("stray");
	prof_reset();
}

TEST(a_reset_keeps_problems)
{
	assert_problems(run_profiled(misuse_then_reset).profile, "stray_stop:stray=1");
}
