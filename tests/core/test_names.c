/* SPDX-License-Identifier: MIT */
/* An event is the bytes of its name, however they reach prof. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

ISOLATED_TEST(a_literal_a_string_and_a_handle_are_one_event)
{
	char name[] = "solve";
	prof_event_t event = prof_event("solve");

	REPEAT (WARM) {
		PROF_START("solve");
		PROF_STOP(name);
		PROF_START(name);
		PROF_EVENT_STOP(event);
		PROF_EVENT_START(event);
		PROF_STOP("solve");
	}
	assert_calls("solve", 3 * WARM);
	assert_int_equal(length_of(profile_now(), "events"), 1);
}

ISOLATED_TEST(handles_are_positive_distinct_and_stable)
{
	enum {
		COUNT = 5000
	};
	static prof_event_t events[COUNT];

	for (int i = 0; i < COUNT; i++)
		events[i] = prof_event(format("event %d", i));
	for (int i = 0; i < COUNT; i++) {
		assert_true(events[i] > 0);
		assert_int_equal(prof_event(format("event %d", i)), events[i]);
		assert_string_equal(prof_event_name(events[i]), format("event %d", i));
	}
	assert_true(prof_stage("setup") > 0);
	assert_int_equal(prof_stage("setup"), prof_stage(format("set%s", "up")));
	assert_int_not_equal(prof_stage("setup"), prof_stage("main"));
}

ISOLATED_TEST(names_are_copied)
{
	char name[] = "first";
	prof_event_t event = prof_event(name);

	IN_STAGE(name, PAIR(name));
	strcpy(name, "other");
	assert_string_equal(prof_event_name(event), "first");
	assert_int_equal(calls_in(profile_now(), "first", "first"), 1);
}

ISOLATED_TEST(a_refilled_buffer_names_a_new_event_each_time)
{
	char name[32];

	for (int i = 0; i < 7 * WARM; i++) {
		snprintf(name, sizeof name, "level %d", i % 7);
		PAIR(name);
	}
	for (int i = 0; i < 7; i++)
		assert_calls(format("level %d", i), WARM);
}

ISOLATED_TEST(names_that_differ_in_any_one_byte_or_in_length_stay_apart)
{
	enum {
		LONGEST = 40
	};
	char name[LONGEST + 1];

	REPEAT (3) {
		for (size_t length = 1; length <= LONGEST; length++) {
			for (size_t odd = 0; odd <= length; odd++) {
				memset(name, 'a', length);
				name[odd] = 'b';
				name[length] = '\0';
				PAIR(name);
			}
		}
	}
	json_t *rows = member(profile_now(), "events");

	assert_int_equal(json_array_size(rows), LONGEST * (LONGEST + 3) / 2);
	for (size_t i = 0; i < json_array_size(rows); i++)
		assert_int_equal(count_of(json_array_get(rows, i), "calls"), 3);
}

static inline __attribute__((always_inline)) void record_inlined(const char *name)
{
	PAIR(name);
}

ISOLATED_TEST(an_inlined_function_records_each_name_it_is_given)
{
	REPEAT (WARM) {
		record_inlined("left");
		record_inlined("right");
		record_inlined("right");
	}
	assert_calls("left", WARM);
	assert_calls("right", 2 * WARM);
}

ISOLATED_TEST(a_choice_between_literals_records_both)
{
	for (int i = 0; i < 3 * WARM; i++)
		PAIR(i % 3 ? "often" : "seldom");
	assert_calls("often", 2 * WARM);
	assert_calls("seldom", WARM);
}

ISOLATED_TEST(the_empty_name_is_a_name)
{
	REPEAT (WARM)
		PAIR("");
	assert_calls("", WARM);
}

ISOLATED_TEST(an_event_may_share_its_name_with_a_stage)
{
	IN_STAGE("solve", REPEAT (3) PAIR("solve"));
	PAIR("main");
	assert_int_equal(info_in("solve", "solve").calls, 3);
	assert_int_equal(stage_info("solve").calls, 1);
	assert_int_equal(info_in("main", "main").calls, 1);
}

ISOLATED_TEST(awkward_bytes_survive_recording)
{
	static const char *const names[] = {"a,b;c", "\"<&>\\", "two\nlines", "\033[2J",
					    "=1+1",  "%s%n",    "\316\273"};
	json_t *profile;

	for (size_t i = 0; i < LENGTH(names); i++)
		IN_STAGE(names[i], PAIR(names[i]));
	PAIR("\377");
	PAIR("\376");
	profile = profile_now();
	for (size_t i = 0; i < LENGTH(names); i++)
		assert_int_equal(calls_in(profile, names[i], names[i]), 1);
	assert_int_equal(length_of(profile, "events"), LENGTH(names) + 2);
	assert_calls("\377", 1);
}

static int evaluations;

static const char *counted_name(void)
{
	evaluations++;
	return "counted";
}

ISOLATED_TEST(macros_evaluate_each_argument_once)
{
	REPEAT (WARM) {
		evaluations = 0;
		IN_STAGE(counted_name(), PAIR(counted_name()));
		PROF_EVENT_START(prof_event(counted_name()));
		PROF_FLOPS(evaluations++);
		PROF_BYTES(evaluations++);
		PROF_EVENT_STOP(prof_event(counted_name()));
		PROF_ATTR_BEGIN(counted_name(), counted_name());
		PROF_ATTR_END(counted_name());
		PROF_SCOPE(counted_name());
		assert_int_equal(evaluations, 11);
	}
}

static void use_the_newest_name(void)
{
	IN_STAGE("stage 49999", PAIR("name 49999"));
	meet();
}

/* A sanitizer keeps much of its own for a thread. */
#if !SANITIZED
SCENARIO(threads_use_one_of_many_names)
{
	const int threads = 32;
	long before_kib;

	for (int i = 0; i < 50000; i++) {
		char name[32];

		(void)snprintf(name, sizeof name, "name %d", i);
		prof_event(name);
		(void)snprintf(name, sizeof name, "stage %d", i);
		prof_stage(name);
	}
	before_kib = resident_kib();
	on_threads(threads, use_the_newest_name);
	assert_calls("name 49999", threads);
	assert_in_range(resident_kib() - before_kib, 0, threads * 64);
}

TEST(a_thread_takes_no_memory_for_names_that_it_does_not_use)
{
	skip_if(emulator(), "qemu keeps something of every thread");
	assert_quiet(run_scenario(threads_use_one_of_many_names, .env = {"PROF_OUTPUT=none"}));
}
#endif
