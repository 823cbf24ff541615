/* SPDX-License-Identifier: MIT */
/* A run that uses the whole archive, in which each allocation and each file call fails in turn. */
#include "faults/failing.h"
#include "read/live/reader.h"
#include "support/process.h"
#include "support/record.h"

#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

#define TRACE "PROF_TRACE="
#define OLD "the file of an earlier run"
#define EVERYTHING                                                                                 \
	"PROF_OUTPUT=r.txt,r.csv,r.folded,r.html,r.json", "PROF_LIVE=live", "PROF_SAMPLE_HZ=1000", \
		"PROF_STRICT=1"

/* A trace turns the budget off, so they take turns. */
static const char *const timeline[] = {"PROF_TRACE=t.json", "PROF_MEMORY=1"};
static const char *const text_log[] = {"PROF_TRACE=t.txt", "PROF_MEMORY=0"};
static const char *const budget[] = {"PROF_BUDGET=1%", "PROF_MEMORY=0"};

enum {
	STATUS = 7,
	WORKERS = 3,
	ROUNDS = 3,
	CALLS = (WORKERS + 1) * ROUNDS,
	SHORT_CALLS = 10000,
	LONG_NAME = 20000, /* more than a quarter of an arena's chunk, so it gets one of its own */
};

static const char *const outputs[] = {"r.txt", "r.csv", "r.folded", "r.html", "r.json"};

/* Of the program's own making, so that no failure or cap reaches it. */
static void on_a_thread(void *(*body)(void *))
{
	static _Alignas(4096) char stack[1 << 20];
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, stack, sizeof stack);
	assert_int_equal(pthread_create(&thread, &attributes, body, NULL), 0);
	join_thread(thread);
	pthread_attr_destroy(&attributes);
}

static void *work(void *unused)
{
	errno = EXDEV;
	REPEAT (ROUNDS) {
		PROF_STAGE_PUSH("stage");
		PROF_START("outer");
		PROF_ATTR_BEGIN("key", "value");
		prof_trace_objects(1, 2, 3);
		AROUND("inner", PROF_FLOPS(2); PAIR("outer"));
		prof_device_record("kernel", 1000, 2000, 5, 8);
		PROF_ATTR_END("key");
		PROF_STOP("outer");
		PROF_STAGE_POP();
	}
	assert_int_equal(errno, EXDEV);
	return unused;
}

/* Each needs new memory at its start, and may find some at its stop. */
static void use_large_names(void)
{
	static char name[LONG_NAME];
	prof_event_t event = 0;

	memset(name, 'e', sizeof name - 1);
	PAIR(name);
	IN_STAGE(name, PAIR("in a long stage"));
	name[0] = 'v';
	PROF_ATTR_BEGIN("key", name);
	PROF_ATTR_END("key");
	for (int i = 0; i < 600; i++) {
		snprintf(name, sizeof name, "name %d", i);
		event = prof_event(name);
	}
	PROF_EVENT_START(event);
	PROF_EVENT_STOP(event);
}

static void count_call(const struct prof_hook_info *info, void *count)
{
	(void)info;
	++*(int *)count;
}

static void uncount_call(const struct prof_hook_info *info, void *count)
{
	(void)info;
	--*(int *)count;
}

static int visit(const char *stage, const char *name, const struct prof_perf_info *info, void *arg)
{
	(void)stage, (void)name, (void)arg;
	assert_in_range(info->calls, 0, SHORT_CALLS);
	return 0;
}

SCENARIO(use_everything)
{
	static int open_calls;
	struct prof_hooks hooks = {sizeof hooks, &open_calls, count_call, uncount_call, NULL};
	struct prof_perf_info info;
	uint64_t id;

	prof_subscribe(&hooks, &id);
	prof_set_metadata("key", "value");
	prof_set_gauge("gauge", 1);
	prof_set_class(prof_event("inner"), "class");
	prof_switch_events("nothing", 0);
	work(NULL);
	REPEAT (WORKERS)
		on_a_thread(work);
	use_large_names();
	prof_unsubscribe(id);
	REPEAT (getenv("PROF_BUDGET") ? SHORT_CALLS : 1)
		PAIR("short");
	prof_get_perf_info(PROF_STAGE_ALL, prof_event("inner"), &info);
	assert_in_range(info.calls, 0, CALLS);
	prof_walk(visit, NULL);
	assert_int_equal(open_calls, 0);
	assert_int_equal(errno, EXDEV);
	exit(STATUS);
}

static bool ends_with(const char *text, const char *end)
{
	return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool has_right_figures(const json_t *profile)
{
	const json_t *outer = find_event_row(profile, "stage", "outer");

	return outer && count_of(outer, "calls") == CALLS &&
	       count_of(outer, "reentries") == CALLS && count_of(outer, "threads") == WORKERS + 1 &&
	       real_of(outer, "flops") == 2 * CALLS && count_of(outer, "device_calls") == CALLS &&
	       calls_in(profile, "stage", "inner") == CALLS &&
	       calls_in(profile, "stage", "key=value") == CALLS &&
	       calls_in(profile, "main", "name 599") == 1 && length_of(profile, "events") == 9 &&
	       real_of(totals(profile), "device_flops") == 5 * CALLS;
}

/* That the short calls are over the budget explains no failure. */
static bool has_warned(const struct run *run)
{
	return occurrences(warnings(run), "\n") > occurrences(warnings(run), "over_budget");
}

/* Each of these gives what is wrong, or NULL. */

static const char *judge_files(const struct run *run)
{
	if (strstr(list_folder("."), ".tmp"))
		return "a temporary file is left";
	for (size_t i = 0; i < LENGTH(outputs); i++) {
		const char *text = read_file(outputs[i]);

		if (strcmp(text, OLD) == 0 && !has_warned(run))
			return format("nothing says why %s was not written", outputs[i]);
		if (strcmp(text, OLD) != 0 &&
		    !ends_with(text, strstr(outputs[i], "html") ? "</html>\n" : "\n"))
			return format("%s is cut short", outputs[i]);
	}
	return NULL;
}

static const char *judge_profile(const struct run *run)
{
	const char *text = read_file("r.json");
	json_t *profile;

	if (strcmp(text, OLD) == 0)
		return has_warned(run) ? NULL : "nothing says why there is no profile";
	profile = parse_profile(text);
	if (!has_right_figures(profile) && !find_problem(profile, "out_of_memory", NULL))
		return "the profile is wrong and does not say so";
	return NULL;
}

static const char *judge_trace(const struct run *run)
{
	size_t calls = CALLS;

	if (file_exists("t.json")) {
		const char *text = read_file("t.json");
		json_t *trace = json_loads(text, 0, NULL);

		if (!trace && strcmp(text, OLD) != 0)
			return "the trace is not JSON";
		json_decref(trace);
		calls = occurrences(text, "\"name\":\"inner\"");
	} else if (file_exists("t.txt")) {
		calls = occurrences(read_file("t.txt"), "end inner");
	}
	return calls == CALLS || has_warned(run) ? NULL
						 : "the trace lacks calls, and nothing says so";
}

static const char *judge_live_file(const char *path, const struct run *run)
{
	struct profi_live_process process;
	const struct profi_row *row;
	const char *why;
	bool is_right;

	if (profi_live_read(path, &process, &why))
		return why;
	row = profi_profile_find_row(&process.profile, PROFI_ROW_EVENT, "stage", "inner");
	is_right = row && row->values[PROFI_CALLS].count == CALLS;
	is_right = is_right || (process.profile.problems.count && has_warned(run));
	profi_live_process_free(&process);
	return is_right ? NULL : "the live file is wrong and does not say so";
}

static const char *judge_live_folder(const struct run *run)
{
	const char *name = file_exists("live") ? list_folder("live") : "", *verdict;

	if (!*name)
		return has_warned(run) ? NULL : "nothing says why there is no live file";
	if (!ends_with(name, ".live"))
		return "an unfinished live file is left";
	verdict = judge_live_file(format("live/%s", name), run);
	remove(format("live/%s", name));
	return verdict;
}

static const struct run *judge(struct run_options options)
{
	static const char *(*const judges[])(const struct run *) = {judge_files, judge_profile,
								    judge_trace, judge_live_folder};
	const char *verdict = NULL;
	const struct run *run;

	for (size_t i = 0; i < LENGTH(options.env) && options.env[i]; i++)
		if (strncmp(options.env[i], TRACE, strlen(TRACE)) == 0)
			write_file(options.env[i] + strlen(TRACE), OLD);
	for (size_t i = 0; i < LENGTH(outputs); i++)
		write_file(outputs[i], OLD);
	options.timeout_s = 30;
	run = run_with(&options);
	if (run->status != STATUS || *run->out)
		verdict = format("the status is %d, and stdout \"%s\"", run->status, run->out);
	for (size_t i = 0; i < LENGTH(judges) && !verdict; i++)
		verdict = judges[i](run);
	if (verdict)
		fail_with("%s %s %s: %s\n%.3000s", options.env[0], options.env[1], options.env[2],
			  verdict, run->err);
	return run;
}

static const struct run *fail_calls(const char *kind, const char *const *mode, long first,
				    long last)
{
	return judge(
		(struct run_options){use_everything, .env = {format(FAULT_FIRST "=%ld", first),
							     format(FAULT_LAST "=%ld", last), kind,
							     mode[0], mode[1], EVERYTHING}});
}

static const char *callers_in_a_sound_run(const char *kind, const char *const *mode)
{
	const struct run *run = judge(
		(struct run_options){use_everything, .env = {kind, mode[0], mode[1], EVERYTHING}});

	assert_false(has_warned(run));
	assert_true(has_right_figures(load_profile("r.json")));
	return read_file(CALLERS_FILE);
}

/* A call fails alone, and then with all that follow it. */
static void fail_in_turn(const char *kind, const char *const *mode)
{
	const char *callers = callers_in_a_sound_run(kind, mode);
	bool is_thorough = getenv("FAIL_EVERY_CALL") != NULL;
	long number = 1, noticed = 0;

	for (const char *line = callers; *line; line = strchr(line, '\n') + 1, number++) {
		const char *caller = format("%.*s", (int)strcspn(line, "\n"), line);
		bool is_first = strstr(callers, caller) == line;

		if (is_thorough || is_first || (mode == timeline && !strstr(line + 1, caller)))
			noticed += has_warned(fail_calls(kind, mode, number, number));
		if (is_thorough || (mode == timeline && is_first))
			fail_calls(kind, mode, number, LONG_MAX);
	}
	assert_true(noticed >= 5);
}

TEST(any_allocation_may_fail)
{
	fail_in_turn(FAULT_KIND "=memory", timeline);
}

TEST(any_allocation_may_fail_under_a_budget)
{
	fail_in_turn(FAULT_KIND "=memory", budget);
}

TEST(any_call_on_a_file_may_fail)
{
	fail_in_turn(FAULT_KIND "=files", timeline);
}

TEST(any_call_on_a_file_may_fail_under_a_text_log)
{
	fail_in_turn(FAULT_KIND "=files", text_log);
}

enum {
	MANY_CALLS = 150000
};

static void *call_often(void *unused)
{
	REPEAT (MANY_CALLS)
		PAIR("call");
	return unused;
}

static void *call_once(void *unused)
{
	PAIR("call");
	return unused;
}

/* The first thread's last calls go to the disk when another takes over its log. */
SCENARIO(fill_the_disk_between_threads)
{
	struct rlimit limit;

	on_a_thread(call_often);
	assert_return_code(getrlimit(RLIMIT_FSIZE, &limit), errno);
	assert_return_code(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max}), errno);
	REPEAT (WARM)
		on_a_thread(call_once);
	assert_return_code(setrlimit(RLIMIT_FSIZE, &limit), errno);
}

TEST(every_call_that_a_full_disk_takes_from_the_trace_is_counted)
{
	json_t *profile =
		run_profiled(fill_the_disk_between_threads, .env = {"PROF_TRACE=t.json"}).profile;
	size_t kept = occurrences(read_file("t.json"), "\"name\":\"call\"");

	assert_int_equal(kept + problem_count(profile, "trace_dropped", NULL), MANY_CALLS + WARM);
	assert_true(kept < MANY_CALLS);
}

#ifdef __x86_64__
SCENARIO(sleep_a_millisecond)
{
	AROUND("sleep", usleep(1000));
}

TEST(a_counter_that_the_kernel_has_withdrawn_is_not_used)
{
	json_t *profile;

	write_file("clocks", "tsc-early hpet acpi_pm \n");
	profile = run_profiled(sleep_a_millisecond, .env = {FAULT_CLOCKS "=clocks"}).profile;
	assert_string_equal(metadata_of(profile, "clock"), "CLOCK_MONOTONIC");
	assert_true(real_of(event_row(profile, "main", "sleep"), "time_s") >= 1e-3);
}
#endif

/* A sanitizer reserves far more address space than any cap. */
#if !SANITIZED
SCENARIO(use_everything_under_a_cap)
{
	rlim_t bytes = (rlim_t)(address_space_kib() + strtol(scenario_argv[1], NULL, 10)) * 1024;

	assert_return_code(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}), errno);
	use_everything();
}

TEST(any_cap_on_memory_is_survived)
{
	long step_kib = getenv("FAIL_EVERY_CALL") ? 16 : 800;
	const struct run *run;

	for (long kib = 0; kib < 1024L * 1024; kib += step_kib + kib / 16) {
		run = judge((struct run_options){use_everything_under_a_cap,
						 .args = {format("%ld", kib)},
						 .env = {format("SPARE_KIB=%ld", kib), timeline[0],
							 timeline[1], EVERYTHING}});
		if (!has_warned(run))
			break;
	}
	assert_false(has_warned(run));
}
#endif
