/* SPDX-License-Identifier: MIT */
/* Flops and bytes. */
#include "support/process.h"
#include "support/record.h"

static double flops_here(const char *name)
{
	double flops = -1;

	assert_int_equal(prof_get_flops(prof_event(name), &flops), 0);
	return flops;
}

ISOLATED_TEST(work_counts_in_every_open_event_and_once_in_the_totals)
{
	json_t *profile;

	REPEAT (WARM) {
		PROF_START("outer");
		PROF_FLOPS(1);
		AROUND("middle", AROUND("inner", PROF_FLOPS(10), PROF_BYTES(64)));
		PAIR("idle");
		PROF_BYTES(8);
		PROF_STOP("outer");
	}
	assert_real_equal(info_of("outer").flops, 11 * WARM);
	assert_real_equal(info_of("middle").flops, 10 * WARM);
	assert_real_equal(info_of("inner").flops, 10 * WARM);
	assert_real_equal(info_of("idle").flops, 0);
	assert_int_equal(info_of("outer").bytes, 72 * WARM);
	assert_int_equal(info_of("middle").bytes, 64 * WARM);
	profile = profile_now();
	assert_real_equal(real_of(totals(profile), "flops"), 11 * WARM);
	assert_int_equal(count_of(totals(profile), "bytes"), 72 * WARM);
}

ISOLATED_TEST(work_with_no_event_open_is_the_stages_own)
{
	json_t *profile;

	REPEAT (WARM) {
		PROF_FLOPS(3);
		PROF_BYTES(5);
		AROUND("event", PROF_FLOPS(100));
	}
	profile = profile_now();
	assert_real_equal(info_of("event").flops, 100 * WARM);
	assert_real_equal(real_of(outside_events(profile, "main"), "flops"), 3 * WARM);
	assert_int_equal(count_of(outside_events(profile, "main"), "bytes"), 5 * WARM);
	assert_real_equal(real_of(totals(profile), "flops"), 103 * WARM);
}

ISOLATED_TEST(any_kind_of_number_is_work)
{
	PROF_START("event");
	PROF_FLOPS(0);
	PROF_FLOPS(-0.0);
	PROF_FLOPS(0.25F);
	PROF_FLOPS(1 + 1);
	PROF_FLOPS(UINT64_C(1) << 40);
	PROF_BYTES(0);
	PROF_BYTES(sizeof(uint32_t));
	PROF_BYTES(16.0);
	PROF_STOP("event");
	assert_real_equal(info_of("event").flops, 0x1p40 + 2.25);
	assert_int_equal(info_of("event").bytes, 20);
}

ISOLATED_TEST(bytes_are_exact_beyond_the_precision_of_a_double)
{
	const int64_t large = (INT64_C(1) << 54) + 1;

	REPEAT (WARM)
		AROUND("copy", PROF_BYTES(large));
	assert_int_equal(info_of("copy").bytes, WARM * large);
	assert_int_equal(count_of(event_row(profile_now(), "main", "copy"), "bytes"), WARM * large);
}

ISOLATED_TEST(small_counts_are_not_lost_beside_large_ones)
{
	AROUND("large", PROF_FLOPS(1e30));
	REPEAT (WARM)
		AROUND("small", PROF_FLOPS(1));
	assert_real_equal(info_of("small").flops, WARM);
}

ISOLATED_TEST(the_deviation_of_flops_is_over_whole_calls)
{
	REPEAT (500) {
		AROUND("uneven", PROF_FLOPS(60); AROUND("even", PROF_FLOPS(40)));
		PAIR("uneven");
	}
	assert_near(info_of("uneven").flops_stddev, 50, 1e-3);
	assert_real_equal(info_of("even").flops_stddev, 0);
}

ISOLATED_TEST(get_flops_reads_the_current_stage)
{
	AROUND("solve", PROF_FLOPS(1));
	PROF_STAGE_PUSH("second");
	assert_real_equal(flops_here("solve"), 0);
	AROUND("solve", PROF_FLOPS(20));
	assert_real_equal(flops_here("solve"), 20);
	PROF_STAGE_POP();
	assert_real_equal(flops_here("solve"), 1);
}

static void solve(void)
{
	AROUND("parent", AROUND("solve", PROF_FLOPS(10); AROUND("child", PROF_FLOPS(1))));
}

ISOLATED_TEST(zero_flops_clears_that_row_alone)
{
	json_t *profile;

	IN_STAGE("other", solve());
	REPEAT (WARM)
		solve();
	assert_int_equal(prof_zero_flops(prof_event("solve")), 0);
	assert_real_equal(flops_here("solve"), 0);
	solve();

	profile = profile_now();
	assert_real_equal(flops_here("solve"), 11);
	assert_real_equal(real_of(event_row(profile, "main", "solve"), "flops"), 11);
	assert_int_equal(calls_in(profile, "main", "solve"), WARM + 1);
	assert_real_equal(flops_here("parent"), 11 * (WARM + 1));
	assert_real_equal(flops_here("child"), WARM + 1);
	assert_real_equal(info_in("other", "solve").flops, 11);
	assert_real_equal(real_of(totals(profile), "flops"), 11 * (WARM + 2));
}

static void solve_before_and_after(void)
{
	solve();
	reach_step(1);
	await_step(2);
	solve();
}

ISOLATED_TEST(zero_flops_covers_running_and_finished_threads)
{
	pthread_t worker;

	REPEAT (3)
		on_threads(1, solve);
	worker = start_thread(solve_before_and_after);
	await_step(1);
	assert_real_equal(flops_here("solve"), 44);
	assert_int_equal(prof_zero_flops(prof_event("solve")), 0);
	assert_real_equal(flops_here("solve"), 0);
	reach_step(2);
	join_thread(worker);
	assert_real_equal(flops_here("solve"), 11);
	on_threads(2, solve);
	assert_real_equal(flops_here("solve"), 33);
}

ISOLATED_TEST(flops_count_from_zero_after_zero_flops_and_a_reset)
{
	REPEAT (WARM)
		solve();
	assert_int_equal(prof_zero_flops(prof_event("solve")), 0);
	assert_int_equal(prof_reset(), 0);
	solve();
	assert_real_equal(flops_here("solve"), 11);
}
