/* SPDX-License-Identifier: MIT */
/* When prof starts, and when it writes. */
#include "support/record.h"

#include <unistd.h>

static void work(void)
{
	PAIR("work");
}

/* Each text report names the event as often as any other does. */
SCENARIO(no_init_or_finalize)
{
	work();
}

static void assert_one_quiet_report(const struct run *run)
{
	const struct run *model = assert_success(run_scenario(no_init_or_finalize));

	assert_contains(model->err, "\n  work ");
	assert_occurs(assert_success(run)->err, "\n  work ", occurrences(model->err, "\n  work "));
	assert_warnings(run, 0);
	assert_string_equal(run->out, "");
}

SCENARIO(library_and_application)
{
	assert_int_equal(prof_init(&scenario_argc, &scenario_argv), 0);
	assert_int_equal(prof_init(NULL, NULL), 0);
	work();
	assert_int_equal(prof_finalize(), 0);
	assert_false(file_exists("run.json"));
	work();
	assert_int_equal(prof_finalize(), 0);
	if (getenv("PROF_OUTPUT"))
		assert_int_equal(calls_in(load_profile("run.json"), "main", "work"), 2);
}

TEST(init_and_finalize_nest_and_the_outermost_writes_the_files)
{
	assert_one_quiet_report(run_scenario(library_and_application));
	assert_quiet(run_profiled(library_and_application).run);
}

SCENARIO(finalize_thrice)
{
	work();
	REPEAT (3)
		assert_int_equal(prof_finalize(), 0);
}

TEST(extra_finalizes_make_no_extra_report)
{
	assert_one_quiet_report(run_scenario(finalize_thrice));
}

SCENARIO(finalize_and_vanish)
{
	work();
	PROF_START("open");
	assert_int_equal(prof_finalize(), 0);
	_exit(0);
}

TEST(finalize_alone_writes_files_but_no_stream_and_cuts_open_events)
{
	json_t *profile;

	assert_quiet(run_scenario(finalize_and_vanish, .env = {"PROF_OUTPUT=stderr,run.json"}));
	profile = load_profile("run.json");
	assert_int_equal(calls_in(profile, "main", "open"), 1);
	assert_true(has_flag(event_row(profile, "main", "open"), "open"));
	assert_false(has_flag(event_row(profile, "main", "work"), "open"));
	assert_problems(profile, "");
}

SCENARIO(record_after_finalize)
{
	REPEAT (WARM)
		work();
	AROUND("across", prof_finalize());
	REPEAT (WARM)
		work();
}

TEST(files_are_replaced_at_exit_if_more_was_recorded)
{
	json_t *profile = run_profiled(record_after_finalize).profile;

	assert_int_equal(calls_in(profile, "main", "work"), 2 * WARM);
	assert_int_equal(calls_in(profile, "main", "across"), 1);
	assert_false(has_flag(event_row(profile, "main", "across"), "open"));
	assert_problems(profile, "");
}

SCENARIO(flops_after_finalize)
{
	PROF_FLOPS(1);
	prof_finalize();
	PROF_FLOPS(1);
}

TEST(work_alone_after_finalize_is_more)
{
	assert_real_equal(real_of(totals(run_profiled(flops_after_finalize).profile), "flops"), 2);
}

SCENARIO(move_the_file_after_finalize)
{
	work();
	assert_int_equal(prof_finalize(), 0);
	assert_calls("work", 1);
	assert_return_code(rename("run.json", "moved.json"), errno);
}

TEST(files_are_left_alone_at_exit_if_nothing_more_was_recorded)
{
	assert_quiet(run_scenario(move_the_file_after_finalize, .env = {"PROF_OUTPUT=run.json"}));
	assert_string_equal(list_folder("."), "moved.json");
}

SCENARIO(prepare_only)
{
	uint64_t id;

	assert_int_equal(prof_set("strict", "1"), 0);
	assert_int_equal(prof_set_class(prof_event("work"), "class"), 0);
	assert_true(prof_stage("stage") > 0);
	assert_int_equal(prof_switch_class("class", 0), 0);
	assert_int_equal(prof_switch_events("work", 1), 0);
	assert_int_equal(prof_set_metadata("key", "value"), 0);
	assert_int_equal(
		prof_subscribe(&(struct prof_hooks){.size = sizeof(struct prof_hooks)}, &id), 0);
	assert_int_equal(prof_set("clock", "monotonic"), 0);
}

TEST(preparing_does_not_start_prof)
{
	assert_quiet(run_scenario(prepare_only, .env = {"PROF_OUTPUT=stderr,run.json"}));
	assert_string_equal(list_folder("."), "");
}

SCENARIO(make_one_call)
{
	const char *call = scenario_argv[1];

	if (strcmp(call, "init") == 0)
		prof_init(NULL, NULL);
	else if (strcmp(call, "flops") == 0)
		PROF_FLOPS(1);
	else if (strcmp(call, "stage") == 0)
		PROF_STAGE_PUSH("stage");
	else if (strcmp(call, "query") == 0)
		run_info();
	else if (strcmp(call, "pause") == 0)
		prof_pause();
	else if (strcmp(call, "reset") == 0)
		prof_reset();
	else
		prof_report("none");
}

TEST(any_other_call_starts_prof)
{
	static const char *const calls[] = {"init",  "flops", "stage", "query",
					    "pause", "reset", "report"};

	for (size_t i = 0; i < LENGTH(calls); i++) {
		struct profiled result = run_profiled(make_one_call, .args = {calls[i]});

		assert_quiet(result.run);
		assert_int_equal(count_of(result.profile, "ranks"), 1);
	}
}

static void exit_handler(void)
{
	PAIR("in_exit_handler");
	fputs("handler\n", stderr);
}

__attribute__((constructor)) static void constructor(void)
{
	if (!getenv("RECORD_OUTSIDE_MAIN"))
		return;
	/* Registered before prof starts, so it runs after any handler that prof registers. */
	assert_int_equal(atexit(exit_handler), 0);
	PAIR("in_constructor");
}

__attribute__((destructor)) static void destructor(void)
{
	if (!getenv("RECORD_OUTSIDE_MAIN"))
		return;
	PAIR("in_destructor");
	fputs("destructor\n", stderr);
}

TEST(the_report_follows_the_programs_exit_handlers_and_destructors)
{
	static const char own_lines[] = "handler\ndestructor\n";
	const struct run *run =
		run_scenario(no_init_or_finalize,
			     .env = {"RECORD_OUTSIDE_MAIN=1", "PROF_OUTPUT=stderr,run.json"});

	assert_true(strlen(assert_success(run)->err) > strlen(own_lines));
	assert_memory_equal(run->err, own_lines, strlen(own_lines));
	assert_tree(load_profile("run.json"), "main",
		    "in_constructor in_destructor in_exit_handler work");
}
