/* SPDX-License-Identifier: MIT */
/* One whole report, whichever thread exits, and wherever stderr has gone. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#include <err.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#define BANNER "Profile of "
#define TWO_AT_ONCE "a sanitizer's own work at exit is not for two threads at once"

enum {
	OWN_STATUS = 7
};

static void need_imports(void)
{
	skip_if(!is_dynamic(), "a static program has no imports to lead through prof");
}

static void exit_together(void)
{
	PAIR("kernel");
	meet();
	exit(OWN_STATUS);
}

SCENARIO(exit_on_all_threads)
{
	on_threads(4, exit_together);
}

static void exit_first(void)
{
	exit(0);
}

SCENARIO(return_from_main_while_a_thread_exits)
{
	for (int i = 0; i < 5000; i++)
		PAIR(format("%d", i));
	start_thread(exit_first);
	while (!file_exists("first.json"))
		continue;
}

static void fail_together(void)
{
	PAIR("kernel");
	meet();
	errx(OWN_STATUS, "bad input");
}

SCENARIO(fail_on_all_threads)
{
	on_threads(4, fail_together);
}

static void exit_at_the_step(void)
{
	await_step(1);
	exit(0);
}

SCENARIO(return_from_main_as_a_thread_exits)
{
	start_thread(exit_at_the_step);
	PAIR("kernel");
	reach_step(1);
}

TEST(a_return_from_main_together_with_an_exit_gives_one_whole_report)
{
	need_imports();
	skip_if(!ON_GLIBC, "musl lets only one thread exit");
	skip_if(SANITIZED, TWO_AT_ONCE);
	REPEAT (60)
		assert_occurs(assert_success(run_scenario(return_from_main_as_a_thread_exits))->err,
			      "Top events", 1);
}

TEST(threads_that_all_exit_give_one_whole_report)
{
	need_imports();
	skip_if(SANITIZED, TWO_AT_ONCE);
	for (int i = 0; i < 60; i++) {
		const struct run *run =
			run_scenario(i % 2 ? exit_on_all_threads : fail_on_all_threads,
				     .env = {"PROF_OUTPUT=run.json,stderr"});

		assert_occurs(assert_status(run, OWN_STATUS)->err, BANNER, 1);
		assert_int_equal(calls_in(load_profile("run.json"), "main", "kernel"), 4);
		assert_string_equal(list_folder("."), "run.json");
		unlink("run.json");
	}
}

TEST(a_return_from_main_that_overtakes_another_threads_exit_gives_the_report)
{
	skip_if(!ON_GLIBC, "musl lets only one thread exit");
	skip_if(SANITIZED, TWO_AT_ONCE);
	assert_quiet(run_scenario(return_from_main_while_a_thread_exits,
				  .env = {"PROF_OUTPUT=first.json,a.html,run.json"}));
	assert_int_equal(length_of(load_profile("run.json"), "events"), 5000);
}

static void record_and_err(void)
{
	PAIR("kernel");
	PROF_STOP("typo");
	(void)fprintf(stderr, "own line\n");
}

SCENARIO(reopen_stderr)
{
	assert_non_null(freopen("log", "w", stderr));
	record_and_err();
}

static void put_on_stderr(const char *path)
{
	assert_return_code(dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO),
			   errno);
}

SCENARIO(duplicate_a_log_after_the_start)
{
	prof_init(NULL, NULL);
	put_on_stderr("log");
	record_and_err();
}

TEST(the_report_and_the_warnings_follow_stderr_to_a_log)
{
	void (*const scenarios[])(void) = {reopen_stderr, duplicate_a_log_after_the_start};

	need_imports();
	for (size_t i = 0; i < LENGTH(scenarios); i++) {
		const char *log;

		assert_quiet(run_scenario(scenarios[i]));
		log = read_file("log");
		assert_contains(log, "prof: stray_stop \"typo\"");
		assert_contains(log, "own line\n" BANNER);
		assert_string_equal(list_folder("."), "log");
	}
}

SCENARIO(give_descriptor_2_to_data)
{
	close(STDERR_FILENO);
	assert_int_equal(open("data", O_WRONLY | O_CREAT, 0600), STDERR_FILENO);
	PROF_STOP("typo");
}

SCENARIO(close_stderr)
{
	PROF_STOP("typo");
	close(STDERR_FILENO);
}

SCENARIO(become_a_daemon)
{
	put_on_stderr("/dev/null");
	PROF_STOP("typo");
}

TEST(without_a_stderr_the_report_goes_to_a_file)
{
	void (*const scenarios[])(void) = {give_descriptor_2_to_data, close_stderr,
					   become_a_daemon};

	for (size_t i = 0; i < LENGTH(scenarios); i++) {
		const struct run *run = assert_success(run_scenario(scenarios[i]));
		const char *report = read_file(format("prof.%d.txt", run->pid));

		assert_contains(report, BANNER);
		assert_contains(report, "stray_stop \"typo\"");
	}
	assert_string_equal(read_file("data"), "");
}

static void in_worker(void (*body)(void))
{
	pid_t child = fork();

	if (!child) {
		body();
		_exit(0);
	}
	assert_int_equal(waitpid(child, NULL, 0), child);
}

static void work(void)
{
	PAIR("work");
}

static void do_nothing(void)
{
}

static void work_and_finalize(void)
{
	work();
	prof_finalize();
}

static void have_a_worker(void)
{
	in_worker(work);
}

static void stop_the_parents_event(void)
{
	PROF_STOP("spawn");
}

SCENARIO(fork_workers)
{
	AROUND("spawn", in_worker(stop_the_parents_event));
	in_worker(work);
	PAIR("parent");
	in_worker(work);
	in_worker(have_a_worker);
	in_worker(do_nothing);
	in_worker(work_and_finalize);
	in_child(work);
}

TEST(the_parent_counts_the_children_that_recorded_and_left_no_report)
{
	struct profiled result = run_profiled(fork_workers);

	assert_problems(result.profile, "uncounted:fork=3");
	assert_warnings(result.run, 1);
	assert_contains(result.run->err, "\"fork\": 3 forked children");
}
