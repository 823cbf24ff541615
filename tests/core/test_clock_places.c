/* SPDX-License-Identifier: MIT */
/* Threads that work for others: wall times, places and spans. */
#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/state/places.h"
#include "support/fake_clock.h"
#include "support/record.h"

static prof_place_t place;
static prof_span_t span;

static void *call(void *body)
{
	(*(void (**)(void))body)();
	return NULL;
}

/* The caller waits, so whatever it has open overlaps all of the body. */
static void on_a_thread(void (*body)(void))
{
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, call, &body), 0);
	assert_int_equal(pthread_join(thread, NULL), 0);
}

static void kernel(void)
{
	AROUND("kernel", spend(2 * MS), PROF_FLOPS(1000), PROF_BYTES(8));
}

static void help(void)
{
	assert_int_equal(prof_set_place(place), 0);
	kernel();
	PROF_FLOPS(1);
	assert_int_equal(prof_set_place(0), 0);
}

static void hand_over(void (*body)(void))
{
	place = prof_get_place();
	on_a_thread(body);
}

/* Such as "solve(1) solve/kernel(2)", with the calls, in the order of the profile. */
static const char *paths_of(const json_t *profile)
{
	const char *paths[16], *all = "";
	const json_t *node;
	size_t i;

	json_array_foreach(member(profile, "tree"), i, node)
	{
		const json_t *parent = member(node, "parent");

		assert_true(i < LENGTH(paths));
		paths[i] = json_is_null(parent) ? text_of(node, "name")
						: format("%s/%s", paths[json_integer_value(parent)],
							 text_of(node, "name"));
		all = format("%s%s%s(%ju)", all, i ? " " : "", paths[i],
			     (uintmax_t)count_of(node, "calls"));
	}
	return all;
}

ISOLATED_CLOCK_TEST(a_new_thread_each_step_adds_to_the_wall_time)
{
	REPEAT (50)
		on_a_thread(kernel);
	assert_ns(info_of("kernel").wall_s, 100 * MS);
	assert_ns(info_of("kernel").max_thread_s, 2 * MS);
	assert_ns(info_of("kernel").max_rank_s, 100 * MS);
	assert_int_equal(info_of("kernel").flags, 0);
}

ISOLATED_CLOCK_TEST(a_call_that_was_open_before_its_event_was_shared_still_overlaps)
{
	kernel();
	AROUND("kernel", spend(MS), on_a_thread(kernel), spend(MS));
	assert_ns(info_of("kernel").time_s, 8 * MS);
	assert_near(info_of("kernel").wall_s, 0.006, 1e-4);
}

ISOLATED_CLOCK_TEST(an_open_call_overlaps_those_that_have_ended_in_a_report)
{
	PROF_START("kernel");
	spend(MS);
	on_a_thread(kernel);
	assert_near(real_of(event_row(profile_now(), "main", "kernel"), "wall_s"), 0.003, 1e-4);
	assert_ns(info_of("kernel").wall_s, 2 * MS);
	PROF_STOP("kernel");
	assert_near(info_of("kernel").wall_s, 0.003, 1e-4);
}

ISOLATED_CLOCK_TEST(a_call_that_finds_the_wall_busy_is_later_put_where_it_was)
{
	struct profi_wall *wall;

	AROUND("kernel", on_a_thread(kernel));
	spend(10 * MS);
	PROF_START("kernel");
	wall = profi_place_wall(profi_place_at(prof_get_place()), PROFI_WALL_OF_EVENT);
	spend(2 * MS);
	on_a_thread(kernel);
	assert_true(profi_wall_take(wall, UINT64_MAX, 1));
	PROF_STOP("kernel");
	profi_wall_give(wall);
	spend(10 * MS);
	AROUND("other", spend(MS));
	assert_near(info_of("kernel").wall_s, 0.006, 1e-4);
	kernel();
	assert_near(info_of("kernel").wall_s, 0.008, 1e-4);
}

static void staged_kernel(void)
{
	IN_STAGE("side", kernel());
}

ISOLATED_CLOCK_TEST(stages_and_events_in_all_stages_have_a_wall_time_too)
{
	REPEAT (5)
		AROUND("kernel", on_a_thread(staged_kernel));
	assert_near(stage_info("side").wall_s, 0.010, 1e-4);
	assert_near(info_in("side", "kernel").wall_s, 0.010, 1e-4);
	assert_near(info_of("kernel").wall_s, 0.010, 1e-4);
	assert_near(run_info().wall_s, 0.010, 1e-4);
}

ISOLATED_CLOCK_TEST(a_reset_forgets_the_overlap)
{
	AROUND("kernel", on_a_thread(kernel));
	prof_reset();
	kernel();
	on_a_thread(kernel);
	assert_near(info_of("kernel").wall_s, 0.004, 1e-4);
}

ISOLATED_CLOCK_TEST(a_thread_at_a_place_records_under_it_and_gives_it_the_work)
{
	REPEAT (3)
		AROUND("outer", AROUND("solve", kernel(), hand_over(help)));
	assert_string_equal(paths_of(profile_now()),
			    "outer(3) outer/solve(3) outer/solve/kernel(6)");
	assert_real_equal(info_of("outer").flops, 3 * 2001);
	assert_real_equal(info_of("solve").flops, 3 * 2001);
	assert_int_equal(info_of("solve").bytes, 3 * 16);
	assert_int_equal(info_of("solve").threads, 1);
	assert_ns(info_of("solve").min_thread_s, 12 * MS);
	assert_real_equal(info_of("kernel").flops, 3 * 2000);
	assert_real_equal(run_info().flops, 3 * 2001);
	assert_real_equal(real_of(event_row(profile_now(), "main", "solve"), "flops"), 3 * 2001);
}

ISOLATED_CLOCK_TEST(an_event_that_is_open_at_the_place_gets_the_work_once)
{
	AROUND("kernel", AROUND("solve", hand_over(help)));
	assert_string_equal(paths_of(profile_now()), "kernel(1) kernel/solve(1)");
	assert_real_equal(info_of("kernel").flops, 1001);
	assert_problems(profile_now(), "");
}

static void pass_on(void)
{
	prof_set_place(place);
	AROUND("middle", hand_over(help));
}

ISOLATED_CLOCK_TEST(a_place_can_be_handed_on_and_is_left_when_the_thread_exits)
{
	AROUND("solve", hand_over(pass_on));
	assert_string_equal(paths_of(profile_now()),
			    "solve(1) solve/middle(1) solve/middle/kernel(1)");
	assert_real_equal(info_of("solve").flops, 1001);
	assert_real_equal(info_of("middle").flops, 1001);
}

ISOLATED_CLOCK_TEST(a_place_outlasts_its_call_and_its_flops_can_be_zeroed)
{
	AROUND("submit", place = prof_get_place());
	on_a_thread(help);
	assert_real_equal(info_of("submit").flops, 1001);
	prof_zero_flops(prof_event("submit"));
	assert_real_equal(info_of("submit").flops, 0);
	help();
	assert_real_equal(info_of("submit").flops, 1001);
	assert_string_equal(paths_of(profile_now()), "submit(1) submit/kernel(2)");
}

static void lead_in_a_stage(void)
{
	IN_STAGE("side", AROUND("solve", hand_over(help)));
}

ISOLATED_CLOCK_TEST(a_place_brings_the_stage_that_its_thread_has_pushed)
{
	on_a_thread(lead_in_a_stage);
	assert_int_equal(info_in("side", "kernel").calls, 1);
	assert_real_equal(info_in("side", "solve").flops, 1001);
}

ISOLATED_CLOCK_TEST(a_place_holds_the_events_of_earlier_stages)
{
	AROUND("outer", IN_STAGE("inner", AROUND("solve", hand_over(help))));
	assert_real_equal(info_in("main", "outer").flops, 1001);
	assert_real_equal(info_in("inner", "solve").flops, 1001);
	assert_real_equal(stage_info("main").flops, 0);
}

ISOLATED_CLOCK_TEST(a_query_shows_no_work_of_others_before_a_call_has_finished)
{
	PROF_START("solve");
	hand_over(help);
	assert_real_equal(info_of("solve").flops, 0);
	PROF_STOP("solve");
}

SCENARIO(bad_places)
{
	assert_int_equal(prof_get_place(), 0);
	AROUND("solve", assert_int_equal(prof_set_place(prof_get_place()), -EBUSY));
	assert_int_equal(prof_set_place(12345), -EINVAL);
}

TEST(a_place_is_refused_inside_an_event_or_if_it_is_made_up)
{
	assert_problems(run_profiled(bad_places).profile, "bad_handle:=1");
}

static void end_span(void)
{
	AROUND("other", spend(MS), assert_int_equal(prof_span_end(&span), 0));
}

ISOLATED_CLOCK_TEST(a_span_ends_on_another_thread_in_the_place_where_it_began)
{
	AROUND("submit", prof_span_begin("job", &span), spend(2 * MS));
	on_a_thread(end_span);
	assert_int_equal(prof_span_end(&span), 0);
	assert_string_equal(paths_of(profile_now()), "submit(1) submit/job(1) other(1)");
	assert_ns(info_of("job").time_s, 3 * MS);
	assert_ns(info_of("job").self_s, 0);
	assert_ns(info_of("other").self_s, MS);
}

ISOLATED_CLOCK_TEST(spans_of_one_thread_may_overlap_and_hold_no_other_event)
{
	prof_span_t jobs[10];

	for (size_t i = 0; i < LENGTH(jobs); i++) {
		prof_span_begin("job", &jobs[i]);
		spend(10 * MS);
	}
	AROUND("other", spend(200 * MS));
	for (size_t i = 0; i < LENGTH(jobs); i++) {
		spend(10 * MS);
		prof_span_end(&jobs[i]);
	}
	assert_string_equal(paths_of(profile_now()), "job(10) other(1)");
	assert_ns(info_of("job").time_s, 3100 * MS);
	assert_near(info_of("job").wall_s, 0.4, 1e-4);
	assert_int_equal(info_of("job").flags, 0);
}

ISOLATED_CLOCK_TEST(a_span_that_begins_in_a_pause_is_not_recorded)
{
	prof_pause();
	prof_span_begin("job", &span);
	prof_resume();
	assert_int_equal(prof_span_end(&span), 0);
	assert_calls("job", 0);
}

static void fork_at_a_place(void)
{
	pid_t child;
	int status;

	prof_set_place(place);
	child = fork();
	if (child == 0) {
		kernel();
		_exit(info_of("kernel").wall_s < 0.0019 || info_of("solve").flops > 0 ||
		      prof_get_place());
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

ISOLATED_CLOCK_TEST(the_child_of_a_fork_is_at_no_place)
{
	AROUND("solve", kernel(), hand_over(fork_at_a_place));
}
