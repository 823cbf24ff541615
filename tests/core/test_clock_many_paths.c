/* SPDX-License-Identifier: MIT */
/* Queries and resets stay exact for an event with so many paths that their sums are remembered. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

enum {
	STEPS = 700, /* enough for four levels of groups */
};

static const char *step_name(int step)
{
	static _Thread_local char name[32];

	(void)snprintf(name, sizeof name, "step %d", step);
	return name;
}

static void work(int64_t ns)
{
	AROUND("k", spend(ns); PROF_FLOPS(2));
}

static void work_in_step(int step, int64_t ns)
{
	AROUND(step_name(step), work(ns));
}

static void assert_work(struct prof_perf_info info, int calls, int64_t ns)
{
	assert_int_equal(info.calls, calls);
	assert_ns(info.time_s, ns);
	assert_real_equal(info.flops, 2 * calls);
}

static void take_steps(void)
{
	for (int step = 0; step < STEPS; step++) {
		work_in_step(step, US);
		assert_work(info_of("k"), step + 1, (step + 1) * US);
	}
}

ISOLATED_CLOCK_TEST(a_query_sees_calls_on_old_paths)
{
	take_steps();
	/* After the first round, the two paths take turns without the library. */
	for (int round = 1; round <= 5; round++) {
		work_in_step(100, MS);
		work_in_step(300, MS);
		assert_work(info_of("k"), STEPS + 2 * round, STEPS * US + 2 * MS * round);
	}
	assert_ns(info_of("k").max_s, MS);
	AROUND(step_name(500), PROF_START("k"); assert_true(info_of("k").flags & PROF_INFO_OPEN);
	       PAIR("k"); PROF_STOP("k"));
	work_in_step(0, 0);
	assert_false(info_of("k").flags & PROF_INFO_OPEN);
	assert_int_equal(info_of("k").reentries, 1);
}

ISOLATED_CLOCK_TEST(a_query_sees_spans_and_device_work_on_old_paths)
{
	prof_span_t span;

	take_steps();
	AROUND(step_name(200), prof_span_begin("k", &span));
	assert_calls("k", STEPS);
	prof_span_end(&span);
	assert_calls("k", STEPS + 1);
	AROUND(step_name(400), prof_device_record("k", 1000, 3000, 0, 0));
	assert_int_equal(info_of("k").device_calls, 1);
}

ISOLATED_CLOCK_TEST(zeroing_and_resetting_reach_every_path)
{
	take_steps();
	for (int round = 0; round < 3; round++) {
		assert_int_equal(prof_zero_flops(prof_event("k")), 0);
		assert_real_equal(info_of("k").flops, 0);
		work_in_step(100 * round, 0);
		work_in_step(600, 0);
		assert_real_equal(info_of("k").flops, 4);
	}
	for (int round = 0; round < 3; round++) {
		prof_reset();
		assert_work(info_of("k"), 0, 0);
		work_in_step(100 * round, US);
		work_in_step(STEPS + round, US);
		work_in_step(100 * round, US);
		assert_work(info_of("k"), 3, 3 * US);
		assert_int_equal(count_of(event_row(profile_now(), "main", "k"), "calls"), 3);
	}
}

ISOLATED_CLOCK_TEST(stages_that_take_turns_keep_their_own_sums)
{
	for (int step = 0; step < STEPS; step++) {
		AROUND(step_name(step), IN_STAGE("a", work(US)); IN_STAGE("b", work(2 * US)));
		IN_STAGE(step_name(step), work(4 * US));
		assert_work(info_in("a", "k"), step + 1, (step + 1) * US);
		assert_work(info_in(step_name(step), "k"), 1, 4 * US);
		assert_real_equal(run_info().flops, 6 * (step + 1));
	}
	IN_STAGE(step_name(300), work(MS));
	assert_work(info_in("b", "k"), STEPS, 2 * US * STEPS);
	assert_work(info_of("k"), 3 * STEPS + 1, 7 * US * STEPS + MS);
	assert_ns(stage_info(step_name(300)).time_s, MS + 4 * US);
	assert_ns(run_info().time_s, 7 * US * STEPS + MS);
}

static prof_place_t old_place;

static void help_at_old_place(void)
{
	for (int step = 0; step < STEPS; step++)
		AROUND(step_name(step),
		       AROUND("k", old_place = step == 50 ? prof_get_place() : old_place));
	reach_step(1);
	await_step(2);
	prof_set_place(old_place);
	PROF_FLOPS(1000);
	prof_set_place(0);
}

static void work_once_in_each_step(void)
{
	for (int step = 0; step < STEPS; step++)
		work_in_step(step, 0);
}

ISOLATED_CLOCK_TEST(other_threads_count_as_they_work_and_as_their_logs_change_hands)
{
	pthread_t helper = start_thread(help_at_old_place);

	await_step(1);
	assert_calls("k", STEPS);
	reach_step(2);
	join_thread(helper);
	assert_real_equal(info_of("k").flops, 1000);
	for (int thread = 1; thread <= 3; thread++) {
		on_threads(1, work_once_in_each_step);
		assert_real_equal(info_of("k").flops, 1000 + 2 * STEPS * thread);
	}
}
