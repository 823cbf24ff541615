/* SPDX-License-Identifier: MIT */
/* Each thread has a log of its own, which outlives it. */
#include "support/process.h"
#include "support/record.h"

#include <unistd.h>

static void work(void)
{
	REPEAT (WARM)
		AROUND("work", PROF_FLOPS(2), PROF_BYTES(8));
}

ISOLATED_TEST(finished_threads_add_up)
{
	struct prof_perf_info info;

	work();
	REPEAT (3)
		on_threads(4, work);
	info = info_of("work");
	assert_int_equal(info.calls, 13 * WARM);
	assert_int_equal(info.threads, 13);
	assert_int_equal(info.ranks, 1);
	assert_real_equal(info.flops, 26 * WARM);
	assert_int_equal(info.bytes, 104 * WARM);
	assert_int_equal(count_of(event_row(profile_now(), "main", "work"), "threads"), 13);
}

ISOLATED_TEST(a_thread_counts_once_however_many_paths_and_stages_it_used)
{
	AROUND("parent", work());
	work();
	IN_STAGE("other", work());
	assert_int_equal(info_in("main", "work").threads, 1);
	assert_int_equal(info_of("work").threads, 1);
}

ISOLATED_TEST(an_event_open_on_another_thread_is_neither_a_parent_nor_reentered)
{
	AROUND("work", on_threads(1, work));
	assert_calls("work", WARM + 1);
	assert_int_equal(info_of("work").reentries, 0);
	assert_tree(profile_now(), "main", "work");
}

static void log_flops(void)
{
	PROF_FLOPS(1e6);
}

SCENARIO(workers_log_flops_for_the_main_threads_event)
{
	AROUND("loop", PROF_FLOPS(1e6), on_threads(3, log_flops));
}

TEST(flops_go_to_the_calling_threads_events_only)
{
	json_t *profile = run_profiled(workers_log_flops_for_the_main_threads_event).profile;

	assert_real_equal(real_of(totals(profile), "flops"), 4e6);
	assert_real_equal(real_of(event_row(profile, "main", "loop"), "flops"), 1e6);
	assert_real_equal(real_of(outside_events(profile, "main"), "flops"), 3e6);
	assert_contains(run_scenario(workers_log_flops_for_the_main_threads_event)->err, "outside");
}

static void check_own_share(void)
{
	struct prof_perf_info info;

	assert_int_equal(prof_get_thread_info(PROF_STAGE_ALL, prof_event("work"), &info), 0);
	assert_int_equal(info.calls, 0);
	work();
	assert_int_equal(prof_get_thread_info(PROF_STAGE_CURRENT, prof_event("work"), &info), 0);
	assert_int_equal(info.calls, WARM);
	assert_int_equal(info.threads, 1);
	assert_real_equal(info.flops, 2 * WARM);
}

ISOLATED_TEST(thread_info_is_the_calling_threads_share)
{
	REPEAT (3)
		on_threads(2, check_own_share);
	check_own_share();
	assert_calls("work", 7 * WARM);
}

static void one_call(void)
{
	AROUND("task", AROUND("step", PROF_FLOPS(1)));
}

ISOLATED_TEST(ten_thousand_short_threads_count_exactly_in_bounded_memory)
{
	long before;

	REPEAT (50)
		on_threads(8, one_call);
	before = resident_kib();
	REPEAT (1200)
		on_threads(8, one_call);
	assert_no_growth_since(before);
	assert_calls("task", 10000);
	assert_int_equal(info_of("task").threads, 10000);
	assert_real_equal(info_of("task").flops, 10000);
}

static pthread_key_t key;

static void record_while_dying(void *value)
{
	(void)value;
	PAIR("destructor");
}

static void set_key(void)
{
	work();
	assert_int_equal(pthread_setspecific(key, &key), 0);
}

ISOLATED_TEST(a_thread_may_record_in_its_destructors)
{
	/* The key is made after prof's own, so its destructor runs later. */
	work();
	assert_int_equal(pthread_key_create(&key, record_while_dying), 0);
	REPEAT (5)
		on_threads(4, set_key);
	assert_calls("destructor", 20);
	assert_calls("work", 21 * WARM);
}

static void work_and_stay(void)
{
	work();
	reach_step(1);
	for (;;)
		PAIR("spin");
}

SCENARIO(exit_while_a_thread_records)
{
	pthread_detach(start_thread(work_and_stay));
	await_step(1);
}

TEST(a_thread_still_running_at_exit_is_reported)
{
	assert_int_equal(
		calls_in(run_profiled(exit_while_a_thread_records).profile, "main", "work"), WARM);
}

static void work_and_exit(void)
{
	work();
	exit(0);
}

SCENARIO(a_worker_calls_exit)
{
	work();
	pthread_detach(start_thread(work_and_exit));
	for (;;)
		pause();
}

TEST(any_thread_may_end_the_process)
{
	struct profiled result = run_profiled(a_worker_calls_exit);

	assert_quiet(result.run);
	assert_int_equal(calls_in(result.profile, "main", "work"), 2 * WARM);
}

static pthread_key_t programs_key;

static void stop_in_destructor(void *unused)
{
	(void)unused;
	PROF_STOP("whole thread");
}

static void leave_stop_to_destructor(void)
{
	PROF_START("whole thread");
	pthread_setspecific(programs_key, &programs_key);
}

ISOLATED_TEST(a_stop_in_the_programs_own_destructor_is_in_time, "PROF_STRICT=1")
{
	prof_init(NULL, NULL);
	assert_int_equal(pthread_key_create(&programs_key, stop_in_destructor), 0);
	on_threads(2, leave_stop_to_destructor);
	assert_calls("whole thread", 2);
}
