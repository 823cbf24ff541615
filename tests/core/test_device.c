/* SPDX-License-Identifier: MIT */
/* Device work that is recorded from plain timestamps. */
#include "support/process.h"
#include "support/record.h"

#include <math.h>

static void launch(void)
{
	assert_int_equal(prof_device_record("kernel", 5000, 7000, 10, 0), 0);
}

static void assert_launches(struct prof_perf_info info, int launches)
{
	assert_int_equal(info.device_calls, launches);
	assert_near(info.device_time_s, launches * 2e-6, 1e-12);
	assert_real_equal(info.device_flops, launches * 10);
}

ISOLATED_TEST(work_goes_to_its_own_row_and_once_to_each_open_event)
{
	REPEAT (WARM)
		AROUND("outer", AROUND("inner", AROUND("outer", launch())));
	launch();
	assert_launches(info_of("kernel"), WARM + 1);
	assert_launches(info_of("inner"), WARM);
	assert_launches(info_of("outer"), WARM);
	assert_launches(run_info(), WARM + 1);
	assert_calls("kernel", 0);
	assert_int_equal(info_of("kernel").threads, 1);
	assert_real_equal(info_of("outer").flops, 0);
	assert_int_equal(prof_fence(), 0);
}

ISOLATED_TEST(work_inside_an_event_of_its_own_name_counts_once)
{
	AROUND("kernel", AROUND("between", launch()));
	assert_launches(info_of("kernel"), 1);
	assert_launches(info_of("between"), 1);
	assert_calls("kernel", 1);
}

ISOLATED_TEST(work_belongs_to_the_present_stage_and_to_open_events_of_others)
{
	AROUND("outer", IN_STAGE("solve", launch()));
	assert_launches(info_in("solve", "kernel"), 1);
	assert_launches(info_in("main", "outer"), 1);
	assert_launches(stage_info("solve"), 1);
	assert_launches(stage_info("main"), 0);
}

SCENARIO(launch_after_an_overlap)
{
	PROF_START("a");
	PROF_START("b");
	PROF_STOP("a");
	launch();
	assert_int_equal(prof_device_record("a", 0, 2000, 10, 0), 0);
	PAIR("a");
	PROF_STOP("b");
	assert_launches(info_of("a"), 1);
	assert_launches(info_of("b"), 2);
	assert_calls("a", 2);
}

TEST(an_event_that_ended_in_an_overlap_gets_no_later_work)
{
	assert_problems(run_profiled(launch_after_an_overlap).profile, "overlap:a=1");
}

ISOLATED_TEST(only_transfers_add_to_the_time_that_rates_the_bytes)
{
	AROUND("outer", launch(), prof_device_record("copy", 0, 3000, 0, 1ULL << 33));
	assert_int_equal(info_of("outer").device_bytes, 1ULL << 33);
	assert_real_equal(info_of("outer").device_transfer_s, 3e-6);
	assert_real_equal(info_of("outer").device_time_s, 5e-6);
	assert_int_equal(info_of("outer").bytes, 0);
}

static double flops_of(const char *name)
{
	double flops;

	assert_int_equal(prof_get_flops(prof_event(name), &flops), 0);
	return flops;
}

ISOLATED_TEST(the_flops_query_adds_host_and_device_and_zeroing_clears_both)
{
	AROUND("outer", AROUND("inner", PROF_FLOPS(1), launch()));
	assert_real_equal(flops_of("inner"), 11);
	assert_int_equal(prof_zero_flops(prof_event("inner")), 0);
	assert_real_equal(flops_of("inner"), 0);
	assert_real_equal(flops_of("outer"), 11);
}

ISOLATED_TEST(a_pause_a_switch_and_a_reset_apply_to_device_work)
{
	AROUND("outer", launch());
	prof_reset();
	assert_launches(run_info(), 0);
	prof_pause();
	launch();
	prof_resume();
	prof_switch_events("kernel", 0);
	AROUND("outer", launch());
	assert_launches(info_of("kernel"), 0);
	assert_launches(info_of("outer"), 1);
	assert_launches(run_info(), 1);
}

static void launch_in_event(void)
{
	REPEAT (WARM)
		AROUND("outer", launch(), info_of("outer"));
}

ISOLATED_TEST(the_work_of_threads_outlives_them)
{
	REPEAT (10)
		on_threads(4, launch_in_event);
	assert_launches(info_of("outer"), 40 * WARM);
	assert_int_equal(info_of("kernel").threads, 40);
	assert_int_equal(count_of(totals(profile_now()), "device_calls"), 40 * WARM);
}

SCENARIO(record_bad_work)
{
	assert_int_equal(prof_device_record("backwards", 2, 1, 0, 0), -ERANGE);
	assert_int_equal(prof_device_record("unset", 0, UINT64_C(1) << 60, 0, 0), -ERANGE);
	assert_int_equal(prof_device_record(NULL, 0, 1, 0, 0), -EINVAL);
	assert_int_equal(prof_device_record("nan", 0, 1000, NAN, 0), 0);
}

TEST(bad_work_is_dropped_and_named)
{
	json_t *profile = run_profiled(record_bad_work).profile;

	assert_problems(profile, "bad_flops:nan=1 bad_name:=1 device_bad_time:backwards=1 "
				 "device_bad_time:unset=1");
	assert_int_equal(length_of(profile, "events"), 1);
	assert_real_equal(real_of(totals(profile), "device_time_s"), 1e-6);
	assert_real_equal(real_of(totals(profile), "device_flops"), 0);
}

ISOLATED_TEST(nothing_is_recorded_when_disabled, "PROF_ENABLE=0")
{
	launch();
	assert_int_equal(prof_device_record("backwards", 2, 1, 0, 0), 0);
	assert_int_equal(prof_fence(), 0);
}
