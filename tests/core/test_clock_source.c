/* SPDX-License-Identifier: MIT */
/* Which clock is read, and what happens when it misbehaves. */
#include "support/fake_clock.h"
#include "support/record.h"

static void calls(void)
{
	REPEAT (WARM)
		AROUND("outer", spend(MS); AROUND("inner", spend(MS)));
}

/* Without this, the tests on the counter might all be testing the slow path. */
ISOLATED_TEST(on_the_counter_a_warm_pair_stays_inline, "PROF_CLOCK=counter")
{
	prof_event_t outer = prof_event("outer");

	calls();
	assert_true(prof_impl_try_start(prof_impl_self, outer));
	spend(US);
	assert_true(prof_impl_try_stop(prof_impl_self, outer));
	assert_ns(info_of("outer").time_s, WARM * 2 * MS + US);
	assert_string_not_equal(metadata_of(profile_now(), "clock"), "CLOCK_MONOTONIC");
}

ISOLATED_TEST(on_the_monotonic_clock_nothing_reads_the_counter_inline, "PROF_CLOCK=monotonic")
{
	calls();
	assert_false(prof_impl_try_start(prof_impl_self, prof_event("outer")));
}

SCENARIO(sleep_between_calls)
{
	charge_readings(US);
	prof_init(NULL, NULL);
	charge_readings(0);
	calls();
	suspend(100000 * MS, strtol(scenario_argv[1], NULL, 10) * MS);
	calls();
}

/* One processor's counter runs on through a suspend, and another's stands still. */
CLOCK_TEST(a_suspend_is_listed_and_leaves_other_calls_right)
{
	const char *counted_ms[] = {"100000", "0"};

	for (size_t i = 0; i < LENGTH(counted_ms); i++) {
		json_t *profile =
			run_profiled(sleep_between_calls, .args = {counted_ms[i]}).profile;

		assert_near(real_of(event_row(profile, "main", "inner"), "time_s"), 2e-3 * WARM,
			    1e-6);
		assert_problems(profile, "suspended:=1");
		assert_contains(text_of(find_problem(profile, "suspended", ""), "message"),
				"100 s");
	}
}

static void assert_plausible(const json_t *row, double most_s)
{
	assert_true(real_of(row, "self_s") >= 0);
	assert_true(real_of(row, "self_s") <= real_of(row, "time_s"));
	assert_true(real_of(row, "time_s") <= most_s);
}

SCENARIO(step_back_in_a_call)
{
	calls();
	AROUND("outer", AROUND("inner", spend(-5 * MS)); spend(10 * MS));
	calls();
}

CLOCK_TEST(a_call_that_ends_before_it_starts_takes_no_time_and_is_a_problem)
{
	struct profiled result = run_profiled(step_back_in_a_call, .env = {"PROF_STRICT=1"});
	json_t *inner = event_row(result.profile, "main", "inner");

	assert_warnings(result.run, 1);
	assert_problems(result.profile, "clock_backwards:inner=1");
	assert_int_equal(count_of(inner, "calls"), 2 * WARM + 1);
	assert_ns(real_of(inner, "time_s"), 2 * WARM * MS);
	assert_ns(real_of(inner, "min_s"), 0);
	assert_ns(real_of(inner, "max_s"), MS);
}

SCENARIO(step_back_after_a_child)
{
	calls();
	AROUND("outer", AROUND("inner", spend(10 * MS)); spend(-8 * MS));
	calls();
}

CLOCK_TEST(a_parent_shorter_than_its_child_has_no_negative_self_time)
{
	json_t *profile = run_profiled(step_back_after_a_child).profile;

	assert_problems(profile, "clock_backwards:outer=1");
	assert_ns(real_of(event_row(profile, "main", "outer"), "self_s"), 2 * WARM * MS);
	assert_plausible(stage_row(profile, "main"), 0.1);
}

SCENARIO(step_back_past_the_start)
{
	calls();
	IN_STAGE("stage", spend(-500 * MS));
	PROF_START("open");
	spend(-500 * MS);
}

CLOCK_TEST(a_run_that_ends_before_it_starts_shows_no_absurd_time)
{
	json_t *profile = run_profiled(step_back_past_the_start).profile;

	assert_true(real_of(profile, "elapsed_s") < 1);
	assert_plausible(stage_row(profile, "main"), 1);
	assert_plausible(stage_row(profile, "stage"), 1);
	assert_plausible(event_row(profile, "main", "outer"), 1);
	assert_plausible(event_row(profile, "main", "open"), 0);
}
