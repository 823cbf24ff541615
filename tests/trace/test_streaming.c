/* SPDX-License-Identifier: MIT */
/* Full buffers, the cap, threads, forks, and files that fail. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/process.h"
#include "trace.h"

enum {
	PAST_A_FLUSH = 34000,
	/* The tick may be measured again between the profile and the trace. */
	SLACK_NS = 200,
};

/* Under a sanitizer each strstr() reads the whole text, and these are long. */
static size_t count_in(const char *text, const char *part)
{
	size_t count = 0;

	for (; *text; text++) {
		size_t length = 0;

		while (part[length] && text[length] == part[length])
			length++;
		count += !part[length];
	}
	return count;
}

#define assert_count(text, part, times) assert_int_equal(count_in(text, part), times)

static void make_pairs(int64_t count)
{
	REPEAT (count)
		PAIR("pair");
}

SCENARIO(pairs)
{
	errno = EDOM;
	AROUND("outer",
	       IN_STAGE("loop", AROUND("middle", make_pairs(strtol(scenario_argv[1], NULL, 10)))));
	assert_int_equal(errno, EDOM);
}

TEST(a_flush_is_shown_and_is_charged_to_no_event)
{
	json_t *profile = run_profiled(pairs, .env = {TRACED}, .args = {"34000"}).profile;
	struct trace trace = load_trace("t.json");
	const struct slice *flush = only(&trace, "prof", "prof: flush");
	const struct slice *outer = only(&trace, "", "outer");
	const json_t *row = event_row(profile, "main", "outer");

	assert_problems(profile, "");
	assert_as_profiled(&trace, profile, "loop", "pair");
	assert_string_equal(parent_of(flush), "middle");
	assert_true(flush->self > 10 * SLACK_NS);
	assert_within(outer->end - outer->start - flush->self, real_of(row, "time_s") * 1e9,
		      SLACK_NS);
	assert_within(outer->self, real_of(row, "self_s") * 1e9, SLACK_NS);
	assert_within(only(&trace, "", "middle")->self,
		      real_of(event_row(profile, "loop", "middle"), "self_s") * 1e9, PAST_A_FLUSH);
	assert_string_equal(list_folder("."), "run.json t.json");
}

static void assert_capped(uint64_t calls, const char *cap, uint64_t bytes)
{
	struct profiled capped =
		run_profiled(pairs, .env = {TRACED, format("PROF_TRACE_MAX=%s", cap)},
			     .args = {format("%lu", (unsigned long)calls)});
	struct trace trace = load_trace("t.json");
	uint64_t dropped = problem_count(capped.profile, "trace_dropped", NULL);

	assert_int_equal(calls_in(capped.profile, "loop", "pair"), calls);
	assert_in_range(size_of_file("t.json"), bytes / 2, bytes);
	assert_int_equal(sum_of(&trace, "", "pair").count + dropped, calls);
	assert_real_equal(greatest(&trace, "i", "trace_dropped", "count"), (double)dropped);
	assert_string_equal(parent_of(only(&trace, "", "middle")), "outer");
	only(&trace, "stage", "loop");
	assert_warnings(capped.run, 1);
	assert_contains(capped.run->err, "PROF_TRACE_MAX");
	assert_true(SANITIZED || capped.run->peak_kib < 256 * 1024);
}

TEST(a_hundred_million_calls_under_a_cap_leave_a_valid_file_and_exact_totals)
{
	if (SANITIZED)
		assert_capped(50000, "256K", 256 << 10);
	else
		assert_capped(100000000, "3M", 3 << 20);
}

TEST(a_small_cap_holds_too)
{
	assert_capped(1000, "16K", 16 << 10);
}

TEST(a_full_text_log_keeps_the_latest_lines)
{
	json_t *profile = run_profiled(pairs, .env = {"PROF_TRACE=t.txt", "PROF_TRACE_MAX=16K"},
				       .args = {"1000"})
				  .profile;
	const char *text = read_file("t.txt");

	assert_true(strlen(text) <= 16 << 10);
	assert_contains(text, " end outer\n");
	assert_int_equal(strtoull(text, NULL, 10), problem_count(profile, "trace_dropped", NULL));
	assert_int_equal(strtoull(text, NULL, 10) + occurrences(text, "[rank 0"), 2006);
}

static void one_pair(void)
{
	PAIR("brief");
}

enum {
	BRIEF_THREADS = SANITIZED ? 200 : 10000
};

SCENARIO(brief_threads)
{
	long before = 0;

	for (int i = 0; i < BRIEF_THREADS; i++) {
		if (i == 100)
			before = resident_kib();
		join_thread(start_thread(one_pair));
	}
	assert_no_growth_since(before);
}

TEST(threads_that_are_gone_keep_their_tracks_and_no_memory)
{
	json_t *profile = run_profiled(brief_threads, .env = {TRACED}).profile;
	const char *text = read_file("t.json");

	assert_problems(profile, "");
	assert_count(text, "\"name\":\"brief\"", BRIEF_THREADS);
	assert_count(text, "\"name\":\"thread ", BRIEF_THREADS);
	assert_contains(text, format("\"name\":\"thread %d ", BRIEF_THREADS));
}

static void run_for_ever(void)
{
	PROF_START("endless");
	make_pairs(1000);
	reach_step(1);
	for (;;)
		make_pairs(1000);
}

SCENARIO(busy_at_exit)
{
	pthread_detach(start_thread(run_for_ever));
	await_step(1);
}

TEST(a_thread_may_be_recording_while_the_trace_is_written)
{
	struct trace trace;

	run_profiled(busy_at_exit, .env = {TRACED, "PROF_TRACE_MAX=500K"});
	trace = load_trace("t.json");
	assert_true(sum_of(&trace, "", "pair").count >= 1000);
	assert_ptr_equal(first_of(&trace, "", "pair")->parent, only(&trace, "", "endless"));
}

static void stay_idle(void)
{
}

static void record_in_child(void)
{
	PROF_STOP("open");
	REPEAT (PAST_A_FLUSH)
		PAIR("child");
}

SCENARIO(forks)
{
	PROF_START("open");
	make_pairs(PAST_A_FLUSH);
	in_child(stay_idle);
	printf("%d", (int)in_child(record_in_child));
	PROF_STOP("open");
}

TEST(a_child_has_a_trace_of_its_own)
{
	const struct run *run =
		assert_success(run_scenario(forks, .env = {TRACED, "PROF_OUTPUT=none"}));
	const char *path = format("t.%s.json", run->out);
	const char *parent = read_file("t.json"), *child = read_file(path);

	assert_string_equal(list_folder("."), format("%s t.json", path));
	assert_count(parent, "\"pair\"", PAST_A_FLUSH);
	assert_lacks(parent, "\"child\"");
	assert_count(child, "\"child\"", PAST_A_FLUSH);
	assert_lacks(child, "\"pair\"");
	assert_lacks(child, "\"open\"");
}

SCENARIO(reuses_descriptors)
{
	int fd;

	make_pairs(strtol(scenario_argv[1], NULL, 10));
	for (fd = 3; fd < 64; fd++)
		close(fd);
	REPEAT (8)
		assert_return_code(open("data", O_WRONLY | O_CREAT, 0600), errno);
	make_pairs(strtol(scenario_argv[1], NULL, 10));
}

TEST(a_descriptor_that_the_program_has_reused_is_left_alone)
{
	json_t *profile =
		run_profiled(reuses_descriptors, .env = {TRACED}, .args = {"34000"}).profile;
	uint64_t dropped = problem_count(profile, "trace_dropped", NULL);

	assert_in_range(dropped, 1, PAST_A_FLUSH);
	assert_count(read_file("t.json"), "\"pair\"", 2 * PAST_A_FLUSH - dropped);
	assert_contains(text_of(find_problem(profile, "trace_dropped", NULL), "message"), "closed");
	run_profiled(reuses_descriptors, .env = {"PROF_TRACE=t.txt"}, .args = {"5"});
	assert_count(read_file("t.txt"), "end pair", 10);
	assert_string_equal(read_file("data"), "");
}

SCENARIO(limited_file_size)
{
	assert_return_code(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, 20000}), errno);
	make_pairs(PAST_A_FLUSH);
}

TEST(a_trace_that_cannot_be_written_leaves_the_old_one_and_the_profile)
{
	json_t *profile;

	write_file("t.json", "old");
	profile = run_profiled(limited_file_size, .env = {TRACED}).profile;
	assert_int_equal(calls_in(profile, "main", "pair"), PAST_A_FLUSH);
	assert_int_equal(problem_count(profile, "output_failed", NULL), 1);
	assert_string_equal(read_file("t.json"), "old");
	assert_string_equal(list_folder("."), "run.json t.json");

	profile = run_profiled(limited_file_size, .env = {"PROF_TRACE=t.txt"}).profile;
	assert_int_equal(problem_count(profile, "output_failed", NULL), 1);
	assert_contains(
		run_profiled(pairs, .env = {"PROF_TRACE=missing/t.json"}, .args = {"1"}).run->err,
		"missing/t.json\": No such file or directory; if that is still so");
}

static void assert_written_through_a_link(void)
{
	struct trace trace;
	struct stat link;

	assert_return_code(symlink("target", "t.json"), errno);
	assert_problems(run_profiled(pairs, .env = {TRACED}, .args = {"3"}).profile, "");
	assert_return_code(lstat("t.json", &link), errno);
	assert_true(S_ISLNK(link.st_mode));
	trace = load_trace("target");
	assert_int_equal(sum_of(&trace, "", "pair").count, 3);
	assert_string_equal(list_folder("."), "run.json t.json target");
}

TEST(a_trace_through_a_link_replaces_its_target)
{
	write_file("target", "old");
	assert_written_through_a_link();
}

TEST(a_trace_through_a_dangling_link_creates_its_target)
{
	assert_written_through_a_link();
}

SCENARIO(finalizes)
{
	PAIR("before");
	assert_return_code(chdir("/"), errno);
	assert_int_equal(prof_finalize(), 0);
	if (scenario_argc > 1)
		_Exit(0);
	PAIR("after");
}

TEST(prof_finalize_writes_the_trace_and_exit_adds_the_rest)
{
	assert_quiet(
		run_scenario(finalizes, .env = {TRACED, "PROF_OUTPUT=none"}, .args = {"only"}));
	assert_int_equal(load_trace("t.json").count, 2);
	run_profiled(finalizes, .env = {TRACED});
	assert_int_equal(load_trace("t.json").count, 3);
}

SCENARIO(grows)
{
	const size_t size = 32 << 20;
	volatile char *block = keep(malloc(size), free);

	prof_set_gauge("tile", 48);
	PROF_START("touch");
	for (size_t at = 0; at < size; at += 4096)
		block[at] = 1;
	usleep(50000);
	PROF_STOP("touch");
}

TEST(memory_and_the_samplers_series_are_values_over_time)
{
	struct trace trace;

	run_profiled(grows, .env = {TRACED, "PROF_MEMORY=1", "PROF_SAMPLE_HZ=1000"});
	trace = load_trace("t.json");
	assert_true(greatest(&trace, "C", "resident_bytes", "value") > 32 << 20);
	assert_true(greatest(&trace, "C", "peak_bytes", "value") > 32 << 20);
	assert_near(greatest(&trace, "C", "concurrency", "value"), 1, 1e-9);
	assert_near(greatest(&trace, "C", "gauge: tile", "value"), 48, 1e-9);
}
