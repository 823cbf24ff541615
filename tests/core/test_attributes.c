/* SPDX-License-Identifier: MIT */
/* Annotations, which are events named key=value. */
#include "support/process.h"
#include "support/record.h"

#define WITH(key, value, ...)                \
	do {                                 \
		PROF_ATTR_BEGIN(key, value); \
		__VA_ARGS__;                 \
		PROF_ATTR_END(key);          \
	} while (0)

ISOLATED_TEST(an_annotation_is_the_event_named_key_equals_value)
{
	char value[8];

	for (int i = 0; i < 2 * WARM; i++) {
		snprintf(value, sizeof value, "%s", i % 2 ? "cg" : "gmres");
		WITH("solver", value, PROF_FLOPS(3), value[0] = '\0');
	}
	PAIR("solver=cg");
	assert_calls("solver=cg", WARM + 1);
	assert_calls("solver=gmres", WARM);
	assert_real_equal(info_of("solver=cg").flops, 3 * WARM);
}

ISOLATED_TEST(an_end_closes_the_innermost_annotation_of_its_key)
{
	REPEAT (WARM)
		WITH("level", "1", WITH("level", "2", WITH("level", "1", PAIR("a"))); PAIR("b"));
	assert_tree(profile_now(), "main", "level=1(b level=2(a))");
	assert_calls("level=1", WARM);
	assert_int_equal(info_of("level=1").reentries, WARM);
}

ISOLATED_TEST(keys_and_values_may_be_long_empty_or_hold_an_equals_sign)
{
	const char *value = repeated('v', 50000);

	WITH("type", value, WITH("a=b", "c", WITH("a", "", (void)0)));
	assert_calls(format("type=%s", value), 1);
	assert_calls("a=b=c", 1);
	assert_calls("a=", 1);
}

ISOLATED_TEST(an_annotation_that_is_off_still_takes_its_own_end, "PROF_EVENTS_OFF=level=2")
{
	WITH("level", "1", WITH("level", "2", (void)0); PROF_FLOPS(1));
	prof_pause();
	WITH("level", "3", prof_resume());
	assert_tree(profile_now(), "main", "level=1");
	assert_real_equal(info_of("level=1").flops, 1);
}

SCENARIO(crossed_annotations)
{
	PROF_ATTR_BEGIN("solver", "cg");
	PROF_ATTR_BEGIN("solver_kind", "fast");
	PROF_ATTR_END("solver");
	PROF_FLOPS(1);
	PROF_ATTR_END("solver_kind");
}

TEST(annotations_of_different_keys_may_overlap_like_events)
{
	json_t *profile = run_profiled(crossed_annotations).profile;

	assert_problems(profile, "overlap:solver=cg=1");
	assert_real_equal(real_of(event_row(profile, "main", "solver=cg"), "flops"), 0);
	assert_real_equal(real_of(event_row(profile, "main", "solver_kind=fast"), "flops"), 1);
}

static void end_solver(void)
{
	PROF_ATTR_END("solver");
}

SCENARIO(stray_ends)
{
	WITH("solver", "cg", on_threads(1, end_solver));
	end_solver();
}

TEST(an_end_with_no_annotation_on_this_thread_is_a_stray_stop)
{
	json_t *profile = run_profiled(stray_ends).profile;

	assert_problems(profile, "stray_stop:solver=2");
	assert_int_equal(calls_in(profile, "main", "solver=cg"), 1);
}

SCENARIO(null_annotations)
{
	WITH("solver", "cg", WITH(NULL, "cg", (void)0); WITH("solver", NULL, (void)0);
	     PROF_FLOPS(1));
}

TEST(a_null_key_or_value_is_a_bad_name_and_leaves_other_annotations_open)
{
	json_t *profile = run_profiled(null_annotations).profile;

	assert_problems(profile, "bad_name:=2 bad_name:solver=1");
	assert_real_equal(real_of(event_row(profile, "main", "solver=cg"), "flops"), 1);
}
