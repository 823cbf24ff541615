/* SPDX-License-Identifier: MIT */
/* Mistakes are warned of once and listed, and recording goes on. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#include <math.h>
#include <signal.h>

/* Prints the place that the warning should give. */
#define HERE(statement)                              \
	do {                                         \
		printf("%s:%d", __FILE__, __LINE__); \
		fflush(stdout);                      \
		statement;                           \
	} while (0)

static void assert_one_warning(const struct run *run, const char *name)
{
	assert_warnings(run, 1);
	assert_contains(warnings(run), name);
	assert_contains(warnings(run), run->out);
}

static void good_pairs(void)
{
	REPEAT (WARM)
		PAIR("good");
}

static void assert_good_pairs_counted(const json_t *profile)
{
	assert_int_equal(calls_in(profile, "main", "good"), WARM);
	assert_false(has_flag(event_row(profile, "main", "good"), "misused"));
}

SCENARIO(stray_stops)
{
	PAIR("input");
	PROF_START("outer");
	HERE(REPEAT (WARM) PROF_STOP("input"));
	good_pairs();
	PROF_STOP("outer");
	PAIR("input");
	assert_int_equal(info_of("input").flags, PROF_INFO_MISUSED);
}

TEST(a_stray_stop_is_ignored)
{
	struct profiled result = run_profiled(stray_stops);

	assert_one_warning(result.run, "input");
	assert_problems(result.profile, format("stray_stop:input=%d", WARM));
	assert_int_equal(calls_in(result.profile, "main", "input"), 2);
	assert_true(has_flag(event_row(result.profile, "main", "input"), "misused"));
	assert_tree(result.profile, "main", "input outer(good)");
	assert_good_pairs_counted(result.profile);
}

SCENARIO(stop_first)
{
	HERE(PROF_EVENT_STOP(prof_event("never started")));
}

TEST(a_stray_stop_may_be_the_first_call_of_all)
{
	struct profiled result = run_profiled(stop_first);

	assert_one_warning(result.run, "never started");
	assert_problems(result.profile, "stray_stop:never started=1");
}

static void stop_the_transfer(void)
{
	HERE(PROF_STOP("transfer"));
}

SCENARIO(stop_on_another_thread)
{
	AROUND("transfer", on_threads(1, stop_the_transfer));
}

TEST(a_stop_on_the_wrong_thread_says_so)
{
	struct profiled result = run_profiled(stop_on_another_thread);

	assert_one_warning(result.run, "transfer");
	assert_contains(warnings(result.run), "another thread");
	assert_problems(result.profile, "stray_stop:transfer=1");
	assert_int_equal(calls_in(result.profile, "main", "transfer"), 1);
	assert_lacks(warnings(run_profiled(stray_stops).run), "another thread");
}

SCENARIO(overlaps)
{
	REPEAT (WARM) {
		PROF_START("first");
		PROF_START("second");
		if (repeats_left == WARM)
			HERE(PROF_STOP("first"));
		else
			PROF_STOP("first");
		PROF_STOP("second");
	}
	good_pairs();
}

TEST(an_overlap_counts_both_events)
{
	struct profiled result = run_profiled(overlaps);

	assert_one_warning(result.run, "first");
	assert_problems(result.profile, format("overlap:first=%d", WARM));
	assert_int_equal(calls_in(result.profile, "main", "first"), WARM);
	assert_int_equal(calls_in(result.profile, "main", "second"), WARM);
	assert_true(has_flag(event_row(result.profile, "main", "first"), "misused"));
	assert_tree(result.profile, "main", "first(second) good");
	assert_good_pairs_counted(result.profile);
}

SCENARIO(exit_inside_an_event)
{
	good_pairs();
	HERE(PROF_START("unfinished"));
	PROF_FLOPS(5);
	exit(0);
}

TEST(an_event_open_at_exit_is_closed_there)
{
	struct profiled result = run_profiled(exit_inside_an_event);
	json_t *row = event_row(result.profile, "main", "unfinished");

	assert_one_warning(result.run, "unfinished");
	assert_problems(result.profile, "left_open:unfinished=1");
	assert_int_equal(count_of(row, "calls"), 1);
	assert_real_equal(real_of(row, "flops"), 5);
	assert_true(has_flag(row, "misused"));
	assert_good_pairs_counted(result.profile);
}

static void start_only(void)
{
	PROF_START("unfinished");
	PROF_FLOPS(5);
}

SCENARIO(threads_end_inside_an_event)
{
	REPEAT (3)
		on_threads(1, start_only);
	on_threads(1, good_pairs);
	assert_calls("unfinished", 3);
	assert_real_equal(info_of("unfinished").flops, 15);
}

TEST(an_event_open_when_its_thread_ends_is_closed_there)
{
	struct profiled result = run_profiled(threads_end_inside_an_event);

	assert_warnings(result.run, 1);
	assert_problems(result.profile, "left_open:unfinished=3");
	assert_tree(result.profile, "main", "good unfinished");
}

static void return_early(bool early)
{
	PROF_START("leaky");
	if (early)
		return;
	PROF_STOP("leaky");
}

SCENARIO(one_stop_is_skipped)
{
	long before;

	for (int i = 0; i < 100; i++)
		return_early(i == 99);
	before = resident_kib();
	REPEAT (765432)
		return_early(false);
	assert_no_growth_since(before);
}

TEST(a_skipped_stop_shows_at_the_end_with_its_reentries)
{
	struct profiled result = run_profiled(one_stop_is_skipped);
	json_t *row = event_row(result.profile, "main", "leaky");

	assert_warnings(result.run, 1);
	assert_contains(warnings(result.run), __FILE__ ":");
	assert_contains(warnings(result.run), "765432");
	assert_problems(result.profile, "left_open:leaky=1");
	assert_int_equal(count_of(row, "calls"), 100);
	assert_int_equal(count_of(row, "reentries"), 765432);
	assert_true(has_flag(row, "misused"));
}

static void pop(void)
{
	PROF_STAGE_POP();
}

SCENARIO(stray_pops)
{
	HERE(PROF_STAGE_POP());
	IN_STAGE("solve", on_threads(1, pop); PAIR("inside"));
	good_pairs();
}

TEST(the_last_stage_cannot_be_popped_nor_another_threads)
{
	struct profiled result = run_profiled(stray_pops);

	assert_one_warning(result.run, "main");
	assert_problems(result.profile, "stray_pop:main=2");
	assert_int_equal(calls_in(result.profile, "solve", "inside"), 1);
	assert_good_pairs_counted(result.profile);
}

SCENARIO(null_names)
{
	const char *volatile none = NULL;

	HERE(PROF_START(none));
	PROF_STOP(none);
	PAIR(NULL);
	{
		PROF_SCOPE(none);
	}
	assert_int_equal(prof_event(none), 0);
	assert_int_equal(prof_stage(none), 0);
	good_pairs();
}

TEST(a_null_name_is_refused)
{
	struct profiled result = run_profiled(null_names);

	assert_one_warning(result.run, "NULL");
	assert_problems(result.profile, "bad_name:=7");
	assert_tree(result.profile, "main", "good");
}

SCENARIO(null_stage)
{
	IN_STAGE("solve", IN_STAGE(NULL, PAIR("inside")); PAIR("after"));
	good_pairs();
}

TEST(the_pop_of_a_refused_stage_leaves_the_enclosing_one)
{
	json_t *profile = run_profiled(null_stage).profile;

	assert_problems(profile, "bad_name:=1");
	assert_tree(profile, "solve", "after inside");
	assert_good_pairs_counted(profile);
}

SCENARIO(bad_handles)
{
	good_pairs();
	const prof_event_t handles[] = {0, -1, INT32_MIN, INT32_MAX, prof_event("good") + 5};

	HERE(PROF_EVENT_START(0));
	for (size_t i = 0; i < LENGTH(handles); i++) {
		PROF_EVENT_START(handles[i]);
		PROF_EVENT_STOP(handles[i]);
	}
}

TEST(a_bad_handle_is_refused)
{
	struct profiled result = run_profiled(bad_handles);

	assert_one_warning(result.run, "handle");
	assert_problems(result.profile, "bad_handle:=11");
	assert_tree(result.profile, "main", "good");
}

SCENARIO(bad_flops)
{
	static const double values[] = {-1, NAN, -NAN, INFINITY, -INFINITY, 0x1p256};

	REPEAT (WARM)
		AROUND("kernel", PROF_FLOPS(1));
	PROF_START("kernel");
	HERE(for (size_t i = 0; i < LENGTH(values); i++) PROF_FLOPS(values[i]));
	PROF_STOP("kernel");
}

TEST(impossible_flops_are_dropped_and_blamed_on_the_innermost_event)
{
	struct profiled result = run_profiled(bad_flops);

	assert_one_warning(result.run, "kernel");
	assert_problems(result.profile, "bad_flops:kernel=6");
	assert_real_equal(real_of(event_row(result.profile, "main", "kernel"), "flops"), WARM);
	assert_real_equal(real_of(totals(result.profile), "flops"), WARM);
}

SCENARIO(bad_bytes)
{
	HERE(PROF_BYTES(-1));
	AROUND("copy", PROF_BYTES(8), PROF_BYTES(INT64_MIN));
}

TEST(negative_bytes_are_dropped)
{
	struct profiled result = run_profiled(bad_bytes);

	assert_warnings(result.run, 2);
	assert_contains(warnings(result.run), result.run->out);
	assert_problems(result.profile, "bad_bytes:=1 bad_bytes:copy=1");
	assert_int_equal(count_of(totals(result.profile), "bytes"), 8);
}

SCENARIO(unreal_bytes)
{
	static const volatile double values[] = {NAN, INFINITY, -INFINITY};

	for (size_t i = 0; i < LENGTH(values); i++)
		AROUND("copy", PROF_BYTES(values[i]));
}

TEST(nan_and_infinite_bytes_are_dropped)
{
	json_t *profile = run_profiled(unreal_bytes).profile;

	assert_problems(profile, "bad_bytes:copy=3");
	assert_int_equal(count_of(totals(profile), "bytes"), 0);
}

SCENARIO(many_stray_stops)
{
	for (int i = 0; i < 300; i++)
		PROF_STOP(format("stray\n\033[2J %d", i));
}

TEST(warnings_are_single_clean_lines_and_end_at_a_hundred)
{
	struct profiled result = run_profiled(many_stray_stops);

	assert_string_equal(warnings(result.run), result.run->err);
	assert_lacks(result.run->err, "\033");
	/* One more line may say that the rest are held back. */
	assert_in_range(occurrences(result.run->err, "\n"), 100, 101);
	assert_int_equal(length_of(result.profile, "problems"), 300);
}

TEST(strict_mode_aborts_at_each_kind_of_misuse)
{
	void (*const misuses[])(void) = {stray_stops, overlaps,   exit_inside_an_event,
					 stray_pops,  null_names, bad_handles,
					 bad_flops,   bad_bytes};

	for (size_t i = 0; i < LENGTH(misuses); i++) {
		const struct run *run = run_scenario(misuses[i], .env = {"PROF_STRICT=1"});

		assert_status(run, 128 + SIGABRT);
		assert_contains(warnings(run), run->out);
		/* ASan has a word to say about an abort on a stack that it does not know. */
		if (!SANITIZED)
			assert_string_equal(warnings(run), run->err);
	}
}

ISOLATED_TEST(strict_mode_lets_a_correct_program_run, "PROF_STRICT=1")
{
	AROUND("open", good_pairs(); assert_int_equal(prof_finalize(), 0));
	assert_calls("good", WARM);
}
