/* SPDX-License-Identifier: MIT */
/* What a trace holds, on a clock that moves only when it is told to. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "trace.h"

static void work_on_a_thread(void)
{
	pthread_setname_np(pthread_self(), "helper");
	IN_STAGE("own", AROUND("help", spend(7 * US)));
}

static void recurse(int depth)
{
	AROUND("recursive", spend(US); if (depth) recurse(depth - 1));
}

SCENARIO(solver)
{
	PROF_START("all");
	spend(US);
	PROF_STAGE_PUSH("solve");
	REPEAT (WARM)
		AROUND("outer", spend(US); AROUND("inner", spend(2 * US)); spend(US));
	REPEAT (WARM)
		AROUND("work", spend(US); PROF_FLOPS(50));
	PROF_STAGE_POP();
	recurse(3);
	join_thread(start_thread(work_on_a_thread));
	prof_pause();
	AROUND("paused", spend(US));
	prof_resume();
	PROF_FLOPS(500);
	PROF_STOP("all");
}

CLOCK_TEST(calls_stages_and_flops_have_the_profiles_figures)
{
	json_t *profile = run_profiled(solver, .env = {TRACED}).profile;
	struct trace trace = load_trace("t.json");

	assert_problems(profile, "");
	assert_as_profiled(&trace, profile, "solve", "outer");
	assert_as_profiled(&trace, profile, "solve", "inner");
	assert_as_profiled(&trace, profile, "main", "all");
	assert_within(sum_of(&trace, "", "outer").self, WARM * 2 * US, 3 * WARM);
	assert_string_equal(parent_of(first_of(&trace, "", "inner")), "outer");
	assert_within(only(&trace, "", "recursive")->self, 4 * US, 2);
	assert_int_equal(sum_of(&trace, "", "paused").count, 0);
	assert_string_equal(only(&trace, "", "help")->track, "thread 1 helper");
	assert_string_equal(only(&trace, "stage", "own")->track, "stages of thread 1");
	assert_within(only(&trace, "stage", "solve")->self, WARM * 5 * US, 2);
	assert_within(sum_of(&trace, "stage", "main").ns,
		      real_of(stage_row(profile, "main"), "time_s") * 1e9, 4);
	assert_real_equal(greatest(&trace, "C", "flops: thread 0", "value"), 1500);
	assert_occurs(read_file("t.json"), "flops: thread 0", WARM + 1);
	assert_real_equal(real_of(event_row(profile, "solve", "work"), "flops"), 1000);
	assert_real_equal(real_of(event_row(profile, "main", "all"), "flops"), 1500);
	assert_string_equal(list_folder("."), "run.json t.json");
}

SCENARIO(instants)
{
	REPEAT (WARM)
		AROUND("a", AROUND("b", PAIR("c"); PAIR("c"); spend(US)); PAIR("b"));
}

CLOCK_TEST(calls_that_begin_and_end_at_the_same_tick_still_nest)
{
	json_t *profile = run_profiled(instants, .env = {TRACED}).profile;
	struct trace trace = load_trace("t.json");

	assert_int_equal(sum_of(&trace, "", "c").count, 2 * WARM);
	assert_int_equal(sum_of(&trace, "", "b").count, 2 * WARM);
	assert_within(sum_of(&trace, "", "a").ns,
		      real_of(event_row(profile, "main", "a"), "time_s") * 1e9, 10 * WARM);
}

SCENARIO(misuse)
{
	PROF_START("a");
	spend(US);
	PROF_START("b");
	spend(2 * US);
	PROF_STOP("a");
	spend(4 * US);
	PROF_STOP("b");
	PROF_STOP("stray");
	AROUND("back", spend(-3 * US));
	spend(10 * US);
	PROF_START("open");
	spend(US);
	PROF_START("also open");
	spend(8 * US);
}

CLOCK_TEST(overlapping_and_open_calls_keep_their_times)
{
	json_t *profile = run_profiled(misuse, .env = {TRACED}).profile;
	struct trace trace = load_trace("t.json");

	assert_as_profiled(&trace, profile, "main", "a");
	assert_as_profiled(&trace, profile, "main", "b");
	assert_as_profiled(&trace, profile, "main", "back");
	assert_as_profiled(&trace, profile, "main", "open");
	assert_as_profiled(&trace, profile, "main", "also open");
	assert_contains(only(&trace, "", "a")->track, ", lane 2");
}

SCENARIO(warm_up)
{
	PROF_START("all");
	REPEAT (40000)
		AROUND("cold", spend(US));
	join_thread(start_thread(work_on_a_thread));
	prof_device_record("cold", 0, 1000, 0, 0);
	prof_reset();
	REPEAT (WARM)
		AROUND("warm", spend(US));
	PROF_STOP("all");
}

CLOCK_TEST(a_reset_forgets_the_trace_and_frees_its_cap)
{
	json_t *profile = run_profiled(warm_up, .env = {TRACED, "PROF_TRACE_MAX=3M"}).profile;
	struct trace trace = load_trace("t.json");

	assert_problems(profile, "");
	assert_int_equal(trace.count, WARM + 2);
	assert_as_profiled(&trace, profile, "main", "all");
	assert_as_profiled(&trace, profile, "main", "warm");
}

SCENARIO(objects)
{
	for (int i = 0; i < WARM; i++) {
		if (i == WARM - 2)
			assert_int_equal(prof_trace_objects(1, 0, 3), 0);
		PROF_START("call");
		spend(US);
		if (i == WARM - 2)
			assert_int_equal(prof_trace_objects(4, UINT64_MAX, 0), 0);
		PROF_STOP("call");
	}
}

CLOCK_TEST(object_ids_go_on_the_next_begin_or_end_only)
{
	struct trace trace;

	run_profiled(objects, .env = {TRACED});
	trace = load_trace("t.json");
	assert_occurs(read_file("t.json"), "_objects", 2);
	assert_string_equal(
		keep(json_dumps(member(first_of(&trace, "", "call")[WARM - 2].event, "args"),
				JSON_COMPACT),
		     free),
		"{\"begin_objects\":[1,0,3],\"end_objects\":[4,\"18446744073709551615\",0]}");
	assert_quiet(run_scenario(objects, .env = {"PROF_OUTPUT=none"}));
	assert_quiet(run_scenario(objects, .env = {"PROF_ENABLE=0", "PROF_TRACE=stderr"}));
}

SCENARIO(hostile_names)
{
	IN_STAGE("\"},{\n", AROUND("q\"\\\x1b\xff\xc3\xa9", spend(US)));
	AROUND(repeated('\x01', 100000), spend(US));
}

TEST(names_stay_text)
{
	struct trace trace;
	const struct run *run;

	run_profiled(hostile_names, .env = {TRACED});
	trace = load_trace("t.json");
	only(&trace, "", "q\"\\\\x1b\\xff\xc3\xa9");
	only(&trace, "stage", "\"},{\\x0a");
	run = run_profiled(hostile_names, .env = {"PROF_TRACE=stderr"}).run;
	assert_occurs(run->err, "\n", 6);
	assert_lacks(run->err, "\x1b");
}

SCENARIO(device_work)
{
	struct timespec now;
	uint64_t start;

	PROF_START("host");
	spend(100 * US);
	clock_gettime(CLOCK_MONOTONIC, &now);
	start = (uint64_t)(now.tv_sec * 1000 * MS + now.tv_nsec);
	spend(900 * US);
	prof_device_record("on the host's clock", start, start + 50 * US, 0, 0);
	prof_device_record("on its own", 5, 5 + 20 * US, 0, 0);
	prof_device_record("beside it", 7, 7 + 30 * US, 0, 0);
	PROF_STOP("host");
}

CLOCK_TEST(device_work_lies_at_its_own_time_or_ends_when_it_is_recorded)
{
	const struct slice *host;
	struct trace trace;

	run_profiled(device_work, .env = {TRACED});
	trace = load_trace("t.json");
	host = only(&trace, "", "host");
	assert_within(only(&trace, "device", "on the host's clock")->start - host->start, 100 * US,
		      3);
	assert_within(only(&trace, "device", "on its own")->start - host->start, 980 * US, 3);
	assert_within(only(&trace, "device", "beside it")->self, 30 * US, 1);
}

SCENARIO(logged)
{
	PROF_START("outer");
	spend(MS);
	REPEAT (2) {
		prof_trace_objects(7, 8, 0);
		AROUND("inner", spend(MS); PROF_FLOPS(5));
	}
	PROF_STAGE_PUSH("late");
	_Exit(0);
}

CLOCK_TEST(the_text_log_has_each_line_at_once)
{
	static const char expected[] =
		"[rank 0 thread 0]    0.000000 begin outer\n"
		"[rank 0 thread 0]    0.001000   begin inner  objects=7,8,0\n"
		"[rank 0 thread 0]    0.002000   end inner  flops=5\n"
		"[rank 0 thread 0]    0.002000   begin inner  objects=7,8,0  flops=5\n"
		"[rank 0 thread 0]    0.003000   end inner  flops=10\n"
		"[rank 0 thread 0]    0.003000   stage late\n";

	assert_string_equal(run_scenario(logged, .env = {"PROF_TRACE=stderr"})->err, expected);
	write_file("t.txt", "of an earlier run\n");
	assert_quiet(run_scenario(logged, .env = {"PROF_TRACE=t.txt"}));
	assert_string_equal(read_file("t.txt"), expected);
}

SCENARIO(varied_calls)
{
	for (int64_t i = 0; i < 9400; i++) {
		int64_t ns = INT64_C(10) << i % 28;

		AROUND("outer", spend(10); AROUND("inner", spend(ns); PROF_FLOPS(i % 2));
		       spend(10));
		spend(ns);
		AROUND("next", spend(10));
	}
}

TEST(calls_of_any_length_come_back_from_a_flush_unchanged)
{
	json_t *profile = run_profiled(varied_calls, .env = {TRACED}).profile;
	struct trace trace = load_trace("t.json");
	const struct slice *flush = only(&trace, "prof", "prof: flush");

	assert_true(flush->start > first_of(&trace, "", "next")->end);
	assert_as_profiled(&trace, profile, "main", "outer");
	assert_as_profiled(&trace, profile, "main", "inner");
	assert_as_profiled(&trace, profile, "main", "next");
	assert_real_equal(greatest(&trace, "C", "flops: thread 0", "value"), 4700);
}
