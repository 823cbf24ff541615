/* SPDX-License-Identifier: MIT */
/* Places, spans and wall times on the real clock, while threads really run side by side. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

static prof_place_t place;

static void work_and_ask(void)
{
	REPEAT (200) {
		prof_span_t span;

		prof_span_begin("span", &span);
		assert_int_equal(prof_set_place(place), 0);
		for (int i = 0; i < 100; i++)
			AROUND("kernel", PROF_FLOPS(1));
		assert_int_equal(prof_set_place(0), 0);
		prof_span_end(&span);
		assert_true(info_of("kernel").calls > 0);
	}
}

ISOLATED_TEST(a_busy_team_loses_no_work_and_its_wall_time_lies_within_the_parent)
{
	AROUND("solve", place = prof_get_place(); on_threads(4, work_and_ask));
	assert_real_equal(info_of("solve").flops, 4 * 200 * 100);
	assert_calls("span", 4 * 200);
	assert_true(info_of("kernel").wall_s >= info_of("kernel").max_thread_s);
	assert_true(info_of("kernel").wall_s <= 1.05 * info_of("solve").time_s);
	assert_true(info_of("span").wall_s <= 1.05 * info_of("solve").time_s);
}

static void visit(void)
{
	prof_span_t span;

	REPEAT (20) {
		prof_set_place(place);
		prof_span_begin("span", &span);
		PAIR("kernel");
		prof_span_end(&span);
		prof_set_place(0);
	}
}

SCENARIO(many_teams)
{
	REPEAT (strtol(scenario_argv[1], NULL, 10))
		AROUND("solve", place = prof_get_place(); on_threads(2, visit));
}

/* A sanitizer keeps something of every thread. */
#if !SANITIZED
TEST(memory_does_not_grow_with_teams_or_threads_that_have_ended)
{
	long few, many;

	skip_if(emulator(), "qemu keeps something of every thread");
	few = assert_success(run_scenario(many_teams, .args = {"200"}))->peak_kib;
	many = assert_success(run_scenario(many_teams, .args = {"10000"}))->peak_kib;
	assert_in_range(many, 0, few + 512);
}
#endif
