/* SPDX-License-Identifier: MIT */
/* Callbacks for the begin and end of events, and for changes of stage. */
#include "support/process.h"
#include "support/record.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
	MAX_SUBSCRIBERS = 16
};

/* What the callbacks saw, as in "A+solve A-solve A@main ". */
static const char *seen = "";

static void assert_seen(const char *expected)
{
	assert_string_equal(seen, expected);
	seen = "";
}

static void note_begin(const struct prof_hook_info *info, void *label)
{
	seen = format("%s%s+%s ", seen, (char *)label, info->name);
}

static void note_end(const struct prof_hook_info *info, void *label)
{
	seen = format("%s%s-%s ", seen, (char *)label, info->name);
}

static void note_stage(const struct prof_hook_info *info, void *label)
{
	seen = format("%s%s@%s ", seen, (char *)label, info->stage_name);
}

static uint64_t subscribe(struct prof_hooks hooks)
{
	uint64_t id;

	hooks.size = sizeof hooks;
	assert_int_equal(prof_subscribe(&hooks, &id), 0);
	return id;
}
#define SUBSCRIBE(...) subscribe((struct prof_hooks){__VA_ARGS__})

static uint64_t watch(char *label)
{
	return SUBSCRIBE(.arg = label, .begin = note_begin, .end = note_end, .stage = note_stage);
}

static void solve(void)
{
	AROUND("solve", PAIR("dot"));
}

ISOLATED_TEST(a_subscriber_sees_warm_events_until_it_unsubscribes)
{
	uint64_t id;

	REPEAT (WARM)
		solve();
	id = watch("");
	REPEAT (WARM) {
		solve();
		assert_seen("+solve +dot -dot -solve ");
	}
	assert_int_equal(prof_unsubscribe(id), 0);
	solve();
	assert_seen("");
	assert_calls("solve", 2 * WARM + 1);
}

ISOLATED_TEST(handles_scopes_and_annotations_call_hooks_too)
{
	watch("");
	PROF_EVENT_START(prof_event("handle"));
	PROF_ATTR_BEGIN("k", "v");
	{
		PROF_SCOPE("scope");
	}
	PROF_ATTR_END("k");
	PROF_EVENT_STOP(prof_event("handle"));
	assert_seen("+handle +k=v +scope -scope -k=v -handle ");
}

ISOLATED_TEST(begins_come_in_order_of_subscription_and_ends_in_reverse)
{
	uint64_t first = watch("A");

	watch("B");
	PAIR("x");
	assert_seen("A+x B+x B-x A-x ");
	assert_int_equal(prof_unsubscribe(first), 0);
	watch("C");
	PAIR("x");
	assert_seen("B+x C+x C-x B-x ");
}

ISOLATED_TEST(an_end_comes_only_to_those_that_saw_the_begin)
{
	uint64_t id;

	AROUND("early", id = watch("A"); AROUND("x", prof_unsubscribe(id), watch("B")); PAIR("y"));
	assert_seen("A+x B+y B-y ");
}

ISOLATED_TEST(reentries_and_events_that_are_off_call_no_hooks, "PROF_EVENTS_OFF=off")
{
	watch("");
	AROUND("x", PAIR("x"); PAIR("off"); prof_pause(); PAIR("paused"));
	assert_seen("+x -x ");
}

ISOLATED_TEST(any_callback_may_be_missing)
{
	SUBSCRIBE(.arg = "A", .begin = note_begin);
	SUBSCRIBE(.arg = "B", .end = note_end);
	SUBSCRIBE(.arg = "C", .stage = note_stage);
	IN_STAGE("s", PAIR("x"); IN_STAGE("t", (void)0));
	assert_seen("C@s A+x B-x C@t C@s C@main ");
}

static struct prof_hook_info last;
static pthread_t last_caller;

static void copy_info(const struct prof_hook_info *info, void *arg)
{
	(void)arg;
	assert_int_equal(info->size, sizeof *info);
	assert_int_equal(info->version, PROF_HOOK_VERSION);
	last = *info;
	last_caller = pthread_self();
}

ISOLATED_TEST(a_callback_is_told_the_event_and_the_stage_in_which_it_started)
{
	SUBSCRIBE(.begin = copy_info, .end = copy_info, .stage = copy_info);
	PROF_STAGE_PUSH("setup");
	assert_int_equal(last.stage, prof_stage("setup"));
	assert_int_equal(last.event, 0);
	assert_null(last.name);
	assert_null(last.slot);

	AROUND("read", PROF_STAGE_POP());
	assert_int_equal(last.event, prof_event("read"));
	assert_string_equal(last.name, "read");
	assert_int_equal(last.stage, prof_stage("setup"));
	assert_string_equal(last.stage_name, "setup");
	assert_int_equal(last.thread, 0);
}

static void push_a_stage(void)
{
	IN_STAGE("own", assert_true(pthread_equal(last_caller, pthread_self())));
}

ISOLATED_TEST(other_threads_are_numbered_from_one_and_get_their_own_callbacks)
{
	SUBSCRIBE(.begin = copy_info, .stage = copy_info);
	for (uint64_t number = 1; number <= 4; number++) {
		on_threads(1, number % 2 ? solve : push_a_stage);
		assert_int_equal(last.thread, number);
	}
	solve();
	assert_int_equal(last.thread, 0);
}

static unsigned slots_checked;

static void fill_slot(const struct prof_hook_info *info, void *arg)
{
	assert_int_equal(*info->slot, 0);
	*info->slot = (uintptr_t)arg << 32 | (uint64_t)info->event;
}

static void check_slot(const struct prof_hook_info *info, void *arg)
{
	assert_int_equal(*info->slot, (uintptr_t)arg << 32 | (uint64_t)info->event);
	slots_checked++;
}

SCENARIO(slots_in_deep_and_overlapping_calls)
{
	for (uintptr_t i = 1; i <= MAX_SUBSCRIBERS; i++)
		SUBSCRIBE(.arg = (void *)i, .begin = fill_slot, .end = check_slot);
	REPEAT (2) {
		for (int i = 0; i < 100; i++)
			PROF_START(format("level %d", i));
		PROF_STOP("level 0");
		for (int i = 99; i > 0; i--)
			PROF_STOP(format("level %d", i));
	}
	assert_int_equal(slots_checked, 200 * MAX_SUBSCRIBERS);
}

TEST(each_subscriber_gets_its_own_slot_back_for_each_call)
{
	assert_problems(run_profiled(slots_in_deep_and_overlapping_calls).profile,
			"overlap:level 0=2");
}

ISOLATED_TEST(there_is_room_for_sixteen_subscribers)
{
	struct prof_hooks hooks = {.size = sizeof hooks};
	uint64_t id, refused;

	REPEAT (MAX_SUBSCRIBERS)
		id = watch("");
	assert_int_equal(prof_subscribe(&hooks, &refused), -ENOSPC);
	assert_int_equal(prof_unsubscribe(id), 0);
	assert_int_not_equal(watch(""), id);
	assert_int_equal(prof_unsubscribe(id), -ENOENT);
	assert_int_equal(prof_unsubscribe(UINT64_MAX), -ENOENT);
	assert_int_equal(prof_subscribe(NULL, &refused), -EINVAL);
}

ISOLATED_TEST(callbacks_beyond_the_given_size_are_not_read)
{
	struct prof_hooks hooks = {offsetof(struct prof_hooks, stage), "", note_begin, note_end,
				   note_stage};
	uint64_t id;

	assert_int_equal(prof_subscribe(&hooks, &id), 0);
	IN_STAGE("s", PAIR("x"));
	assert_seen("+x -x ");
	hooks.size = 0;
	assert_int_equal(prof_subscribe(&hooks, &id), -EINVAL);
}

static void call_prof(const struct prof_hook_info *info, void *arg)
{
	(void)info, (void)arg;
	IN_STAGE("hook", AROUND("in hook", PROF_FLOPS(1)));
	assert_true(info_of("in hook").calls > 0);
	assert_int_equal(prof_report("hook.json"), 0);
	errno = EDOM;
}

ISOLATED_TEST(a_callback_may_call_prof_which_calls_no_hooks_and_keeps_errno)
{
	SUBSCRIBE(.begin = call_prof, .end = call_prof, .stage = call_prof);
	watch("");
	errno = EXDEV;
	IN_STAGE("s", solve());
	assert_int_equal(errno, EXDEV);
	assert_seen("@s +solve +dot -dot -solve @main ");
	assert_calls("in hook", 6);
	assert_tree(profile_now(), "s", "solve(dot)");
}

static void unsubscribe_self(const struct prof_hook_info *info, void *id)
{
	note_begin(info, "once");
	assert_int_equal(prof_unsubscribe(*(uint64_t *)id), 0);
}

ISOLATED_TEST(a_callback_may_unsubscribe_itself)
{
	static uint64_t id;

	id = SUBSCRIBE(.arg = &id, .begin = unsubscribe_self, .end = unsubscribe_self);
	watch("");
	solve();
	assert_seen("once+solve +solve +dot -dot -solve ");
}

static void linger(const struct prof_hook_info *info, void *finished)
{
	(void)info;
	reach_step(1);
	usleep(50000);
	atomic_store((atomic_bool *)finished, true);
}

ISOLATED_TEST(unsubscribing_waits_for_a_callback_on_another_thread)
{
	static atomic_bool finished;
	uint64_t id = SUBSCRIBE(.arg = &finished, .begin = linger);
	pthread_t worker = start_thread(solve);

	await_step(1);
	assert_int_equal(prof_unsubscribe(id), 0);
	assert_true(atomic_load(&finished));
	join_thread(worker);
}

static void print_end(const struct prof_hook_info *info, void *arg)
{
	(void)arg;
	dprintf(STDOUT_FILENO, "%s ", info->name);
}

static void leave_two_open(void)
{
	PROF_START("outer");
	PROF_START("inner");
}

SCENARIO(leave_events_open)
{
	SUBSCRIBE(.end = print_end);
	on_threads(1, leave_two_open);
	PROF_START("process");
}

TEST(a_threads_exit_calls_end_hooks_and_the_processs_does_not)
{
	assert_string_equal(run_profiled(leave_events_open).run->out, "inner outer ");
}
