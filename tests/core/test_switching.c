/* SPDX-License-Identifier: MIT */
/* Pauses, classes and patterns. */
#include "support/process.h"
#include "support/record.h"

static void work(void)
{
	REPEAT (WARM)
		AROUND("work", PROF_FLOPS(1), PROF_BYTES(1));
}

ISOLATED_TEST(nothing_is_logged_in_a_pause)
{
	work();
	assert_int_equal(prof_pause(), 0);
	work();
	on_threads(2, work);
	assert_int_equal(prof_resume(), 0);
	work();
	assert_calls("work", 2 * WARM);
	assert_real_equal(run_info().flops, 2 * WARM);
	assert_int_equal(run_info().bytes, 2 * WARM);
}

ISOLATED_TEST(pauses_nest)
{
	assert_int_equal(prof_pause(), 0);
	assert_int_equal(prof_pause(), 0);
	assert_int_equal(prof_resume(), 0);
	work();
	assert_int_equal(prof_resume(), 0);
	work();
	assert_calls("work", WARM);
}

ISOLATED_TEST(a_resume_without_a_pause_is_refused_and_not_remembered)
{
	assert_int_equal(prof_resume(), -EINVAL);
	work();
	assert_int_equal(prof_pause(), 0);
	work();
	assert_calls("work", WARM);
}

static void pause_here(void)
{
	assert_int_equal(prof_pause(), 0);
}

ISOLATED_TEST(a_pause_on_one_thread_holds_for_all)
{
	work();
	on_threads(1, pause_here);
	work();
	assert_int_equal(prof_resume(), 0);
	assert_calls("work", WARM);
}

ISOLATED_TEST(an_event_is_recorded_if_it_was_on_at_its_start)
{
	REPEAT (WARM) {
		AROUND("on at start", prof_pause());
		AROUND("off at start", prof_resume());
		AROUND("switched", prof_switch_events("switched", 0));
		AROUND("switched", prof_switch_events("switched", 1));
	}
	assert_calls("on at start", WARM);
	assert_calls("off at start", 0);
	assert_calls("switched", WARM);
	assert_problems(profile_now(), "");
}

ISOLATED_TEST(a_paused_reentry_does_not_end_the_outer_call)
{
	REPEAT (WARM) {
		PROF_START("outer");
		prof_pause();
		AROUND("outer", prof_resume());
		PROF_FLOPS(1);
		PROF_STOP("outer");
	}
	assert_calls("outer", WARM);
	assert_real_equal(info_of("outer").flops, WARM);
}

ISOLATED_TEST(an_unrecorded_event_does_not_disturb_the_nesting_of_others)
{
	REPEAT (WARM) {
		PROF_START("outer");
		prof_pause();
		AROUND("unseen", prof_resume(); PAIR("inner"));
		PROF_STOP("outer");
	}
	assert_tree(profile_now(), "main", "outer(inner)");
	assert_calls("inner", WARM);
}

ISOLATED_TEST(stages_change_in_a_pause)
{
	prof_pause();
	IN_STAGE("solve", prof_resume(), work(), prof_pause());
	prof_resume();
	work();
	assert_int_equal(info_in("solve", "work").calls, WARM);
	assert_int_equal(info_in("main", "work").calls, WARM);
}

static void library_calls(void)
{
	REPEAT (WARM) {
		PAIR("MatMult");
		PAIR("MatSolve");
		PAIR("VecDot");
	}
}

/* Which of the three events are recorded now, as in "MatMult VecDot". */
static void assert_recorded(const char *events)
{
	assert_int_equal(prof_reset(), 0);
	library_calls();
	assert_tree(profile_now(), "main", events);
}

ISOLATED_TEST(a_pattern_switches_warm_events_and_the_last_match_wins)
{
	assert_recorded("MatMult MatSolve VecDot");
	assert_int_equal(prof_switch_events("Mat*", 0), 0);
	assert_recorded("VecDot");
	assert_int_equal(prof_switch_events("???[RS]olve", 1), 0);
	assert_recorded("MatSolve VecDot");
	assert_int_equal(prof_switch_events("*", 0), 0);
	assert_recorded("");
	assert_int_equal(prof_switch_events("Mat*", 1), 0);
	assert_recorded("MatMult MatSolve");
}

ISOLATED_TEST(a_pattern_covers_events_registered_later_and_matches_whole_names)
{
	assert_int_equal(prof_switch_events("Vec*", 0), 0);
	assert_int_equal(prof_switch_events("Mat", 0), 0);
	assert_recorded("MatMult MatSolve");
}

static void set_classes(void)
{
	assert_int_equal(prof_set_class(prof_event("MatMult"), "matrix"), 0);
	assert_int_equal(prof_set_class(prof_event("MatSolve"), "matrix"), 0);
}

ISOLATED_TEST(a_class_switches_its_events)
{
	set_classes();
	assert_recorded("MatMult MatSolve VecDot");
	assert_int_equal(prof_switch_class("mat*", 0), 0);
	assert_recorded("VecDot");
	assert_int_equal(prof_switch_events("MatMult", 1), 0);
	assert_recorded("MatMult VecDot");
	assert_int_equal(prof_switch_class("matrix", 1), 0);
	assert_recorded("MatMult MatSolve VecDot");
}

ISOLATED_TEST(an_event_follows_the_rules_of_the_class_it_joins)
{
	assert_int_equal(prof_switch_class("matrix", 0), 0);
	assert_recorded("MatMult MatSolve VecDot");
	set_classes();
	assert_recorded("VecDot");
	assert_int_equal(prof_set_class(prof_event("MatSolve"), "solver"), 0);
	assert_recorded("MatSolve VecDot");
	assert_string_equal(text_of(event_row(profile_now(), "main", "MatSolve"), "class"),
			    "solver");
}

ISOLATED_TEST(a_setting_switches_events_off_whatever_the_code_says, "PROF_EVENTS_OFF=*Dot,MatM*")
{
	assert_int_equal(prof_switch_events("*", 1), 0);
	assert_recorded("MatSolve");
}

ISOLATED_TEST(a_setting_switches_classes_off, "PROF_CLASSES_OFF=io,m*x")
{
	set_classes();
	assert_int_equal(prof_switch_class("matrix", 1), 0);
	assert_recorded("VecDot");
}

ISOLATED_TEST(a_setting_made_while_running_applies_to_warm_events)
{
	library_calls();
	assert_int_equal(prof_set("events-off", "Mat*"), 0);
	assert_recorded("VecDot");
}

ISOLATED_TEST(work_in_an_event_that_is_off_goes_to_those_around_it, "PROF_EVENTS_OFF=off")
{
	REPEAT (WARM)
		AROUND("outer", AROUND("off", PROF_FLOPS(10); AROUND("inner", PROF_FLOPS(1))));
	assert_real_equal(info_of("outer").flops, 11 * WARM);
	assert_tree(profile_now(), "main", "outer(inner)");
}

SCENARIO(bad_switches)
{
	assert_int_equal(prof_switch_events(NULL, 0), -EINVAL);
	assert_int_equal(prof_switch_class(NULL, 0), -EINVAL);
	assert_int_equal(prof_set_class(0, "matrix"), -EINVAL);
	work();
}

TEST(bad_arguments_switch_nothing)
{
	assert_int_equal(calls_in(run_profiled(bad_switches).profile, "main", "work"), WARM);
}
