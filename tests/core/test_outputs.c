/* SPDX-License-Identifier: MIT */
/* Where reports go, and what happens when they cannot. */
#include "support/record.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

SCENARIO(work)
{
	REPEAT (WARM)
		PAIR("kernel");
}

TEST(the_default_is_a_text_report_on_stderr)
{
	const struct run *run = assert_success(run_scenario(work));

	assert_contains(run->err, "kernel");
	assert_string_equal(run->out, "");
	assert_string_equal(list_folder("."), "");
}

SCENARIO(print_and_work)
{
	printf("still in the buffer\n");
	work();
}

TEST(a_report_on_stdout_follows_the_programs_own_output)
{
	const struct run *run = run_scenario(print_and_work, .env = {"PROF_OUTPUT=stdout"});

	assert_ptr_equal(strstr(assert_success(run)->out, "still in the buffer\n"), run->out);
	assert_contains(run->out, "kernel");
	assert_string_equal(run->err, "");
}

TEST(each_output_of_a_list_is_written_in_the_format_of_its_extension)
{
	const struct run *run =
		run_scenario(work, .env = {"PROF_OUTPUT=a.txt,a.json,stderr,a.csv,a.folded"});

	assert_success(run);
	assert_string_equal(list_folder("."), "a.csv a.folded a.json a.txt");
	assert_string_equal(read_file("a.txt"), run->err);
	assert_int_equal(calls_in(load_profile("a.json"), "main", "kernel"), WARM);
	assert_contains(read_file("a.csv"), "main,kernel,");
	assert_contains(read_file("a.folded"), "main;kernel ");
}

TEST(a_path_may_hold_the_pid_the_rank_and_a_percent_sign)
{
	const struct run *run = run_scenario(work, .env = {"PROF_OUTPUT=%p-%r-%%p.json"});

	assert_string_equal(list_folder("."), format("%d-0-%%p.json", assert_quiet(run)->pid));
	assert_quiet(run_scenario(work, .env = {"PROF_OUTPUT=%r.json", "OMPI_COMM_WORLD_RANK=7"}));
	assert_quiet(run_scenario(work, .env = {"PROF_OUTPUT=%r.json", "PMI_RANK=12"}));
	assert_true(file_exists("7.json"));
	assert_true(file_exists("12.json"));
}

TEST(a_path_may_hold_the_host_the_start_and_any_variable)
{
	const char *date, *expected;
	char host[256];

	assert_quiet(run_scenario(work, .env = {"PROF_OUTPUT=run.json,%h_%t_%q{TASK_7}.csv",
						"PROF_TRACE=%q{TASK_7}.txt", "TASK_7=a 1.5,%p"}));
	assert_return_code(gethostname(host, sizeof host), errno);
	date = metadata_of(load_profile("run.json"), "date");
	expected = format("%s_%.4s%.2s%.5s%.2s%s_a 1.5,%%p.csv", host, date, date + 5, date + 8,
			  date + 14, date + 17);
	assert_contains(read_file(expected), "kernel");
	assert_contains(read_file("a 1.5,%p.txt"), "kernel");
}

TEST(what_only_looks_like_a_field_stays_as_it_is)
{
	assert_quiet(
		run_scenario(work, .env = {"PROF_OUTPUT=%q%q{}%q{a-b}%x%%q{A}%q{A.json", "A=1"}));
	assert_string_equal(list_folder("."), "%q%q{}%q{a-b}%x%q{A}%q{A.json");
}

TEST(a_variable_cannot_lead_into_another_folder)
{
	const char *output =
		"PROF_OUTPUT=out/%q{A}.json,out/%q{B}/b.json,out/.%q{C}/c.json,%q{D}.json";

	assert_success(run_shell("mkdir -p out/_. out/._"));
	assert_quiet(run_scenario(work, .env = {output, "A=../a", "B=..", "C=.", "D=out/d\n"}));
	assert_string_equal(list_folder("."), "out out_d_.json");
	assert_string_equal(list_folder("out"), "._ _. _._a.json");
	assert_string_equal(list_folder("out/_."), "b.json");
	assert_string_equal(list_folder("out/._"), "c.json");
}

TEST(an_unset_variable_is_named_once_and_costs_no_report)
{
	const struct run *run =
		run_scenario(work, .env = {"PROF_OUTPUT=%q{NO_TASK}.json,%q{NO_TASK}.csv"});
	json_t *profile = load_profile(format("unset.%d.json", assert_success(run)->pid));

	assert_warnings(run, 1);
	assert_contains(warnings(run), "NO_TASK");
	assert_contains(warnings(run), "not set");
	assert_problems(profile, "bad_setting:NO_TASK=1");
	assert_int_equal(calls_in(profile, "main", "kernel"), WARM);
	run = run_scenario(work, .env = {"PROF_OUTPUT=%q{EMPTY}/run.json", "EMPTY="});
	assert_contains(warnings(assert_success(run)), "/unset/run.");
	assert_contains(run->err, "kernel");
}

SCENARIO(report_by_step)
{
	work();
	setenv("STEP", "12", 1);
	assert_int_equal(prof_report("step%q{STEP}.json"), 0);
}

TEST(the_argument_of_prof_report_has_the_same_fields)
{
	assert_quiet(run_scenario(report_by_step, .env = {"PROF_OUTPUT=none", "PMI_RANK=3"}));
	assert_string_equal(list_folder("."), "step12.3.json");
}

SCENARIO(change_folder)
{
	assert_return_code(chdir("start"), errno);
	work();
	assert_return_code(chdir("../later"), errno);
	assert_int_equal(prof_set("output", "late.json"), 0);
	assert_return_code(chdir(".."), errno);
}

TEST(a_relative_path_is_fixed_when_prof_starts_or_when_it_is_set)
{
	assert_success(run_shell("mkdir start later"));
	assert_quiet(run_scenario(change_folder, .env = {"PROF_OUTPUT=run.json"}));
	assert_quiet(run_scenario(change_folder));
	assert_string_equal(list_folder("start"), "run.json");
	assert_string_equal(list_folder("later"), "late.json");
}

SCENARIO(work_in_an_odd_folder)
{
	assert_return_code(chdir("a,b%p"), errno);
	work();
}

TEST(the_working_directory_is_not_read_as_a_list_or_a_pattern)
{
	assert_return_code(mkdir("a,b%p", 0700), errno);
	assert_quiet(run_scenario(work_in_an_odd_folder, .env = {"PROF_OUTPUT=run.json"}));
	assert_string_equal(list_folder("a,b%p"), "run.json");
}

SCENARIO(report_midway)
{
	PROF_START("open");
	work();
	assert_int_equal(prof_report("mid.json,stdout"), 0);
	assert_false(file_exists("run.json"));
	assert_int_equal(prof_report(NULL), 0);
	assert_int_equal(calls_in(load_profile("run.json"), "main", "kernel"), WARM);
	work();
	PROF_STOP("open");
}

TEST(a_report_may_be_written_at_any_moment)
{
	struct profiled result = run_profiled(report_midway);
	json_t *midway = load_profile("mid.json");

	assert_contains(result.run->out, "kernel");
	assert_int_equal(calls_in(midway, "main", "kernel"), WARM);
	assert_true(has_flag(event_row(midway, "main", "open"), "open"));
	assert_problems(midway, "");
	assert_int_equal(calls_in(result.profile, "main", "kernel"), 2 * WARM);
	assert_int_equal(calls_in(result.profile, "main", "open"), 1);
}

SCENARIO(report_to_bad_places)
{
	work();
	assert_int_equal(prof_report("report.doc"), -EINVAL);
	assert_int_equal(prof_report("missing/a.json,good.json"), -ENOENT);
}

TEST(a_failed_report_returns_the_cause_and_writes_the_other_outputs)
{
	struct profiled result = run_profiled(report_to_bad_places);

	assert_contains(warnings(result.run), "report.doc");
	assert_contains(warnings(result.run), "missing/a.json");
	assert_contains(text_of(find_problem(result.profile, "output_failed", NULL), "name"),
			"missing/a.json");
	assert_string_equal(list_folder("."), "good.json run.json");
}

SCENARIO(mark_the_start)
{
	prof_init(NULL, NULL);
	fputs("started\n", stderr);
	work();
}

static void assert_early_warning_and_fallback(const struct run *run, const char *path, int error)
{
	const char *later = strstr(assert_success(run)->err, "started\n");

	assert_contains(later, "kernel");
	assert_contains(format("%.*s", (int)(later - run->err), run->err), path);
	assert_contains(warnings(run), strerror(error));
}

TEST(a_missing_folder_is_warned_of_at_once_and_the_report_goes_to_stderr)
{
	assert_early_warning_and_fallback(
		run_scenario(mark_the_start, .env = {"PROF_OUTPUT=missing/run.json"}),
		"missing/run.json", ENOENT);
	assert_string_equal(list_folder("."), "");
}

SCENARIO(start_without_privilege)
{
	/* Permissions do not bind root. LeakSanitizer needs the process to stay dumpable. */
	if (geteuid() == 0) {
		assert_return_code(setuid(65534), errno);
		prctl(PR_SET_DUMPABLE, 1);
	}
	mark_the_start();
}

TEST(so_is_a_read_only_folder)
{
	assert_success(run_shell("chmod 755 . && mkdir -m 555 locked"));
	assert_early_warning_and_fallback(
		run_scenario(start_without_privilege, .env = {"PROF_OUTPUT=locked/run.json"}),
		"locked/run.json", EACCES);
}

SCENARIO(make_the_folder_after_finalize)
{
	work();
	assert_int_equal(prof_finalize(), -ENOENT);
	assert_return_code(mkdir("late", 0700), errno);
}

TEST(a_file_that_failed_at_finalize_is_tried_again_at_exit)
{
	const struct run *run =
		run_scenario(make_the_folder_after_finalize, .env = {"PROF_OUTPUT=late/run.json"});

	assert_lacks(assert_success(run)->err, "kernel");
	assert_int_equal(calls_in(load_profile("late/run.json"), "main", "kernel"), WARM);
}

TEST(the_fallback_does_not_repeat_a_report_that_is_on_stderr_anyway)
{
	size_t once = occurrences(run_scenario(work)->err, "kernel");

	assert_occurs(run_scenario(work, .env = {"PROF_OUTPUT=no/a.json,stderr,no/b.csv"})->err,
		      "kernel", once);
}

/* The limit stands in for a full disk: a write fails midway. It also raises SIGXFSZ. */
SCENARIO(outgrow_the_file_size_limit)
{
	const struct rlimit limit = {128 << 10, 128 << 10};

	for (int i = 0; i < 1000; i++)
		PAIR(format("kernel %d", i));
	assert_return_code(setrlimit(RLIMIT_FSIZE, &limit), errno);
	assert_int_equal(prof_finalize(), -EFBIG);
	exit(7);
}

TEST(a_write_that_fails_midway_keeps_the_old_file_and_raises_no_signal)
{
	const struct run *run;

	write_file("run.json", "the last good run");
	run = run_scenario(outgrow_the_file_size_limit, .env = {"PROF_OUTPUT=run.json"});
	assert_status(run, 7);
	assert_string_equal(read_file("run.json"), "the last good run");
	assert_string_equal(list_folder("."), "run.json");
	assert_contains(warnings(run), strerror(EFBIG));
	assert_contains(run->err, "kernel ");
}

TEST(a_folder_in_the_files_place_is_left_alone)
{
	assert_return_code(mkdir("run.json", 0700), errno);
	assert_contains(assert_success(run_scenario(work, .env = {"PROF_OUTPUT=run.json"}))->err,
			"kernel");
	assert_string_equal(list_folder("."), "run.json");
	assert_string_equal(list_folder("run.json"), "");
}

SCENARIO(work_with_a_umask)
{
	umask(027);
	work();
}

TEST(a_new_file_gets_the_permissions_of_the_umask)
{
	struct stat status;

	run_profiled(work_with_a_umask);
	assert_return_code(stat("run.json", &status), errno);
	assert_int_equal(status.st_mode & 0777, 0640);
}
