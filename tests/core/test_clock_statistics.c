/* SPDX-License-Identifier: MIT */
/* Extremes, deviations and quantiles of the durations of calls. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

#include <math.h>

static void call(int64_t ns)
{
	AROUND("call", spend(ns));
}

static void assert_quantiles(double p50_ns, double p90_ns, double p99_ns)
{
	struct prof_perf_info info = info_of("call");

	assert_near(info.p50_s * 1e9, p50_ns, 0.1);
	assert_near(info.p90_s * 1e9, p90_ns, 0.1);
	assert_near(info.p99_s * 1e9, p99_ns, 0.1);
	assert_true(info.min_s <= info.p50_s && info.p99_s <= info.max_s);
}

ISOLATED_CLOCK_TEST(one_call_is_its_own_minimum_maximum_and_median)
{
	call(1234567);
	assert_ns(info_of("call").min_s, 1234567);
	assert_ns(info_of("call").max_s, 1234567);
	assert_ns(info_of("call").stddev_s, 0);
	assert_quantiles(1234567, 1234567, 1234567);
}

ISOLATED_CLOCK_TEST(calls_may_take_no_time_at_all)
{
	REPEAT (WARM)
		call(0);
	assert_calls("call", WARM);
	assert_real_equal(info_of("call").time_s, 0);
	assert_real_equal(info_of("call").stddev_s, 0);
	assert_quantiles(0, 0, 0);
}

/* A node's own buckets hold few calls, and move to where most of them are. */
ISOLATED_CLOCK_TEST(no_call_is_lost_as_the_usual_duration_changes)
{
	const int64_t phases[][2] = {{300, 100}, {3000, 90000}, {600, 100}, {100, 5}};
	const json_t *bucket;
	uint64_t calls = 0;
	size_t i;

	for (i = 0; i < LENGTH(phases); i++)
		REPEAT (phases[i][0])
			call(phases[i][1]);
	json_array_foreach(member(event_row(profile_now(), "main", "call"), "histogram"), i, bucket)
	{
		double least_ns = json_number_value(json_array_get(bucket, 0));
		uint64_t count = (uint64_t)json_integer_value(json_array_get(bucket, 1));

		assert_int_equal(count, least_ns < 10 ? 100 : least_ns < 1000 ? 900 : 3000);
		calls += count;
	}
	assert_int_equal(calls, 4000);
}

ISOLATED_CLOCK_TEST(an_even_spread_in_any_order)
{
	/* 617 shares no factor with 1000, so each duration comes once. */
	for (int64_t i = 0; i < 1000; i++)
		call((1 + (500 + i * 617) % 1000) * US);
	assert_ns(info_of("call").min_s, US);
	assert_ns(info_of("call").max_s, 1000 * US);
	assert_near(info_of("call").stddev_s, sqrt((1000 * 1000 - 1) / 12.0) * 1e-6, 1e-3);
	assert_quantiles(500e3, 900e3, 990e3);
}

ISOLATED_CLOCK_TEST(quantiles_hold_at_every_scale)
{
	/* From 30 ns to an hour, in steps that fall at all places within the buckets. */
	for (int64_t ns = 30; ns < 3600000 * MS; ns += ns / 7) {
		prof_reset();
		call(1);
		REPEAT (200)
			call(ns);
		call(3 * ns);
		assert_quantiles((double)ns, (double)ns, (double)ns);
	}
}

ISOLATED_CLOCK_TEST(a_rare_slow_call_shows_only_in_the_tail)
{
	for (int round = 0; round < 10; round++) {
		REPEAT (80)
			call(200);
		REPEAT (18)
			call(50 * US);
		REPEAT (2)
			call(2000 * MS);
	}
	assert_quantiles(200, 50e3, 2e9);
}

ISOLATED_CLOCK_TEST(the_latest_call_counts_in_the_quantiles)
{
	REPEAT (WARM)
		call(US);
	call(MS);
	assert_quantiles(1e3, 1e3, 1e6);
}

static void short_calls(void)
{
	REPEAT (300)
		call(MS);
}

static void long_calls(void)
{
	REPEAT (200)
		call(6 * MS);
}

ISOLATED_CLOCK_TEST(statistics_merge_over_paths_stages_and_threads)
{
	short_calls();
	AROUND("parent", long_calls());
	on_threads(1, long_calls);
	IN_STAGE("other", on_threads(1, short_calls));
	assert_ns(info_of("call").min_s, MS);
	assert_ns(info_of("call").max_s, 6 * MS);
	assert_near(info_of("call").stddev_s, 5e-3 * sqrt(0.6 * 0.4), 1e-3);
	assert_quantiles(1e6, 6e6, 6e6);
}

ISOLATED_CLOCK_TEST(a_small_deviation_of_long_calls_is_not_lost)
{
	REPEAT (500) {
		call(1000 * MS - 100 * US);
		call(1000 * MS + 100 * US);
	}
	assert_near(info_of("call").stddev_s, 100e-6, 0.01);
}

ISOLATED_CLOCK_TEST(a_call_of_a_month_overflows_nothing)
{
	const int64_t day_ns = 86400000 * MS;
	const double day_s = 86400;

	call(10 * day_ns);
	call(30 * day_ns);
	assert_near(info_of("call").time_s, 40 * day_s, 1e-12);
	assert_near(info_of("call").max_s, 30 * day_s, 1e-12);
	assert_near(info_of("call").stddev_s, 10 * day_s, 1e-6);
}
