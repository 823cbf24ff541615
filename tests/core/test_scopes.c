/* SPDX-License-Identifier: MIT */
/* PROF_SCOPE and PROF_FUNCTION. */
#include "support/record.h"

static int leave_early(int early)
{
	PROF_FUNCTION();

	if (early)
		return 1;
	PAIR("late");
	return 0;
}

ISOLATED_TEST(a_function_is_named_for_itself_and_stops_at_any_return)
{
	for (int i = 0; i < 2 * WARM; i++)
		assert_int_equal(leave_early(i % 2), i % 2);
	assert_calls("leave_early", 2 * WARM);
	assert_calls("late", WARM);
	assert_tree(profile_now(), "main", "leave_early(late)");
}

ISOLATED_TEST(a_scope_stops_at_continue_break_and_goto)
{
	for (int i = 1;; i++) {
		PROF_SCOPE("body");

		if (i < WARM)
			continue;
		break;
	}
	{
		PROF_SCOPE("body");
		goto out;
	}
out:
	assert_calls("body", WARM + 1);
	assert_int_equal(info_of("body").flags, 0);
}

ISOLATED_TEST(scopes_in_one_block_nest)
{
	REPEAT (WARM) {
		PROF_SCOPE("first");
		PROF_SCOPE("second");
	}
	assert_calls("second", WARM);
	assert_tree(profile_now(), "main", "first(second)");
}

ISOLATED_TEST(a_scope_stops_its_own_event_after_the_buffer_is_refilled)
{
	char name[16];

	REPEAT (WARM) {
		strcpy(name, "before");
		PROF_SCOPE(name);
		strcpy(name, "after");
	}
	assert_calls("before", WARM);
	assert_tree(profile_now(), "main", "before");
}

ISOLATED_TEST(a_scope_that_begins_in_a_pause_ends_quietly)
{
	REPEAT (WARM) {
		prof_pause();
		PROF_SCOPE("unseen");
		prof_resume();
	}
	PAIR("unseen");
	assert_calls("unseen", 1);
	assert_problems(profile_now(), "");
}
