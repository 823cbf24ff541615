/* SPDX-License-Identifier: MIT */
/* What counters count. */
#include "counting.h"

#define ASK_WORK "PROF_PAPI=" WORK

static void touch_together(void)
{
	const char *event = meet() ? "one" : "other";

	AROUND(event, touch_pages(1000), meet());
}

SCENARIO(two_threads_touch)
{
	on_threads(2, touch_together);
	assert_faults(counted("one", FAULTS), 1000);
	assert_faults(counted("other", FAULTS), 1000);
}

TEST(a_thousand_fresh_pages_are_a_thousand_faults_on_each_thread)
{
	require_event(FAULTS);
	assert_problems(run_profiled(two_threads_touch, .env = {"PROF_PAPI=" FAULTS}).profile, "");
}

ISOLATED_TEST(counts_are_inclusive, ASK_WORK)
{
	REPEAT (WARM) {
		work += 1000;
		AROUND("outer", work += 3; AROUND("inner", work += 40); work += 2);
	}
	assert_int_equal(counted("outer", WORK), 45 * WARM);
	assert_int_equal(counted("inner", WORK), 40 * WARM);
}

ISOLATED_TEST(recursion_counts_once, ASK_WORK)
{
	AROUND("a", work += 1; AROUND("b", work += 10; AROUND("a", work += 100)); work += 1000);
	assert_int_equal(counted("a", WORK), 1111);
	assert_int_equal(counted("b", WORK), 110);
}

SCENARIO(overlapping)
{
	PROF_START("a");
	work += 1;
	PROF_START("b");
	work += 10;
	PROF_STOP("a");
	work += 100;
	PROF_STOP("b");
}

TEST(overlapping_events_each_get_their_own_span)
{
	json_t *profile = run_profiled(overlapping, .env = {ASK_WORK}).profile;

	assert_counted(profile, "a", WORK, 11);
	assert_counted(profile, "b", WORK, 110);
}

ISOLATED_TEST(a_call_that_starts_in_a_pause_is_left_out, ASK_WORK)
{
	AROUND("a", work += 1);
	prof_pause();
	AROUND("a", work += 10);
	prof_resume();
	AROUND("a", work += 100);
	assert_int_equal(counted("a", WORK), 101);
}

ISOLATED_TEST(a_reset_forgets_the_counts, ASK_WORK)
{
	AROUND("a", work += 1);
	prof_reset();
	AROUND("a", work += 100);
	assert_int_equal(counted("a", WORK), 100);
}

ISOLATED_TEST(a_reset_restarts_the_open_events_of_its_thread, ASK_WORK)
{
	AROUND("a", work += 10; prof_reset(); work += 100);
	assert_int_equal(counted("a", WORK), 100);
}

static void reset_now(void)
{
	prof_reset();
}

SCENARIO(reset_by_another_thread)
{
	AROUND("open", work += 10; on_threads(1, reset_now); work += 100;
	       AROUND("later", work += 5));
}

TEST(a_call_that_is_open_at_the_reset_of_another_thread_is_not_guessed)
{
	json_t *profile = run_profiled(reset_by_another_thread, .env = {ASK_WORK}).profile;

	assert_unavailable(profile, "open", WORK, "prof_reset");
	assert_counted(profile, "later", WORK, 5);
}

ISOLATED_TEST(stages_have_their_own_counts, ASK_WORK)
{
	int64_t value;

	AROUND("a", work += 1);
	IN_STAGE("solve", AROUND("a", work += 10));
	assert_int_equal(prof_get_counter(prof_stage("solve"), prof_event("a"), WORK, &value), 0);
	assert_int_equal(value, 10);
	assert_int_equal(counted("a", WORK), 11);
	assert_int_equal(prof_get_counter(PROF_STAGE_ALL, prof_event("a"), FAULTS, &value),
			 -ENOENT);
}

static void do_task(void)
{
	AROUND("task", work += 7);
}

static size_t open_descriptors(void)
{
	return occurrences(list_folder("/proc/self/fd"), " ");
}

SCENARIO(threads_come_and_go)
{
	size_t descriptors;

	do_task();
	descriptors = open_descriptors();
	REPEAT (50)
		on_threads(4, do_task);
	assert_int_equal(counted("task", WORK), 7 * 201);
	assert_int_equal(open_descriptors(), descriptors);
}

TEST(exited_threads_keep_their_counts_and_give_back_their_descriptors)
{
	json_t *profile = run_profiled(threads_come_and_go, .env = {ASK_WORK "," FAULTS}).profile;

	assert_counted(profile, "task", WORK, 7 * 201);
}

static void leave_open(void)
{
	PROF_START("on a thread");
	work += 5;
}

SCENARIO(open_at_the_report)
{
	on_threads(1, leave_open);
	PROF_START("open");
	work += 20;
	assert_counted(profile_now(), "open", WORK, 20);
	work += 300;
}

TEST(an_open_event_is_counted_up_to_the_report)
{
	json_t *profile = run_profiled(open_at_the_report, .env = {ASK_WORK}).profile;

	assert_counted(profile, "open", WORK, 320);
	assert_counted(profile, "on a thread", WORK, 5);
}

static void count_in_child(void)
{
	AROUND("child", work += 9; touch_pages(2000));
	PROF_STOP("parent");
	assert_int_equal(counted("child", WORK), 9);
	assert_faults(counted("child", FAULTS), 2000);
}

SCENARIO(forking)
{
	PROF_START("parent");
	work += 1;
	in_child(count_in_child);
	AROUND("afterwards", touch_pages(1000));
	PROF_STOP("parent");
	assert_int_equal(counted("parent", WORK), 1);
	assert_faults(counted("afterwards", FAULTS), 1000);
}

TEST(a_child_has_counters_of_its_own)
{
	require_event(FAULTS);
	assert_quiet(run_scenario(forking, .env = {"PROF_OUTPUT=none", ASK_WORK "," FAULTS}));
}

SCENARIO(one_call)
{
	AROUND("a", work += 987; PROF_FLOPS(50));
}

TEST(every_format_has_the_count)
{
	assert_quiet(run_scenario(one_call, .env = {"PROF_OUTPUT=p.json,p.csv,p.txt", ASK_WORK}));
	assert_counted(load_profile("p.json"), "a", WORK, 987);
	assert_string_equal(run_shell("awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i ~ /" WORK
				      "/ && !c) c = i } /,a,/ { print $c + 0 }' p.csv")
				    ->out,
			    "987\n");
	assert_success(run_shell("grep -A1 '^  event .*" WORK "' p.txt | grep '^  a  *987$'"));
}

TEST(flops_have_one_source)
{
	json_t *profile = run_profiled(one_call, .env = {"PROF_PAPI_FLOPS=" WORK}).profile;

	assert_real_equal(real_of(event_row(profile, "main", "a"), "flops"), 987);
	assert_real_equal(real_of(totals(profile), "flops"), 987);
	assert_contains(metadata_of(profile, "flops_source"), WORK);
	assert_problems(profile, "");

	profile = run_profiled(one_call, .env = {ASK_WORK}).profile;
	assert_real_equal(real_of(totals(profile), "flops"), 50);
	assert_contains(metadata_of(profile, "flops_source"), "PROF_FLOPS");
}

TEST(flops_fall_back_to_the_logged_ones)
{
	json_t *profile = run_profiled(one_call, .env = {"PROF_PAPI_FLOPS=PAPI_NO_OPS"}).profile;

	assert_real_equal(real_of(totals(profile), "flops"), 50);
	assert_contains(metadata_of(profile, "flops_source"), "PROF_FLOPS");
	assert_int_equal(problem_count(profile, "counter_unavailable", "flops"), 1);
}

static void spin(int turns)
{
	for (volatile int i = 0; i < turns; i++)
		continue;
}

SCENARIO(short_and_long)
{
	AROUND("short", spin(1000000));
	AROUND("long", spin(3000000));
	assert_in_range(counted("short", "PAPI_TOT_INS"), 1000000, 20000000);
	assert_near((double)counted("long", "PAPI_TOT_INS"),
		    3 * (double)counted("short", "PAPI_TOT_INS"), 0.02);
}

TEST(hardware_counts_instructions)
{
	require_event("PAPI_TOT_INS");
	assert_problems(run_profiled(short_and_long, .env = {"PROF_PAPI=PAPI_TOT_INS"}).profile,
			"");
}

static prof_place_t place;

static void work_at_the_place(void)
{
	/* PAPI keeps one starting value of this counter for all threads, so each starts it at 0. */
	PAIR("first");
	work += 5000;
	prof_set_place(place);
	work += 100;
	AROUND("kernel", work += 10);
	prof_set_place(0);
	work += 5000;
}

ISOLATED_TEST(threads_at_a_place_add_their_counts_to_its_events, ASK_WORK)
{
	AROUND("outer", AROUND("solve", work += 1; place = prof_get_place();
			       on_threads(3, work_at_the_place)));
	assert_int_equal(counted("outer", WORK), 331);
	assert_int_equal(counted("kernel", WORK), 30);
	assert_counted(profile_now(), "solve", WORK, 331);
	assert_int_equal(info_of("solve").flags, 0);
}

ISOLATED_TEST(threads_at_a_place_add_the_flops_of_a_counter_once, "PROF_PAPI_FLOPS=" WORK)
{
	AROUND("solve", work += 1; place = prof_get_place(); on_threads(3, work_at_the_place));
	assert_real_equal(info_of("solve").flops, 331);
	assert_real_equal(run_info().flops, 331);
}
