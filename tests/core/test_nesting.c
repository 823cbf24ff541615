/* SPDX-License-Identifier: MIT */
/* The call tree and recursion, by counts. */
#include "support/record.h"

static void multiply(void)
{
	AROUND("multiply", PROF_FLOPS(10));
}

ISOLATED_TEST(one_site_under_several_parents_is_one_row_and_several_paths)
{
	json_t *profile;

	REPEAT (WARM) {
		AROUND("setup", multiply());
		AROUND("solve", multiply(), multiply());
		multiply();
	}
	profile = profile_now();
	assert_tree(profile, "main", "multiply setup(multiply) solve(multiply)");
	assert_int_equal(calls_in(profile, "main", "multiply"), 4 * WARM);
	assert_int_equal(count_of(tree_node(profile, "main", "setup/multiply"), "calls"), WARM);
	assert_int_equal(count_of(tree_node(profile, "main", "solve/multiply"), "calls"), 2 * WARM);
	assert_real_equal(real_of(tree_node(profile, "main", "solve/multiply"), "flops"),
			  20 * WARM);
}

ISOLATED_TEST(two_events_may_nest_either_way_round)
{
	REPEAT (WARM) {
		AROUND("a", PAIR("b"));
		AROUND("b", PAIR("a"));
	}
	assert_tree(profile_now(), "main", "a(b) b(a)");
	assert_calls("a", 2 * WARM);
	assert_int_equal(info_of("a").reentries, 0);
}

static void recurse(int depth)
{
	PROF_START("recurse");
	PROF_FLOPS(1);
	PROF_BYTES(8);
	if (depth > 1)
		recurse(depth - 1);
	PROF_STOP("recurse");
}

ISOLATED_TEST(direct_recursion_counts_the_outermost_call_and_work_once)
{
	struct prof_perf_info info;

	REPEAT (WARM)
		recurse(5);
	info = info_of("recurse");
	assert_int_equal(info.calls, WARM);
	assert_int_equal(info.reentries, 4 * WARM);
	assert_real_equal(info.flops, 5 * WARM);
	assert_int_equal(info.bytes, 40 * WARM);
	assert_int_equal(info.flags, 0);
	assert_tree(profile_now(), "main", "recurse");
}

ISOLATED_TEST(a_reentry_does_not_become_innermost)
{
	REPEAT (WARM)
		AROUND("a", AROUND("b", AROUND("a", PROF_FLOPS(1); AROUND("c", PROF_FLOPS(2)))));
	assert_tree(profile_now(), "main", "a(b(c))");
	assert_calls("a", WARM);
	assert_int_equal(info_of("a").reentries, WARM);
	assert_real_equal(info_of("a").flops, 3 * WARM);
	assert_real_equal(info_of("b").flops, 3 * WARM);
	assert_real_equal(info_of("c").flops, 2 * WARM);
}

ISOLATED_TEST(mutual_recursion_is_not_bounded_by_the_depth_limit)
{
	enum {
		DEPTH = 100000
	};

	REPEAT (DEPTH) {
		PROF_START("even");
		PROF_START("odd");
	}
	REPEAT (DEPTH) {
		PROF_STOP("odd");
		PROF_STOP("even");
	}
	assert_calls("odd", 1);
	assert_int_equal(info_of("odd").reentries, DEPTH - 1);
	assert_tree(profile_now(), "main", "even(odd)");
}

ISOLATED_TEST(an_open_event_is_reentered_from_another_stage_too)
{
	REPEAT (WARM)
		AROUND("a", IN_STAGE("inner", PAIR("a")));
	assert_int_equal(info_in("main", "a").calls, WARM);
	assert_int_equal(info_in("main", "a").reentries, WARM);
	assert_int_equal(info_in("inner", "a").calls, 0);
}

ISOLATED_TEST(events_may_be_registered_while_others_are_open)
{
	REPEAT (WARM) {
		PROF_START("outer");
		for (int i = 0; i < 200; i++)
			PAIR(format("new %d.%d", (int)repeats_left, i));
		PAIR("outer");
		PROF_STOP("outer");
	}
	assert_calls("outer", WARM);
	assert_int_equal(info_of("outer").reentries, WARM);
	assert_int_equal(length_of(profile_now(), "events"), 200 * WARM + 1);
}

ISOLATED_TEST(calls_are_exact_past_32_bits)
{
	const uint64_t skipped = (UINT64_C(1) << 32) - WARM / 2;
	struct prof_impl_node *node;
	int64_t calls;

	PROF_START("hot");
	node = prof_impl_self->top;
	PROF_STOP("hot");
	/* Making the calls would take minutes. */
	node->sequence += 2 * skipped;
	REPEAT (WARM)
		PAIR("hot");

	assert_calls("hot", skipped + WARM + 1);
	assert_int_equal(prof_get_counter(PROF_STAGE_ALL, prof_event("hot"), "calls", &calls), 0);
	assert_int_equal(calls, skipped + WARM + 1);
	assert_int_equal(calls_in(profile_now(), "main", "hot"), skipped + WARM + 1);
}
