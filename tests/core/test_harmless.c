/* SPDX-License-Identifier: MIT */
/* The program computes, prints and ends just as it would without prof. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define ALL_FORMATS "a.txt,a.json,a.csv,a.folded"

enum {
	OWN_STATUS = 7
};

#define KEEPING_ERRNO(...)                      \
	do {                                    \
		errno = EXDEV;                  \
		__VA_ARGS__;                    \
		assert_int_equal(errno, EXDEV); \
	} while (0)

static int visit(const char *stage, const char *name, const struct prof_perf_info *info, void *arg)
{
	(void)stage, (void)name, (void)info, (void)arg;
	return 0;
}

static void record_well_and_badly(void)
{
	REPEAT (WARM) {
		KEEPING_ERRNO(AROUND("kernel", PROF_FLOPS(1.5), PROF_BYTES(8)));
		KEEPING_ERRNO(PROF_SCOPE("scope"));
		KEEPING_ERRNO(IN_STAGE("stage", PROF_ATTR_BEGIN("k", "v"), PROF_ATTR_END("k")));
		KEEPING_ERRNO(AROUND("huge", PROF_FLOPS(0x1p255)));
		KEEPING_ERRNO(PROF_STOP("stray"));
		KEEPING_ERRNO(PROF_FLOPS(NAN), PROF_FLOPS(INFINITY), PROF_STAGE_POP());
	}
}

static void query_everything(prof_event_t event)
{
	struct prof_perf_info info;
	int64_t count;
	double flops;

	KEEPING_ERRNO(prof_get_perf_info(PROF_STAGE_ALL, event, &info));
	KEEPING_ERRNO(prof_get_thread_info(PROF_STAGE_ALL, event, &info));
	KEEPING_ERRNO(prof_get_stage_info(PROF_STAGE_ALL, &info));
	KEEPING_ERRNO(prof_get_counter(PROF_STAGE_ALL, event, "calls", &count));
	KEEPING_ERRNO(prof_get_flops(event, &flops));
	KEEPING_ERRNO(prof_walk(visit, NULL));
}

SCENARIO(call_everything)
{
	KEEPING_ERRNO(prof_set("output", "missing/run.json"), prof_set("colour", "blue"));
	KEEPING_ERRNO(prof_report(ALL_FORMATS));
	KEEPING_ERRNO(prof_init(&scenario_argc, &scenario_argv));
	KEEPING_ERRNO(prof_pause(), prof_resume(), prof_reset());
	KEEPING_ERRNO(prof_set_class(prof_event("kernel"), "class"), prof_switch_class("[", 0));
	KEEPING_ERRNO(prof_switch_events("\377*", 0), prof_set_metadata("key", "value"));
	record_well_and_badly();
	on_threads(2, record_well_and_badly);
	query_everything(prof_event("kernel"));
	query_everything(prof_event("unused"));
	KEEPING_ERRNO(prof_zero_flops(prof_event("scope")));
	KEEPING_ERRNO(prof_report(ALL_FORMATS));
	KEEPING_ERRNO(prof_finalize());
}

SCENARIO(print_and_fail)
{
	printf("result");
	call_everything();
	exit(OWN_STATUS);
}

TEST(errno_stdout_and_the_exit_status_are_the_programs_own)
{
	assert_string_equal(assert_status(run_scenario(print_and_fail), OWN_STATUS)->out, "result");
}

SCENARIO(trap_floating_point_faults)
{
	const int faults = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

	feclearexcept(faults);
	/* Where the processor or the C library cannot trap, the flags still tell. */
#if ON_GLIBC
	feenableexcept(faults);
#endif
	call_everything();
	assert_int_equal(fetestexcept(faults), 0);
}

TEST(prof_raises_no_floating_point_fault)
{
	assert_success(run_scenario(trap_floating_point_faults));
	assert_success(run_scenario(trap_floating_point_faults, .env = {"PROF_CLOCK=monotonic"}));
}

SCENARIO(use_a_decimal_comma)
{
	assert_non_null(setlocale(LC_NUMERIC, "comma"));
	AROUND("kernel", PROF_FLOPS(1.5));
	assert_int_equal(prof_report("now.json"), 0);
	printf("%.1f", 1.5);
}

HEAVY_TEST(reports_keep_the_decimal_point_and_the_program_its_locale)
{
	const struct run *run;

	skip_if(!ON_GLIBC, "musl has no locale with a decimal comma");
	write_file("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
				"grouping 3\nEND LC_NUMERIC\n");
	/* Its status is 1 even when it works, since the other categories are missing. */
	run_shell("localedef -c -i ./comma.def ./comma");
	if (!file_exists("comma/LC_NUMERIC"))
		skip_for_lack_of("localedef and its character maps");
	run = run_scenario(use_a_decimal_comma, .env = {format("LOCPATH=%s", scratch_path()),
							"PROF_OUTPUT=" ALL_FORMATS});
	assert_string_equal(assert_success(run)->out, "1,5");
	assert_real_equal(real_of(totals(load_profile("now.json")), "flops"), 1.5);
	assert_real_equal(real_of(totals(load_profile("a.json")), "flops"), 1.5);
	assert_contains(read_file("a.csv"), ",1.5,");
}

static void assert_signal_untouched(int number)
{
	struct sigaction action;
	sigset_t set;

	assert_return_code(sigaction(number, NULL, &action), errno);
	assert_true(action.sa_handler == SIG_DFL);
	assert_int_equal(pthread_sigmask(SIG_BLOCK, NULL, &set), 0);
	assert_false(sigismember(&set, number));
}

SCENARIO(write_to_the_streams)
{
	record_well_and_badly();
	KEEPING_ERRNO(prof_report("stdout,stderr"));
	assert_signal_untouched(SIGPIPE);
	assert_signal_untouched(SIGXFSZ);
	assert_false(ferror(stdout) || ferror(stderr));
	exit(OWN_STATUS);
}

static _Noreturn void exec_with_streams(int fd, void (*scenario)(void))
{
	assert_return_code(dup2(fd, STDOUT_FILENO), errno);
	assert_return_code(dup2(fd, STDERR_FILENO), errno);
	exec_scenario(scenario);
}

static int broken_pipe(void)
{
	int ends[2];

	assert_return_code(pipe(ends), errno);
	close(ends[0]);
	return ends[1];
}

SCENARIO(streams_are_a_closed_pipe)
{
	exec_with_streams(broken_pipe(), write_to_the_streams);
}

SCENARIO(streams_are_at_the_size_limit)
{
	assert_return_code(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}), errno);
	write_to_the_streams();
}

SCENARIO(streams_are_full)
{
	exec_with_streams(open("/dev/full", O_WRONLY), write_to_the_streams);
}

TEST(a_stream_that_cannot_be_written_raises_no_signal)
{
	assert_status(run_scenario(streams_are_a_closed_pipe), OWN_STATUS);
	/* qemu itself passes the limit, as it writes a file to stand for /proc/self/cmdline. */
	if (!emulator())
		assert_status(run_scenario(streams_are_at_the_size_limit), OWN_STATUS);
	assert_status(run_scenario(streams_are_full), OWN_STATUS);
}

SCENARIO(hold_a_sigpipe_of_its_own)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGPIPE);
	assert_int_equal(pthread_sigmask(SIG_BLOCK, &set, NULL), 0);
	PROF_STOP("stray");
	assert_return_code(sigpending(&set), errno);
	assert_false(sigismember(&set, SIGPIPE));
	assert_int_equal(write(STDOUT_FILENO, "x", 1), -1);
	PROF_STOP("another stray");
	assert_return_code(sigpending(&set), errno);
	assert_true(sigismember(&set, SIGPIPE));
}

SCENARIO(hold_a_sigpipe_on_a_closed_pipe)
{
	exec_with_streams(broken_pipe(), hold_a_sigpipe_of_its_own);
}

TEST(only_the_programs_own_sigpipe_stays_pending)
{
	assert_success(run_scenario(hold_a_sigpipe_on_a_closed_pipe));
}

static void reuse_descriptor(int fd, const char *path)
{
	close(fd);
	assert_int_equal(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600), fd);
	assert_int_equal(write(fd, "data", 4), 4);
}

SCENARIO(reuse_streams_before_prof_starts)
{
	reuse_descriptor(STDOUT_FILENO, "one");
	reuse_descriptor(STDERR_FILENO, "two");
	write_to_the_streams();
}

SCENARIO(reuse_streams_after_prof_starts)
{
	PAIR("kernel");
	reuse_streams_before_prof_starts();
}

SCENARIO(start_with_stderr_closed)
{
	close(STDERR_FILENO);
	exec_scenario(reuse_streams_before_prof_starts);
}

TEST(a_data_file_on_a_streams_descriptor_is_untouched)
{
	void (*const scenarios[])(void) = {reuse_streams_before_prof_starts,
					   reuse_streams_after_prof_starts,
					   start_with_stderr_closed};

	for (size_t i = 0; i < LENGTH(scenarios); i++) {
		assert_status(run_scenario(scenarios[i], .env = {"PROF_OUTPUT=stdout,stderr"}),
			      OWN_STATUS);
		assert_string_equal(read_file("one"), "data");
		assert_string_equal(read_file("two"), "data");
	}
}

SCENARIO(count_descriptors_and_threads)
{
	const char *descriptors = list_folder("/proc/self/fd");
	const char *threads = list_folder("/proc/self/task");

	record_well_and_badly();
	prof_report(ALL_FORMATS ",missing/a.json");
	assert_string_equal(list_folder("/proc/self/fd"), descriptors);
	assert_string_equal(list_folder("/proc/self/task"), threads);
}

TEST(prof_keeps_no_descriptor_or_thread)
{
	assert_success(run_scenario(count_descriptors_and_threads));
}

static void report_with_a_cancellation_pending(void)
{
	pthread_cancel(pthread_self());
	PROF_STOP("stray");
	prof_report("cancelled.json");
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	PAIR("survived");
}

SCENARIO(cancel_a_thread)
{
	on_threads(1, report_with_a_cancellation_pending);
}

TEST(a_thread_is_not_cancelled_inside_prof)
{
	json_t *profile = run_profiled(cancel_a_thread, .timeout_s = 20).profile;

	assert_int_equal(calls_in(profile, "main", "survived"), 1);
	assert_string_equal(list_folder("."), "cancelled.json run.json");
}
