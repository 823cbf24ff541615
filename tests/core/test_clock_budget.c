/* SPDX-License-Identifier: MIT */
/* An overhead budget, on a clock whose every reading takes 15 ns: a pair fits 1% from 3 us up. */
#include <pthread.h>

#include "support/fake_clock.h"
#include "support/record.h"

enum {
	CALLS = 200000,
	SHORT = 200,
	SLOW = 10 * US,
	LONGEST_GAP = 2048,
};

#define BUDGET "PROF_BUDGET=1%"

/* Runs on both clocks. Warnings are the business of tests that look for them. */
#define BUDGET_TEST(name)                                                                       \
	static void name##_steps(void);                                                         \
	SCENARIO(name##_body)                                                                   \
	{                                                                                       \
		charge_readings(15);                                                            \
		name##_steps();                                                                 \
	}                                                                                       \
	CLOCK_TEST(name)                                                                        \
	{                                                                                       \
		assert_success(run_scenario(name##_body, .env = {BUDGET, "PROF_OUTPUT=none"})); \
	}                                                                                       \
	static void name##_steps(void)

static void assert_about(double seconds, double ns, double share)
{
	assert_near(seconds * 1e9, ns, share);
}

static void short_calls(int64_t count)
{
	REPEAT (count)
		AROUND("short", spend(SHORT), PROF_FLOPS(3), PROF_BYTES(8));
}

BUDGET_TEST(counts_stay_exact_and_the_time_leaves_out_the_timer)
{
	struct prof_perf_info info, outer;

	AROUND("outer", short_calls(CALLS), spend(5 * MS));
	info = info_of("short");
	outer = info_of("outer");
	assert_int_equal(info.calls, CALLS);
	assert_real_equal(info.flops, 3.0 * CALLS);
	assert_int_equal(info.bytes, 8 * CALLS);
	assert_in_range(info.untimed_calls, CALLS * 95 / 100, CALLS - 256);
	assert_about(info.time_s, (double)SHORT * CALLS, 0.003);
	assert_about(info.p50_s, SHORT, 0.07);
	assert_true(info.time_error_s > 0 && info.time_error_s < info.time_s / 20);
	assert_int_equal(info.flags, PROF_INFO_ESTIMATED);

	assert_real_equal(outer.flops, 3.0 * CALLS);
	assert_int_equal(outer.untimed_calls, 0);
	assert_int_equal(outer.flags, PROF_INFO_ESTIMATED);
	assert_about(outer.self_s + info.self_s, outer.time_s * 1e9, 0.01);
	assert_true(stage_info("main").self_s < 1e-3);
}

BUDGET_TEST(no_period_is_locked_onto)
{
	static const int periods[] = {2, 3, 4, 16, 64, 256};

	for (size_t i = 0; i < LENGTH(periods); i++) {
		struct prof_perf_info info;
		double ns = 0;

		prof_reset();
		for (int call = 0; call < 4 * CALLS; call++) {
			int64_t length = call % periods[i] ? SHORT : 10 * SHORT;

			AROUND("uneven", spend(length));
			ns += (double)length;
		}
		info = info_of("uneven");
		assert_true(info.untimed_calls > 3 * CALLS);
		assert_about(info.time_s, ns, 0.05);
		assert_near(info.time_s, ns / 1e9, 2 * info.time_error_s / info.time_s);
	}
}

BUDGET_TEST(an_event_that_fits_is_timed_in_full_even_if_most_calls_are_short)
{
	for (int call = 0; call < CALLS / 10; call++) {
		AROUND("long", spend(4 * US));
		AROUND("spiky", spend(call % 1000 ? SHORT : 10 * MS));
	}
	assert_int_equal(info_of("long").untimed_calls + info_of("spiky").untimed_calls, 0);
	assert_int_equal(info_of("long").flags | info_of("spiky").flags, 0);
	assert_real_equal(info_of("long").time_error_s, 0);
}

BUDGET_TEST(an_event_that_becomes_slow_is_timed_in_full_again)
{
	uint64_t untimed;

	short_calls(CALLS);
	REPEAT (2 * LONGEST_GAP)
		AROUND("short", spend(SLOW));
	untimed = info_of("short").untimed_calls;
	REPEAT (2 * LONGEST_GAP)
		AROUND("short", spend(SLOW));
	assert_int_equal(info_of("short").untimed_calls, untimed);
	assert_about(info_of("short").time_s, (double)SHORT * CALLS + 4.0 * LONGEST_GAP * SLOW,
		     0.01);
}

static void recurse(int depth)
{
	AROUND("recursive", spend(50), depth ? recurse(depth - 1) : (void)0);
}

BUDGET_TEST(recursion_and_the_tree_stay_right)
{
	json_t *profile;

	REPEAT (CALLS / 4) {
		AROUND("left", spend(100), recurse(2));
		AROUND("right", recurse(0));
	}
	profile = profile_now();
	assert_problems(profile, "");
	assert_calls("recursive", CALLS / 2);
	assert_int_equal(info_of("recursive").reentries, CALLS / 2);
	assert_true(info_of("recursive").untimed_calls > CALLS / 3);
	assert_about(info_of("recursive").time_s, 200.0 * CALLS / 4, 0.01);
	assert_about(info_of("left").time_s, 250.0 * CALLS / 4, 0.03);
	assert_about(info_of("left").self_s, 100.0 * CALLS / 4, 0.1);
	assert_true(info_of("right").self_s < info_of("right").time_s / 10);
	assert_tree(profile, "main", "left(recursive) right(recursive)");
}

static void overlap_across_stages(void)
{
	PROF_START("a");
	PROF_START("b");
	IN_STAGE("inner", spend(SHORT), PROF_FLOPS(1));
	PROF_STOP("a");
	spend(SHORT);
	PROF_STOP("b");
}

BUDGET_TEST(calls_that_overlap_or_span_stages_go_back_to_being_timed)
{
	uint64_t untimed;

	REPEAT (CALLS / 10)
		AROUND("a", AROUND("b", spend(SHORT)));
	overlap_across_stages();
	untimed = info_of("a").untimed_calls + info_of("b").untimed_calls;
	assert_true(untimed > CALLS / 10);
	REPEAT (CALLS / 10 - 1)
		overlap_across_stages();
	assert_int_equal(info_of("a").untimed_calls + info_of("b").untimed_calls, untimed);
	assert_calls("a", CALLS / 5);
	assert_calls("b", CALLS / 5);
	assert_real_equal(info_of("a").flops + info_of("b").flops, CALLS / 5.0);
	assert_true(stage_info("inner").self_s < 1e-6);
	assert_problems(profile_now(), "overlap:a=20000");
}

BUDGET_TEST(slow_phases_that_a_gap_can_hide_are_made_up_for)
{
	double ns = 0;

	for (int call = 0; call < 20 * CALLS; call++) {
		int64_t length = call % 4000 < 3950 ? SHORT : 20 * US;

		AROUND("phases", spend(length));
		ns += (double)length;
		spend(US);
	}
	assert_true(info_of("phases").untimed_calls > CALLS);
	assert_about(info_of("phases").time_s, ns, 0.15);
}

BUDGET_TEST(what_is_timed_inside_an_untimed_call_counts_in_full)
{
	PROF_START("outer");
	for (int call = 1; call <= CALLS; call++) {
		PROF_START("get");
		spend(SHORT);
		if (call % (CALLS / 4) == 0)
			AROUND("refill", spend(10 * MS));
		PROF_STOP("get");
	}
	PROF_STOP("outer");
	assert_true(info_of("get").untimed_calls > CALLS / 2);
	assert_about(info_of("get").time_s, (double)SHORT * CALLS + 40 * MS, 0.01);
	assert_true(info_of("outer").self_s < 2e-3);
}

BUDGET_TEST(a_stall_in_a_sample_cannot_outgrow_a_measured_parent)
{
	REPEAT (20) {
		AROUND("outer", short_calls(CALLS / 20));
		spend(100 * MS);
	}
	PROF_START("outer");
	/* Each call is slow only if it is one of a burst's that count. */
	for (int stalls = 0, timed = 0; !stalls;) {
		uint64_t untimed = info_of("short").untimed_calls;

		stalls += timed == 2;
		AROUND("short", spend(stalls ? 4 * MS : SHORT));
		timed = info_of("short").untimed_calls == untimed ? timed + 1 : 0;
	}
	short_calls(CALLS / 20);
	PROF_STOP("outer");
	assert_true(info_of("short").time_s < 1.01 * info_of("outer").time_s);
}

BUDGET_TEST(an_open_parent_keeps_the_self_time_of_its_finished_calls)
{
	AROUND("outer", spend(5 * MS));
	PROF_START("outer");
	short_calls(CALLS);
	assert_about(info_of("outer").self_s, 5 * MS, 0.01);
	PROF_STOP("outer");
}

static void start_an_untimed_call(void)
{
	uint64_t untimed;

	short_calls(CALLS / 10);
	do {
		untimed = info_of("short").untimed_calls;
		short_calls(1);
	} while (info_of("short").untimed_calls != untimed);
	/* That was a burst's first. After its last comes a gap of at least one. */
	short_calls(3);
	PROF_START("short");
}

BUDGET_TEST(a_call_that_is_open_and_untimed_adds_no_made_up_time)
{
	json_t *row;

	start_an_untimed_call();
	row = event_row(profile_now(), "main", "short");
	assert_true(has_flag(row, "open"));
	assert_about(real_of(row, "time_s"), (double)SHORT * (double)count_of(row, "calls"), 0.01);
	PROF_STOP("short");
}

BUDGET_TEST(a_reset_times_an_open_call_from_there)
{
	start_an_untimed_call();
	prof_reset();
	spend(MS);
	PROF_STOP("short");
	assert_calls("short", 1);
	assert_about(info_of("short").time_s, MS, 0.01);
	assert_int_equal(info_of("short").flags, 0);
}

static void *short_calls_of_a_thread(void *unused)
{
	short_calls(CALLS / 4);
	return unused;
}

SCENARIO(threads_in_turn)
{
	charge_readings(15);
	REPEAT (4) {
		pthread_t thread;

		pthread_create(&thread, NULL, short_calls_of_a_thread, NULL);
		pthread_join(thread, NULL);
	}
}

TEST(every_format_marks_the_estimate)
{
	const struct run *run = run_scenario(
		threads_in_turn, .env = {BUDGET, "PROF_OUTPUT=stdout,a.json,a.csv,a.folded"});
	json_t *row = event_row(load_profile("a.json"), "main", "short");

	assert_string_equal(assert_success(run)->err, "");
	assert_true(has_flag(row, "estimated"));
	assert_near(real_of(row, "time_s"), 1e-9 * SHORT * CALLS,
		    real_of(row, "time_error_s") / real_of(row, "time_s"));
	assert_true(count_of(row, "untimed_calls") > CALLS / 2);
	assert_contains(run->out, "~ estimated");
	assert_contains(run->out, " ms +- ");
	assert_contains(read_file("a.csv"), "time_error_s");
	assert_contains(read_file("a.csv"), "estimated");
	assert_contains(read_file("a.folded"), "short (estimated) ");
}

SCENARIO(empty_calls)
{
	charge_readings(15);
	REPEAT (CALLS / 10)
		PAIR("empty");
}

TEST(the_report_says_where_counting_alone_is_too_dear)
{
	struct profiled result = run_profiled(empty_calls, .env = {BUDGET});

	assert_problems(result.profile, "over_budget:empty=1");
	assert_warnings(result.run, 1);
}

TEST(there_is_no_budget_unless_a_good_one_is_asked_for)
{
	static const char *const refused[][2] = {{"PROF_BUDGET=0.01"},
						 {"PROF_BUDGET=101%"},
						 {"PROF_BUDGET=-1%"},
						 {BUDGET, "PROF_TRACE=trace.json"}};
	json_t *profile = run_profiled(empty_calls).profile;

	assert_false(has_flag(event_row(profile, "main", "empty"), "estimated"));
	for (size_t i = 0; i < LENGTH(refused); i++) {
		profile = run_profiled(empty_calls, .env = {refused[i][0], refused[i][1]}).profile;
		assert_non_null(find_problem(profile, "bad_setting", NULL));
		assert_false(has_flag(event_row(profile, "main", "empty"), "estimated"));
	}
}
