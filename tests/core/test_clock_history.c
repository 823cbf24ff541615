/* SPDX-License-Identifier: MIT */
/* An event's calls and time over the course of the run. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

enum {
	MOST_BINS = 64
};

static json_t *step_row(void)
{
	return event_row(profile_now(), "main", "step");
}

static double bin_of(const json_t *row, const char *key, size_t bin)
{
	const json_t *value = json_array_get(member(member(row, "history"), key), bin);

	assert_true(json_is_number(value));
	return json_number_value(value);
}

static size_t bins_of(const json_t *row)
{
	return length_of(member(row, "history"), "calls");
}

static size_t bin_at(const json_t *row, int64_t ns)
{
	return (size_t)((double)ns * 1e-9 / real_of(member(row, "history"), "bin_s"));
}

static double ns_per_call(const json_t *row, size_t bin)
{
	return 1e9 * bin_of(row, "time_s", bin) / bin_of(row, "calls", bin);
}

static void assert_adds_up(const json_t *row, int64_t calls, int64_t ns)
{
	double sum_calls = 0, sum_s = 0;

	assert_int_equal(count_of(row, "calls"), calls);
	assert_ns(real_of(row, "time_s"), ns);
	assert_in_range(bins_of(row), 1, MOST_BINS);
	assert_int_equal(length_of(member(row, "history"), "time_s"), bins_of(row));
	for (size_t i = 0; i < bins_of(row); i++) {
		sum_calls += bin_of(row, "calls", i);
		sum_s += bin_of(row, "time_s", i);
	}
	assert_near(sum_calls, (double)calls, 1e-12);
	/* Each bin is rounded to a nanosecond on its way from ticks. */
	assert_near(sum_s * 1e9, (double)ns, MOST_BINS / (double)ns);
}

static void steps(int64_t count, int64_t ns)
{
	REPEAT (count)
		AROUND("step", spend(ns));
}

ISOLATED_CLOCK_TEST(a_history_adds_up_to_its_row_however_long_the_run)
{
	int64_t calls = 0, total_ns = 0;

	for (int64_t ns = 7 * US; ns < 100000 * MS; ns *= 9) {
		steps(101, ns);
		spend(3 * ns);
		calls += 101;
		total_ns += 101 * ns;
		assert_adds_up(step_row(), calls, total_ns);
	}
}

ISOLATED_CLOCK_TEST(calls_too_short_to_update_the_history_are_in_it_too)
{
	steps(100, MS);
	steps(50, 10);
	assert_adds_up(step_row(), 150, 100 * MS + 500);
}

ISOLATED_CLOCK_TEST(a_short_event_has_its_calls_all_over_the_run)
{
	double early = 0;
	json_t *row;

	steps(1, MS);
	REPEAT (2000) {
		steps(1, 2 * US);
		spend(MS);
	}
	row = step_row();
	assert_adds_up(row, 2001, 5 * MS);
	for (size_t i = 0; i < bin_at(row, 1000 * MS); i++)
		early += bin_of(row, "calls", i);
	assert_near(early, 1000, 0.1);
}

static void hundred_steps(void)
{
	steps(100, MS);
}

ISOLATED_CLOCK_TEST(a_history_has_the_calls_of_every_path_and_thread)
{
	hundred_steps();
	AROUND("outer", hundred_steps());
	on_threads(1, hundred_steps);
	assert_adds_up(step_row(), 300, 300 * MS);
}

ISOLATED_CLOCK_TEST(a_steady_step_is_level_and_no_finding)
{
	json_t *row;

	steps(1000, 2 * MS);
	row = step_row();
	assert_in_range(bins_of(row), MOST_BINS / 2, MOST_BINS);
	for (size_t i = 0; i < bins_of(row); i++)
		assert_near(ns_per_call(row, i), 2 * MS, 0.01);
	assert_int_equal(length_of(profile_now(), "findings"), 0);
}

ISOLATED_CLOCK_TEST(a_step_that_grows_shows_and_is_found)
{
	json_t *row, *finding;

	for (int64_t i = 0; i < 1000; i++)
		steps(1, MS + i * 2 * US);
	row = step_row();
	assert_adds_up(row, 1000, 1999 * MS);
	assert_near(ns_per_call(row, 0), MS, 0.1);
	assert_near(ns_per_call(row, bins_of(row) - 1), 3 * MS, 0.02);
	for (size_t i = 1; i < bins_of(row); i++)
		assert_true(ns_per_call(row, i) > ns_per_call(row, i - 1));
	finding = json_array_get(member(profile_now(), "findings"), 0);
	assert_string_equal(text_of(finding, "kind"), "drift");
	assert_string_equal(text_of(finding, "event"), "step");
	assert_near(real_of(finding, "saves_s"), 0.999, 0.25);
}

ISOLATED_CLOCK_TEST(a_long_call_and_a_gap_show_where_they_lay)
{
	json_t *row;

	steps(500, MS);
	steps(1, 500 * MS);
	spend(500 * MS);
	steps(500, MS);
	row = step_row();
	assert_adds_up(row, 1001, 1500 * MS);
	assert_near(ns_per_call(row, bin_at(row, 250 * MS)), MS, 0.01);
	assert_near(ns_per_call(row, bin_at(row, 750 * MS)), 500 * MS, 0.05);
	assert_near(ns_per_call(row, bin_at(row, 1750 * MS)), MS, 0.01);
	/* The few calls between two updates are spread over the gap. */
	assert_true(bin_of(row, "calls", bin_at(row, 1250 * MS)) < 1);
}

ISOLATED_CLOCK_TEST(a_reset_empties_the_history)
{
	steps(1000, 5 * MS);
	prof_reset();
	steps(100, MS);
	assert_adds_up(step_row(), 100, 100 * MS);
}

ISOLATED_CLOCK_TEST(a_single_call_has_no_history)
{
	steps(1, 100 * MS);
	assert_null(json_object_get(step_row(), "history"));
}
