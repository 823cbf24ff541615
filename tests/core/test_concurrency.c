/* SPDX-License-Identifier: MIT */
/* Every call that touches other threads' logs, made while those threads record. */
#include "base/clock.h"
#include "support/process.h"
#include "support/record.h"

#include <sched.h>
#include <stdatomic.h>

enum {
	WORKERS = 3,
	ROUNDS = 200
};

static atomic_bool stopping;
static atomic_ullong steps_made;

static void step(void)
{
	char name[32];

	snprintf(name, sizeof name, "leaf %llu", atomic_load(&steps_made) % 64);
	AROUND("step", PROF_FLOPS(2); AROUND(name, PROF_BYTES(8)); PAIR("step"));
	atomic_fetch_add_explicit(&steps_made, 1, memory_order_relaxed);
}

static void step_a_little(void)
{
	REPEAT (WARM)
		step();
}

static void step_until_stopped(void)
{
	while (!atomic_load(&stopping)) {
		step_a_little();
		sched_yield();
	}
}

static void make_threads_until_stopped(void)
{
	while (!atomic_load(&stopping))
		join_thread(start_thread(step_a_little));
}

/* Repeats the action among threads that record, and others that come and go. */
static void while_threads_record(int rounds, void (*action)(void))
{
	pthread_t workers[WORKERS];

	for (int i = 0; i < WORKERS; i++)
		workers[i] = start_thread(i ? step_until_stopped : make_threads_until_stopped);
	REPEAT (rounds) {
		unsigned long long seen = atomic_load(&steps_made);

		while (atomic_load(&steps_made) == seen)
			sched_yield();
		action();
	}
	atomic_store(&stopping, true);
	for (int i = 0; i < WORKERS; i++)
		join_thread(workers[i]);
}

static void assert_every_step_counted(void)
{
	uint64_t steps = atomic_load(&steps_made);

	assert_calls("step", steps);
	assert_int_equal(info_of("step").reentries, steps);
	assert_int_equal(info_of("step").bytes, 8 * steps);
	assert_real_equal(run_info().flops, 2 * (double)steps);
	assert_problems(profile_now(), "");
}

static int check_row(const char *stage, const char *name, const struct prof_perf_info *info,
		     void *arg)
{
	(void)stage, (void)name, (void)arg;
	assert_true(info->time_s >= 0 && info->time_s < 1e4);
	assert_true(info->self_s >= 0 && info->self_s < 1e4);
	return 0;
}

static void query(void)
{
	static uint64_t calls_before;
	struct prof_perf_info info = info_of("step");

	assert_true(info.calls >= calls_before);
	calls_before = info.calls;
	if (!(info.flags & PROF_INFO_TORN)) {
		assert_real_equal(info.flops, 2 * (double)info.calls);
		assert_true(info.self_s <= info.time_s);
	}
	assert_true(run_info().flops >= info.flops);
	assert_int_equal(prof_walk(check_row, NULL), 0);
}

ISOLATED_TEST(queries_see_whole_calls_and_never_go_back)
{
	while_threads_record(ROUNDS, query);
	assert_every_step_counted();
}

static uint64_t calls_in_histogram(const json_t *row)
{
	uint64_t calls = 0;

	for (size_t i = 0; i < length_of(row, "histogram"); i++)
		calls += (uint64_t)json_integer_value(
			json_array_get(json_array_get(member(row, "histogram"), i), 1));
	return calls;
}

static void report(void)
{
	json_t *profile = profile_now();

	assert_int_equal(calls_in_histogram(event_row(profile, "main", "step")),
			 calls_in(profile, "main", "step"));
	assert_true(calls_in(profile, "main", "step") > 0);
	assert_true(real_of(event_row(profile, "main", "step"), "time_s") < 1e4);
	assert_problems(profile, "");
}

ISOLATED_TEST(reports_are_valid_and_disturb_nothing)
{
	while_threads_record(ROUNDS / 10, report);
	assert_every_step_counted();
}

static void make_every_7th_call_long(void)
{
	for (int call = 1; !atomic_load(&stopping); call++) {
		PROF_START("uneven");
		for (uint64_t end = profi_monotonic_ns() + 5000;
		     call % 7 == 0 && profi_monotonic_ns() < end;)
			continue;
		PROF_STOP("uneven");
	}
}

/* The short calls' counts move to another place again and again, and must not be seen in both. */
ISOLATED_TEST(percentiles_are_right_while_calls_are_being_added)
{
	pthread_t worker = start_thread(make_every_7th_call_long);

	for (uint64_t end = profi_monotonic_ns() + 500000000; profi_monotonic_ns() < end;) {
		struct prof_perf_info info = info_of("uneven");

		if (info.calls > 200)
			assert_true(info.p90_s > 4e-6);
		if (info.calls > 2000)
			prof_reset();
	}
	atomic_store(&stopping, true);
	join_thread(worker);
}

static void change_stage(void)
{
	IN_STAGE("outer", sched_yield(); IN_STAGE("inner", sched_yield()));
}

ISOLATED_TEST(no_call_is_lost_as_the_stage_changes)
{
	while_threads_record(ROUNDS, change_stage);
	assert_every_step_counted();
}

static void reset(void)
{
	unsigned long long before = atomic_load(&steps_made);
	uint64_t calls;

	assert_int_equal(prof_reset(), 0);
	calls = info_of("step").calls;
	assert_true(calls <= atomic_load(&steps_made) - before + WORKERS);
	assert_int_equal(prof_zero_flops(prof_event("step")), 0);
	assert_true(info_of("step").flops >= 0);
}

/* Whatever came before, recording is exact from a quiet reset on. */
static void assert_still_exact(void)
{
	assert_int_equal(prof_reset(), 0);
	atomic_store(&steps_made, 0);
	on_threads(WORKERS, step_a_little);
	assert_every_step_counted();
}

ISOLATED_TEST(a_reset_forgets_what_busy_threads_had_recorded)
{
	while_threads_record(ROUNDS, reset);
	assert_still_exact();
}

static void switch_off_and_on(void)
{
	assert_int_equal(prof_pause(), 0);
	sched_yield();
	assert_int_equal(prof_resume(), 0);
	assert_int_equal(prof_switch_events("step", 0), 0);
	sched_yield();
	assert_int_equal(prof_switch_events("step", 1), 0);
}

ISOLATED_TEST(switching_makes_no_stop_a_misuse)
{
	while_threads_record(ROUNDS, switch_off_and_on);
	assert_still_exact();
}

static void mark_begin(const struct prof_hook_info *info, void *arg)
{
	*info->slot = *(const uint64_t *)arg + (uint64_t)info->event;
}

static void check_mark(const struct prof_hook_info *info, void *arg)
{
	assert_int_equal(*info->slot, *(const uint64_t *)arg + (uint64_t)info->event);
}

static void subscribe_briefly(void)
{
	static uint64_t serial;
	uint64_t *mark = malloc(sizeof *mark), id;
	struct prof_hooks hooks = {sizeof hooks, mark, mark_begin, check_mark, NULL};

	if (!mark)
		fail_with("out of memory");
	*mark = ++serial << 32;
	assert_int_equal(prof_subscribe(&hooks, &id), 0);
	sched_yield();
	assert_int_equal(prof_unsubscribe(id), 0);
	*mark = 0;
	free(mark);
}

ISOLATED_TEST(subscribers_come_and_go)
{
	while_threads_record(ROUNDS, subscribe_briefly);
	assert_every_step_counted();
}

enum {
	NAMES = 2000
};

static void register_the_same_names(void)
{
	char name[32];

	meet();
	for (int i = 0; i < NAMES; i++) {
		snprintf(name, sizeof name, "name %d", i);
		PAIR(name);
		assert_string_equal(prof_event_name(prof_event(name)), name);
	}
}

ISOLATED_TEST(threads_that_race_to_start_prof_and_register_names_agree)
{
	json_t *rows;

	on_threads(8, register_the_same_names);
	rows = member(profile_now(), "events");
	assert_int_equal(json_array_size(rows), NAMES);
	for (size_t i = 0; i < NAMES; i++)
		assert_int_equal(count_of(json_array_get(rows, i), "calls"), 8);
}

static void report_to_one_path(void)
{
	REPEAT (10) {
		PAIR("step");
		assert_true(calls_in(profile_now(), "main", "step") > 0);
	}
}

ISOLATED_TEST(threads_may_report_to_one_file_at_once)
{
	on_threads(4, report_to_one_path);
	assert_string_equal(list_folder("."), "now.json");
}
