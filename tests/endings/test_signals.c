/* SPDX-License-Identifier: MIT */
/* A signal that ends the process gives the profile so far, and changes nothing else. */
#include "base/system.h"
#include "programs/storm.h"
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define TO_FILE "PROF_OUTPUT=run.json"
#define BY(signal) (128 + (signal))

enum {
	OWN_STATUS = 7
};

/* A shell that starts the tests in the background has them ignore SIGINT. */
__attribute__((constructor)) static void heed_interrupts(void)
{
	if (!getenv(SCENARIO_VARIABLE))
		(void)signal(SIGINT, SIG_DFL);
}

static int given_number(void)
{
	return (int)strtol(scenario_argv[1], NULL, 10);
}

static void wait_in_an_event(void)
{
	PROF_START("waiting");
	reach_step(1);
	for (;;)
		pause();
}

static void record_and_signal(int number)
{
	REPEAT (WARM)
		AROUND("kernel", PROF_FLOPS(2));
	start_thread(wait_in_an_event);
	await_step(1);
	printf("never flushed");
	AROUND("outer", AROUND("inner", kill(getpid(), number)));
}

SCENARIO(get_a_signal)
{
	record_and_signal(given_number());
}

static void assert_unfinished(const json_t *profile, const char *fate)
{
	assert_problems(profile, "unfinished:=1 unfinished:inner=1 unfinished:waiting=1");
	assert_contains(text_of(find_problem(profile, "unfinished", ""), "message"), fate);
	assert_int_equal(calls_in(profile, "main", "kernel"), WARM);
	assert_real_equal(real_of(totals(profile), "flops"), 2 * WARM);
	assert_false(has_flag(event_row(profile, "main", "kernel"), "open"));
	assert_true(has_flag(tree_node(profile, "main", "outer"), "open"));
	assert_true(has_flag(tree_node(profile, "main", "outer/inner"), "open"));
	assert_true(has_flag(tree_node(profile, "main", "waiting"), "open"));
}

TEST(each_signal_gives_the_open_events_of_every_thread_and_then_ends_the_process)
{
	const int numbers[] = {SIGTERM, SIGINT, SIGXCPU};
	const char *const names[] = {"SIGTERM", "SIGINT", "SIGXCPU"};

	for (size_t i = 0; i < LENGTH(numbers); i++) {
		const struct run *run = run_scenario(get_a_signal, .env = {TO_FILE},
						     .args = {format("%d", numbers[i])});

		assert_string_equal(assert_status(run, BY(numbers[i]))->out, "");
		assert_unfinished(load_profile("run.json"), names[i]);
		assert_string_equal(list_folder("."), "run.json");
		unlink("run.json");
	}
}

TEST(by_default_the_report_is_on_stderr_and_says_that_it_is_unfinished)
{
	const struct run *run = run_scenario(get_a_signal, .args = {"15"});

	assert_occurs(assert_status(run, BY(SIGTERM))->err, "Unfinished profile of ", 1);
}

TEST(the_trace_and_the_samples_so_far_are_kept_too)
{
	assert_status(
		run_scenario(get_a_signal, .args = {"15"},
			     .env = {TO_FILE, "PROF_TRACE=trace.json", "PROF_SAMPLE_HZ=1000"}),
		BY(SIGTERM));
	assert_unfinished(load_profile("run.json"), "SIGTERM");
	assert_true(occurrences(read_file("trace.json"), "\"kernel\"") >= WARM);
}

SCENARIO(use_up_the_processor_time)
{
	assert_return_code(setrlimit(RLIMIT_CPU, &(struct rlimit){1, 100}), errno);
	for (;;)
		PAIR("kernel");
}

TEST(the_kernels_limit_on_processor_time_gives_a_profile)
{
	assert_status(run_scenario(use_up_the_processor_time, .env = {TO_FILE}), BY(SIGXCPU));
	assert_true(calls_in(load_profile("run.json"), "main", "kernel") > 1000);
}

static bool kernel_says_caught(int number)
{
	char status[8192];
	const char *line;

	profi_read_kernel_file("/proc/self/status", status, sizeof status);
	line = strstr(status, "SigCgt:");
	assert_non_null(line);
	return strtoull(line + strlen("SigCgt:"), NULL, 16) >> (number - 1) & 1;
}

SCENARIO(find_no_handler)
{
	assert_true(emulator() || !kernel_says_caught(SIGTERM));
	record_and_signal(SIGTERM);
}

SCENARIO(turn_signals_off_later)
{
	PAIR("kernel");
	assert_true(kernel_says_caught(SIGTERM));
	assert_int_equal(prof_set("signals", "0"), 0);
	find_no_handler();
}

TEST(the_setting_leaves_the_signals_alone)
{
	assert_status(run_scenario(find_no_handler, .env = {TO_FILE, "PROF_SIGNALS=0"}),
		      BY(SIGTERM));
	assert_status(run_scenario(find_no_handler, .env = {TO_FILE, "PROF_ENABLE=0"}),
		      BY(SIGTERM));
	assert_status(run_scenario(turn_signals_off_later, .env = {TO_FILE}), BY(SIGTERM));
	assert_string_equal(list_folder("."), "");
}

SCENARIO(get_a_signal_before_prof_starts)
{
	kill(getpid(), SIGTERM);
}

TEST(a_process_in_which_prof_never_started_writes_nothing)
{
	assert_string_equal(
		assert_status(run_scenario(get_a_signal_before_prof_starts), BY(SIGTERM))->err, "");
}

static volatile sig_atomic_t handled;
static struct sigaction earlier;

/* As a library that is polite to others does. */
static void handle_and_pass_on(int number)
{
	handled++;
	if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN)
		earlier.sa_handler(number);
}

static void install(void (*handler)(int))
{
	assert_return_code(sigaction(SIGTERM, &(struct sigaction){.sa_handler = handler}, &earlier),
			   errno);
}

static void survive_a_signal(void)
{
	AROUND("kernel", assert_int_equal(raise(SIGTERM), 0));
	assert_int_equal(handled, 1);
}

SCENARIO(handle_it_from_before_the_start)
{
	install(handle_and_pass_on);
	survive_a_signal();
}

SCENARIO(handle_it_from_after_the_start)
{
	prof_init(NULL, NULL);
	install(handle_and_pass_on);
	survive_a_signal();
}

SCENARIO(ignore_it)
{
	AROUND("kernel", assert_int_equal(raise(SIGTERM), 0));
}

SCENARIO(inherit_that_it_is_ignored)
{
	(void)signal(SIGTERM, SIG_IGN);
	exec_scenario(ignore_it);
}

TEST(the_programs_own_action_holds_and_the_run_finishes)
{
	void (*const scenarios[])(void) = {handle_it_from_before_the_start,
					   handle_it_from_after_the_start,
					   inherit_that_it_is_ignored};

	for (size_t i = 0; i < LENGTH(scenarios); i++) {
		json_t *profile = run_profiled(scenarios[i]).profile;

		assert_problems(profile, "");
		assert_int_equal(calls_in(profile, "main", "kernel"), 1);
	}
}

/* Python, for one, installs its handler only in place of the default. */
SCENARIO(look_and_restore)
{
	prof_init(NULL, NULL);
	install(handle_and_pass_on);
	assert_true(earlier.sa_handler == SIG_DFL);
	assert_return_code(sigaction(SIGTERM, &earlier, NULL), errno);
	assert_true(signal(SIGTERM, SIG_IGN) == SIG_DFL);
	assert_true(signal(SIGTERM, SIG_DFL) == SIG_IGN);
	record_and_signal(SIGTERM);
}

TEST(the_program_sees_the_default_action_and_can_put_it_back)
{
	skip_if(!is_dynamic(), "a static program has no imports to lead through prof");
	assert_status(run_scenario(look_and_restore, .env = {TO_FILE}), BY(SIGTERM));
	assert_unfinished(load_profile("run.json"), "SIGTERM");
}

static void clean_up_and_die(int number)
{
	sigaction(number, &earlier, NULL);
	(void)raise(number);
}

SCENARIO(pass_it_on_by_raising_it_again)
{
	install(clean_up_and_die);
	record_and_signal(SIGTERM);
}

TEST(a_handler_that_restores_the_default_and_raises_again_gives_the_profile)
{
	assert_status(run_scenario(pass_it_on_by_raising_it_again, .env = {TO_FILE}), BY(SIGTERM));
	assert_unfinished(load_profile("run.json"), "SIGTERM");
}

static void exit_once_there_is_a_file(void)
{
	while (!file_exists("first.json"))
		continue;
	_exit(OWN_STATUS);
}

static void record_many_names(void)
{
	for (int i = 0; i < 5000; i++) {
		char name[16];

		(void)snprintf(name, sizeof name, "%d", i);
		PAIR(name);
	}
}

SCENARIO(have_a_thread_that_would_exit_meanwhile)
{
	record_many_names();
	start_thread(exit_once_there_is_a_file);
	(void)raise(SIGTERM);
}

TEST(other_threads_get_no_further_while_the_profile_is_written)
{
	assert_status(run_scenario(have_a_thread_that_would_exit_meanwhile,
				   .env = {"PROF_OUTPUT=first.json,a.csv,a.html,run.json"}),
		      BY(SIGTERM));
	assert_int_equal(length_of(load_profile("run.json"), "events"), 5000);
}

static void signal_once_there_is_a_file(void)
{
	while (!file_exists("first.json"))
		continue;
	kill(getpid(), SIGTERM);
}

SCENARIO(get_a_signal_during_the_report_at_exit)
{
	record_many_names();
	start_thread(signal_once_there_is_a_file);
}

TEST(a_report_at_exit_is_finished_before_a_signal_takes_effect)
{
	const struct run *run =
		run_scenario(get_a_signal_during_the_report_at_exit,
			     .env = {"PROF_OUTPUT=first.json,a.csv,a.html,b.html,c.html,run.json"});

	/* On a busy machine the process may have ended first. */
	assert_status(run, run->status ? BY(SIGTERM) : 0);
	assert_problems(load_profile("run.json"), "");
	assert_string_equal(list_folder("."), "a.csv a.html b.html c.html first.json run.json");
}

static void raise_in_a_child(void)
{
	int status;
	pid_t child = fork();

	if (!child)
		AROUND("child", (void)raise(SIGTERM));
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
	assert_int_equal(calls_in(load_profile(format("run.%d.json", child)), "main", "child"), 1);
}

SCENARIO(lose_a_child)
{
	AROUND("parent", raise_in_a_child());
}

TEST(a_child_writes_its_own_profile_and_its_parent_goes_on)
{
	assert_problems(run_profiled(lose_a_child).profile, "");
}

SCENARIO(block_on_stderr)
{
	int ends[2];

	assert_return_code(pipe2(ends, O_NONBLOCK), errno);
	while (write(ends[1], "x", 1) == 1)
		continue;
	assert_return_code(fcntl(ends[1], F_SETFL, 0), errno);
	assert_return_code(dup2(ends[1], STDERR_FILENO), errno);
	exec_scenario(get_a_signal);
}

TEST(a_write_that_blocks_is_given_up)
{
	assert_status(run_scenario(block_on_stderr, .env = {TO_FILE ",stderr"}, .args = {"15"},
				   .timeout_s = 20),
		      BY(SIGTERM));
	assert_unfinished(load_profile("run.json"), "SIGTERM");
}

SCENARIO(lose_the_reader_of_stderr)
{
	int ends[2];

	assert_return_code(pipe(ends), errno);
	assert_return_code(dup2(ends[1], STDERR_FILENO), errno);
	close(ends[0]);
	exec_scenario(get_a_signal);
}

TEST(when_ctrl_c_has_ended_the_reader_of_a_pipe_the_report_goes_to_a_file)
{
	const struct run *run = run_scenario(lose_the_reader_of_stderr, .args = {"2"});

	assert_status(run, BY(SIGINT));
	assert_contains(read_file(format("prof.%d.txt", run->pid)), "Unfinished profile of ");
}

static pthread_t stormers[STORM_THREADS];

/* A fifth thread picks the moment, and one of the four or the whole process. */
static void strike(void)
{
	unsigned seed = (unsigned)given_number(), victim = seed % (STORM_THREADS + 1);

	usleep((unsigned)rand_r(&seed) % 10000);
	if (victim < STORM_THREADS)
		/* NOLINTNEXTLINE(bugprone-bad-signal-to-kill-thread,cert-pos44-c): that is meant */
		pthread_kill(stormers[victim], SIGTERM);
	else
		kill(getpid(), SIGTERM);
}

SCENARIO(storm)
{
	struct storm_progress *progress = storm_progress("progress");

	storm_begin(progress, stormers);
	start_thread(strike);
	storm_thread(progress);
}

TEST(two_hundred_signals_at_random_moments_each_leave_true_counts)
{
	for (int seed = 1; seed <= (SANITIZED || emulator() ? 20 : 200); seed++) {
		struct storm_progress sum;
		json_t *profile;

		assert_status(run_scenario(storm, .env = {TO_FILE}, .args = {format("%d", seed)},
					   .timeout_s = 20),
			      BY(SIGTERM));
		profile = load_profile("run.json");
		sum = storm_sum("progress");
		assert_in_range(calls_in(profile, "main", "step"), sum.finished, sum.started);
		assert_int_equal(problem_count(profile, "unfinished", ""), 1);
		assert_string_equal(list_folder("."), "progress run.json");
		unlink("progress");
		unlink("run.json");
	}
}

static void exit_now(int number)
{
	(void)number;
	exit(OWN_STATUS); /* NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c) */
}

static void record_a_pair(void)
{
	PAIR("kernel");
}

SCENARIO(storm_alone_until_a_handler_exits)
{
	struct storm_progress *progress = storm_progress("progress");

	/* The C library takes its locks only once there has been a second thread. */
	on_threads(1, record_a_pair);
	storm_step(progress);
	(void)signal(SIGALRM, exit_now);
	ualarm(100 + 37 * (unsigned)given_number(), 0);
	storm_thread(progress);
}

TEST(exit_from_a_handler_at_any_moment_leaves_true_counts)
{
	skip_if(SANITIZED, "a sanitizer's own work at exit needs its malloc");
	for (int seed = 1; seed <= (emulator() ? 10 : 100); seed++) {
		struct storm_progress sum;

		assert_status(run_scenario(storm_alone_until_a_handler_exits, .env = {TO_FILE},
					   .args = {format("%d", seed)}, .timeout_s = 20),
			      OWN_STATUS);
		sum = storm_sum("progress");
		assert_in_range(calls_in(load_profile("run.json"), "main", "step"), sum.finished,
				sum.started);
		unlink("progress");
		unlink("run.json");
	}
}

static void raise_again(int number)
{
	(void)raise(number);
}

SCENARIO(handle_once_and_raise_again)
{
	sigaction(SIGTERM,
		  &(struct sigaction){.sa_handler = raise_again, .sa_flags = (int)SA_RESETHAND},
		  NULL);
	record_and_signal(SIGTERM);
}

SCENARIO(block_the_signal_and_send_it)
{
	sigset_t all;

	sigfillset(&all);
	start_thread(wait_in_an_event);
	await_step(1);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	kill(getpid(), SIGTERM);
	_exit(OWN_STATUS);
}

TEST(a_process_that_signals_itself_ends_by_that_signal_with_a_profile)
{
	skip_if(!is_dynamic(), "a static program has no imports to lead through prof");
	assert_status(run_scenario(handle_once_and_raise_again, .env = {TO_FILE}), BY(SIGTERM));
	assert_unfinished(load_profile("run.json"), "SIGTERM");
	assert_status(run_scenario(block_the_signal_and_send_it, .env = {TO_FILE}), BY(SIGTERM));
	assert_problems(load_profile("run.json"), "unfinished:=1 unfinished:waiting=1");
}

SCENARIO(get_a_signal_among_many_names)
{
	for (int i = 0; i < 60000; i++)
		PAIR(format("%d", i));
	AROUND("last", kill(getpid(), SIGTERM));
}

TEST(a_profile_too_large_for_the_time_left_lists_the_longest_events)
{
	skip_if(SANITIZED || emulator(), "it is too slow for the time that prof allows");
	assert_status(run_scenario(get_a_signal_among_many_names, .env = {"PROF_OUTPUT=run.txt"}),
		      BY(SIGTERM));
	assert_contains(read_file("run.txt"), "no time for a whole report");
	assert_contains(read_file("run.txt"), "unfinished \"last\"");
}
