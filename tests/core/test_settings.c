/* SPDX-License-Identifier: MIT */
/* Settings, from prof_set, the environment and arguments. */
#include "support/process.h"
#include "support/record.h"

#include <signal.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Prints prof_init's result and the arguments that it left. */
SCENARIO(program)
{
	printf("%d", prof_init(&scenario_argc, &scenario_argv));
	for (int i = 1; i < scenario_argc; i++)
		printf(" %s", scenario_argv[i]);
	assert_null(scenario_argv[scenario_argc]);
	PAIR("work");
}

SCENARIO(program_with_defaults)
{
	assert_int_equal(prof_set("output", "first.json"), 0);
	assert_int_equal(prof_set("output", "code.json"), 0);
	program();
}

static void assert_only_file(const struct run *run, const char *name)
{
	assert_success(run);
	assert_string_equal(list_folder("."), name);
	assert_int_equal(calls_in(load_profile(name), "main", "work"), 1);
	assert_return_code(remove(name), errno);
}

TEST(arguments_beat_the_environment_which_beats_prof_set_and_the_last_wins)
{
	assert_only_file(run_scenario(program_with_defaults), "code.json");
	assert_only_file(run_scenario(program_with_defaults, .env = {"PROF_OUTPUT=env.json"}),
			 "env.json");
	assert_only_file(run_scenario(program_with_defaults, .env = {"PROF_OUTPUT=env.json"},
				      .args = {"--prof-output=one.json", "--prof-output=two.json"}),
			 "two.json");
}

TEST(an_empty_variable_counts_as_unset)
{
	const struct run *run =
		run_scenario(program_with_defaults, .env = {"PROF_OUTPUT=", "PROF_ENABLE="});

	assert_only_file(run, "code.json");
	assert_string_equal(run->err, "");
}

SCENARIO(set_output_late)
{
	program();
	assert_int_equal(prof_set("output", "late.json"), 0);
}

TEST(a_late_prof_set_is_still_only_a_default)
{
	assert_only_file(run_scenario(set_output_late), "late.json");
	assert_only_file(run_scenario(set_output_late, .args = {"--prof-output=arg.json"}),
			 "arg.json");
}

TEST(init_removes_its_arguments_up_to_a_double_dash)
{
	const struct run *run = run_scenario(
		program, .args = {"-n", "--prof-output=none", "--profile", "--prof-strict", "",
				  "--prof", "--", "--prof-output=kept.json"});

	assert_string_equal(run->out, "0 -n --profile  --prof -- --prof-output=kept.json");
	assert_string_equal(run->err, "");
	assert_string_equal(list_folder("."), "");
}

TEST(help_lists_every_setting_on_stderr)
{
	static const char *const names[] = {"output", "enable",     "strict",
					    "clock",  "events-off", "classes-off"};
	const struct run *run =
		run_scenario(program, .env = {"PROF_OUTPUT=none"}, .args = {"--prof-help"});

	assert_string_equal(assert_success(run)->out, "0");
	for (size_t i = 0; i < LENGTH(names); i++)
		assert_contains(run->err, format("--prof-%s", names[i]));
}

TEST(a_dash_in_a_name_is_an_underscore_in_the_environment)
{
	assert_tree(run_profiled(program, .env = {"PROF_EVENTS_OFF=w*"}).profile, "main", "");
	assert_tree(run_profiled(program, .args = {"--prof-events-off=w*"}).profile, "main", "");
}

TEST(a_boolean_has_four_spellings_each_way)
{
	static const char *const on[] = {"1", "yes", "true", "on"};
	static const char *const off[] = {"0", "no", "false", "off"};

	for (size_t i = 0; i < LENGTH(on); i++) {
		const struct run *run =
			run_scenario(program, .env = {format("PROF_ENABLE=%s", on[i])});

		assert_contains(run->err, "work");
		assert_lacks(run->err, "PROF_ENABLE");
		run = run_scenario(program, .env = {format("PROF_ENABLE=%s", off[i])});
		assert_string_equal(assert_success(run)->err, "");
	}
}

SCENARIO(stray_stop)
{
	prof_init(&scenario_argc, &scenario_argv);
	PROF_STOP("stray");
}

TEST(a_boolean_argument_with_no_value_is_on)
{
	assert_status(run_scenario(stray_stop, .args = {"--prof-strict"}), 128 + SIGABRT);
	assert_success(
		run_scenario(stray_stop, .env = {"PROF_STRICT=1"}, .args = {"--prof-strict=0"}));
}

SCENARIO(misuse_everything)
{
	REPEAT (WARM) {
		PROF_SCOPE("scope");
		PROF_STOP("stray");
		PROF_STAGE_POP();
		PROF_FLOPS(-1);
		PROF_ATTR_END("key");
		PROF_START("open");
	}
	assert_int_equal(prof_report("now.json"), -ENOTSUP);
	assert_int_equal(prof_finalize(), 0);
}

SCENARIO(disable_in_code)
{
	assert_int_equal(prof_set("enable", "0"), 0);
	misuse_everything();
}

TEST(when_disabled_prof_records_and_writes_nothing)
{
	assert_quiet(run_scenario(misuse_everything,
				  .env = {"PROF_ENABLE=0", "PROF_OUTPUT=run.json,stdout"}));
	assert_quiet(run_scenario(disable_in_code));
	assert_string_equal(run_scenario(program, .args = {"--prof-enable=0", "x"})->out, "0 x");
	assert_string_equal(run_scenario(program, .args = {"--prof-enable=0"})->err, "");
	assert_string_equal(list_folder("."), "");
}

SCENARIO(bad_settings_in_code)
{
	assert_int_equal(prof_set("output", "good.json"), 0);
	assert_int_equal(prof_set("colour", "blue"), -ENOENT);
	assert_int_equal(prof_set("output", "other.json,bad.doc"), -EINVAL);
	assert_int_equal(prof_set("strict", "perhaps"), -EINVAL);
	assert_int_equal(prof_set("clock", "sundial"), -EINVAL);
	PAIR("work");
}

TEST(a_bad_setting_is_named_and_the_earlier_value_stays)
{
	static const char *const words[] = {"colour", "bad.doc", "perhaps", "sundial"};
	const struct run *run = assert_success(run_scenario(bad_settings_in_code));

	assert_warnings(run, LENGTH(words));
	for (size_t i = 0; i < LENGTH(words); i++)
		assert_contains(warnings(run), words[i]);
	assert_problems(load_profile("good.json"), "bad_setting:clock=1 bad_setting:colour=1 "
						   "bad_setting:output=1 bad_setting:strict=1");
	assert_only_file(run, "good.json");
}

SCENARIO(null_settings)
{
	assert_int_equal(prof_set(NULL, "1"), -EINVAL);
	assert_int_equal(prof_set("output", NULL), -EINVAL);
	assert_int_equal(prof_init(NULL, &scenario_argv), 0);
	assert_int_equal(prof_init(&scenario_argc, NULL), 0);
	PAIR("work");
}

TEST(null_pointers_set_nothing)
{
	assert_int_equal(calls_in(run_profiled(null_settings).profile, "main", "work"), 1);
}

TEST(bad_variables_are_named_and_are_no_misuse)
{
	struct profiled result =
		run_profiled(program, .env = {"PROF_OUPTUT=x.json", "PROF_ENABLE=maybe",
					      "PROF_STRICT=1", "PROFILE=1"});

	assert_warnings(result.run, 2);
	assert_contains(warnings(result.run), "PROF_OUPTUT");
	assert_contains(warnings(result.run), "PROF_ENABLE");
	assert_non_null(find_problem(result.profile, "bad_setting", NULL));
	assert_int_equal(calls_in(result.profile, "main", "work"), 1);
}

TEST(init_returns_its_first_error_and_goes_on)
{
	const struct run *run =
		run_scenario(program, .args = {"--prof-colour=blue", "x", "--prof-clock=sundial",
					       "--prof-output=arg.json"});

	assert_string_equal(run->out, format("%d x", -ENOENT));
	assert_warnings(run, 2);
	assert_contains(warnings(run), "--prof-colour");
	assert_contains(warnings(run), "--prof-clock");
	assert_only_file(run, "arg.json");
}

SCENARIO(settings_too_late)
{
	PAIR("work");
	assert_int_equal(prof_set("enable", "0"), -EBUSY);
	assert_int_equal(prof_init(&scenario_argc, &scenario_argv), -EBUSY);
	PAIR("work");
}

TEST(enable_and_clock_are_fixed_once_prof_has_started)
{
	struct profiled result =
		run_profiled(settings_too_late, .args = {"--prof-clock=monotonic"});

	assert_warnings(result.run, 2);
	assert_contains(warnings(result.run), "enable");
	assert_contains(warnings(result.run), "clock");
	assert_int_equal(length_of(result.profile, "problems"), 2);
	assert_int_equal(calls_in(result.profile, "main", "work"), 2);
}

/* A sanitizer cannot read its options or inspect threads in such a process. */
#if !SANITIZED
SCENARIO(privileged_program)
{
	assert_true(getauxval(AT_SECURE));
	program_with_defaults();
}

/* To the kernel and the C library, an exec with unequal ids is that of a set-ID program. */
SCENARIO(gain_a_group)
{
	assert_return_code(setegid(getgid() + 1), errno);
	exec_scenario(privileged_program);
}

TEST(a_set_id_program_ignores_the_environment_and_arguments)
{
	if (geteuid() != 0)
		skip_for_lack_of("root, to start a set-ID process");
	assert_only_file(run_scenario(gain_a_group, .env = {"PROF_OUTPUT=env.json"},
				      .args = {"--prof-output=arg.json"}),
			 "code.json");
}
#endif
