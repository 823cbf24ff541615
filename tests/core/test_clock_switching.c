/* SPDX-License-Identifier: MIT */
/* Time across pauses and resets. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

ISOLATED_CLOCK_TEST(an_open_events_time_runs_on_through_a_pause)
{
	REPEAT (WARM) {
		PROF_START("outer");
		prof_pause();
		AROUND("unseen", spend(2 * MS));
		prof_resume();
		spend(1 * MS);
		PROF_STOP("outer");
	}
	assert_ns(info_of("outer").time_s, WARM * 3 * MS);
	assert_ns(info_of("outer").self_s, WARM * 3 * MS);
	assert_ns(real_of(profile_now(), "paused_s"), WARM * 2 * MS);
}

ISOLATED_CLOCK_TEST(the_time_of_an_event_that_is_off_is_its_parents_own)
{
	prof_switch_events("off", 0);
	REPEAT (WARM)
		AROUND("outer", AROUND("off", spend(1 * MS); AROUND("inner", spend(2 * MS))));
	assert_ns(info_of("outer").self_s, WARM * MS);
}

ISOLATED_CLOCK_TEST(a_reset_restarts_open_events_stages_and_elapsed_time)
{
	prof_init(NULL, NULL);
	spend(100 * MS);
	PROF_STAGE_PUSH("solve");
	PROF_START("outer");
	REPEAT (WARM)
		AROUND("inner", spend(100 * MS));
	AROUND("inner", spend(100 * MS), prof_reset(), spend(1 * MS));
	spend(2 * MS);
	PROF_STOP("outer");
	spend(4 * MS);
	PROF_STAGE_POP();

	assert_ns(info_of("inner").time_s, 1 * MS);
	assert_ns(info_of("inner").max_s, 1 * MS);
	assert_ns(info_of("inner").p99_s, 1 * MS);
	assert_ns(info_of("outer").time_s, 3 * MS);
	assert_ns(info_of("outer").self_s, 2 * MS);
	assert_ns(stage_info("solve").time_s, 7 * MS);
	assert_ns(stage_info("solve").self_s, 4 * MS);
	assert_ns(stage_info("main").time_s, 0);
	assert_ns(real_of(profile_now(), "elapsed_s"), 7 * MS);
}

static void wait_inside_an_event(void)
{
	IN_STAGE("own", AROUND("wait", PROF_FLOPS(5), reach_step(1), await_step(2)));
}

ISOLATED_CLOCK_TEST(another_threads_open_event_restarts_at_the_reset_not_when_it_notices)
{
	pthread_t worker = start_thread(wait_inside_an_event);
	json_t *row;

	await_step(1);
	spend(100 * MS);
	prof_reset();
	spend(1 * MS);
	row = event_row(profile_now(), "own", "wait");
	assert_ns(real_of(row, "time_s"), 1 * MS);
	assert_real_equal(real_of(row, "flops"), 0);
	spend(2 * MS);
	reach_step(2);
	join_thread(worker);
	assert_ns(info_of("wait").time_s, 3 * MS);
	assert_real_equal(info_of("wait").flops, 0);
	assert_ns(stage_info("own").time_s, 3 * MS);
}
