/* SPDX-License-Identifier: MIT */
/* Up to each limit all is recorded. Past it prof drops, counts and says so. */
#include "support/record.h"

#include <assert.h>

enum {
	MAX_NAME = 1 << 20,
	MAX_NAMES = 1 << 22,
	MAX_DEPTH = 1 << 14,
	MAX_NODES = 1 << 22,
	MAX_PROBLEM_NAMES = 10000
};

/* The text lasts until the next call. */
static const char *numbered(int number)
{
	static char name[16];

	snprintf(name, sizeof name, "n%d", number);
	return name;
}

ISOLATED_TEST(a_name_of_a_mebibyte_is_kept_whole)
{
	const char *name = repeated('x', MAX_NAME);

	IN_STAGE(name, REPEAT (3) PAIR(name));
	assert_int_equal(calls_in(profile_now(), name, name), 3);
}

SCENARIO(use_too_long_a_name)
{
	const char *name = repeated('x', MAX_NAME + 1);

	assert_int_equal(prof_event(name), 0);
	AROUND(name, PAIR("inside"));
}

TEST(a_longer_name_is_refused_and_shown_by_its_start)
{
	struct profiled result = run_profiled(use_too_long_a_name);
	json_t *problem = find_problem(result.profile, "bad_name", NULL);

	assert_warnings(result.run, 1);
	assert_in_range(strlen(result.run->err), 1, 1000);
	assert_int_equal(count_of(problem, "count"), 3);
	assert_contains(text_of(problem, "name"), "xxxxxxxx");
	assert_tree(result.profile, "main", "inside");
}

/* The sum over names, of which there must be no other kind. */
static uint64_t count_only(const json_t *profile, const char *kind)
{
	uint64_t count = 0;

	for (size_t i = 0; i < length_of(profile, "problems"); i++) {
		const json_t *problem = json_array_get(member(profile, "problems"), i);

		assert_string_equal(text_of(problem, "kind"), kind);
		count += count_of(problem, "count");
	}
	return count;
}

SCENARIO(nest_events_too_deeply)
{
	REPEAT (2) {
		for (int i = 0; i <= MAX_DEPTH; i++)
			PROF_START(numbered(i));
		PROF_FLOPS(1);
		for (int i = MAX_DEPTH; i >= 0; i--)
			PROF_STOP(numbered(i));
	}
	PAIR("after");
}

TEST(events_past_the_depth_limit_are_dropped_and_their_work_is_kept)
{
	struct profiled result = run_profiled(nest_events_too_deeply);

	assert_warnings(result.run, 1);
	assert_int_equal(count_only(result.profile, "depth_limit"), 2);
	assert_int_equal(calls_in(result.profile, "main", numbered(MAX_DEPTH - 1)), 2);
	assert_int_equal(calls_in(result.profile, "main", numbered(MAX_DEPTH)), 0);
	assert_int_equal(calls_in(result.profile, "main", "after"), 1);
	assert_real_equal(real_of(event_row(result.profile, "main", "n0"), "flops"), 2);
}

SCENARIO(nest_stages_too_deeply)
{
	PROF_STAGE_PUSH("first");
	REPEAT (MAX_DEPTH - 1)
		PROF_STAGE_PUSH(repeats_left % 2 ? "odd" : "even");
	IN_STAGE("too deep", IN_STAGE("too deep", PAIR("bottom")));
	REPEAT (MAX_DEPTH - 1)
		PROF_STAGE_POP();
	PAIR("top");
	PROF_STAGE_POP();
}

TEST(stages_past_the_depth_limit_are_dropped_and_still_take_their_pops)
{
	json_t *profile = run_profiled(nest_stages_too_deeply).profile;

	assert_int_equal(count_only(profile, "depth_limit"), 2);
	assert_tree(profile, "odd", "bottom");
	assert_tree(profile, "first", "top");
}

SCENARIO(nest_annotations_too_deeply)
{
	REPEAT (MAX_DEPTH + 2)
		PROF_ATTR_BEGIN("key", repeats_left % 2 ? "odd" : "even");
	REPEAT (MAX_DEPTH + 1)
		PROF_ATTR_END("key");
	PAIR("inside");
	PROF_ATTR_END("key");
}

TEST(annotations_past_the_depth_limit_are_dropped_and_still_take_their_ends)
{
	json_t *profile = run_profiled(nest_annotations_too_deeply).profile;

	assert_int_equal(count_only(profile, "depth_limit"), 2);
	assert_tree(profile, "main", "key=even(inside key=odd)");
}

SCENARIO(misuse_too_many_names)
{
	for (int i = 0; i < MAX_PROBLEM_NAMES + 500; i++)
		PROF_STOP(numbered(i));
}

TEST(problems_past_the_limit_are_counted_but_not_named)
{
	json_t *profile = run_profiled(misuse_too_many_names).profile;

	assert_int_equal(count_only(profile, "stray_stop"), MAX_PROBLEM_NAMES + 500);
	assert_int_equal(length_of(profile, "problems"), MAX_PROBLEM_NAMES + 1);
}

/* A sanitizer multiplies the gigabyte and the seconds that each of these takes. */
#if !SANITIZED
SCENARIO(register_too_many_names)
{
	int count = 0;

	PAIR("early");
	while (count <= MAX_NAMES && prof_event(numbered(count)))
		count++;
	/* A few names are taken already. */
	assert_in_range(count, MAX_NAMES - 4, MAX_NAMES - 1);
	AROUND("one too many", PAIR("early"));
	PAIR(numbered(count - 1));
	assert_calls(numbered(count - 1), 1);
}

TEST(names_past_the_limit_are_refused_and_known_ones_still_work)
{
	struct profiled result = run_profiled(register_too_many_names);

	assert_contains(warnings(result.run), "names");
	assert_in_range(count_only(result.profile, "name_limit"), 2, 3);
	assert_int_equal(calls_in(result.profile, "main", "early"), 2);
}

SCENARIO(grow_too_large_a_tree)
{
	enum {
		SIDE = 1 << 11
	};
	static prof_event_t events[SIDE];

	static_assert(SIDE * SIDE == MAX_NODES, "each event in each stage fills the tree");
	for (int i = 0; i < SIDE; i++)
		events[i] = prof_event(numbered(i));
	for (int stage = 0; stage < SIDE; stage++) {
		PROF_STAGE_PUSH(numbered(stage));
		for (int i = 0; i < SIDE; i++) {
			PROF_EVENT_START(events[i]);
			PROF_EVENT_STOP(events[i]);
		}
		PROF_STAGE_POP();
	}
	IN_STAGE("n0", AROUND("one too many", PAIR("n0")));
	assert_calls("one too many", 0);
	assert_calls("n0", SIDE + 1);
	assert_calls("n1", SIDE);
}

TEST(paths_past_the_tree_limit_are_dropped_and_known_ones_still_work)
{
	const struct run *run = run_scenario(grow_too_large_a_tree, .env = {"PROF_OUTPUT=none"});

	assert_contains(warnings(assert_success(run)), "tree");
	assert_lacks(warnings(run), "STOP");
}
#endif
