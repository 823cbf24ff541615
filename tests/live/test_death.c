/* SPDX-License-Identifier: MIT */
/* What another process reads while a job runs, hangs, or after it is killed. */
#include <inttypes.h>

#include "live.h"
#include "read/live/reader.h"

enum {
	KILLS = SANITIZED ? 20 : 200,
	THREADS = 3,
	LONGEST_LIFE_US = 6000,
	FLOPS_PER_CALL = 3,
	BYTES_PER_CALL = 8,
};

enum {
	WORK,
	NAMED
};

static struct progress *progress;

static void work(void)
{
	progress->tallies[WORK].started++;
	AROUND("work", PROF_FLOPS(FLOPS_PER_CALL); PROF_BYTES(BYTES_PER_CALL));
	progress->tallies[WORK].finished++;
}

static void work_under_a_new_name(void)
{
	char name[32];

	(void)snprintf(name, sizeof name, "name %" PRIu64, progress->tallies[NAMED].started++);
	PROF_START(name);
	REPEAT (1000)
		work();
	PROF_STOP(name);
	progress->tallies[NAMED].finished++;
}

static void work_for_ever(void)
{
	for (;;)
		work();
}

static void start_threads_for_ever(void)
{
	for (;;)
		join_thread(start_thread(work_under_a_new_name));
}

SCENARIO(restless_job)
{
	progress = map_progress();
	work();
	start_thread(work_for_ever);
	start_thread(start_threads_for_ever);
	progress->ready = 1;
	for (unsigned i = 0;; i++) {
		char stage[32];

		(void)snprintf(stage, sizeof stage, "stage %u", i);
		IN_STAGE(stage, work_under_a_new_name());
		usleep(100);
	}
}

static double sum_of(const json_t *profile, const char *prefix, const char *key)
{
	const json_t *events = member(profile, "events");
	double sum = 0;

	for (size_t i = 0; i < json_array_size(events); i++)
		if (!strncmp(text_of(json_array_get(events, i), "name"), prefix, strlen(prefix)))
			sum += real_of(json_array_get(events, i), key);
	return sum;
}

static void assert_within(const struct tally *tally, double calls, const char *what, int trial)
{
	if (calls < (double)tally->finished || calls > (double)tally->started)
		fail_with("kill %d: %s give %.1f, but %" PRIu64 " had finished and %" PRIu64
			  " started",
			  trial, what, calls, (uint64_t)tally->finished, (uint64_t)tally->started);
}

TEST(a_job_killed_at_any_moment_leaves_every_finished_call)
{
	unsigned seed = 20;
	uint64_t names = 0;

	for (int trial = 0; trial < KILLS; trial++) {
		struct job *job = start_job(restless_job);
		const struct tally *tallies = job->progress->tallies;
		json_t *profile;

		/* An emulator would spend all of so short a life on translating code. */
		AWAIT(!emulator() || tallies[NAMED].finished > 1);
		usleep((useconds_t)rand_r(&seed) % LONGEST_LIFE_US);
		assert_int_equal(end_job(job, SIGKILL), SIGKILL);
		profile = live_profile();
		assert_within(&tallies[WORK], sum_of(profile, "work", "calls"), "calls", trial);
		assert_within(&tallies[NAMED], sum_of(profile, "name", "calls"), "names", trial);
		assert_within(&tallies[WORK], sum_of(profile, "work", "flops") / FLOPS_PER_CALL,
			      "flops", trial);
		assert_non_null(find_problem(profile, "unfinished", NULL));
		assert_null(find_problem(profile, "live_failed", NULL));
		assert_return_code(unlink(only_file("live")), errno);
		names += tallies[NAMED].finished;
	}
	assert_true(names > KILLS);
}

SCENARIO(busy_job)
{
	progress = map_progress();
	work();
	progress->ready = 1;
	work_for_ever();
}

/* An open call is counted, and may not have logged its work yet. */
static void assert_whole(const struct profi_row *row)
{
	uint64_t calls = row->values[PROFI_CALLS].count, in_histogram = 0;
	uint64_t least = calls - !!(row->flags & PROF_INFO_OPEN);
	uint64_t flops = (uint64_t)row->values[PROFI_FLOPS].real;

	for (uint32_t i = 0; i < row->durations_ns.length; i++)
		in_histogram += row->durations_ns.buckets[i].count;
	assert_int_equal(in_histogram, calls);
	assert_in_range(flops, FLOPS_PER_CALL * least, FLOPS_PER_CALL * calls);
	assert_in_range(row->values[PROFI_BYTES].count, BYTES_PER_CALL * least,
			BYTES_PER_CALL * calls);
	assert_int_equal(row->values[PROFI_SELF].count, row->values[PROFI_TIME].count);
}

TEST(a_reader_of_a_busy_job_sees_no_torn_row_that_is_not_marked)
{
	const struct tally *tally = &start_job(busy_job)->progress->tallies[WORK];
	const char *path = only_file("live");
	uint64_t latest_calls = 0;

	for (int polls = 0, whole_and_new = 0; polls < 2000 || whole_and_new < 20; polls++) {
		uint64_t finished = tally->finished, calls;
		struct profi_live_process process;
		const struct profi_row *row;
		const char *why;

		assert_true(polls < 200000);
		assert_int_equal(profi_live_read(path, &process, &why), 0);
		assert_int_equal(process.state, PROFI_LIVE_RUNNING);
		row = profi_profile_find_row(&process.profile, PROFI_ROW_EVENT, "main", "work");
		assert_non_null(row);
		calls = row->values[PROFI_CALLS].count;
		assert_in_range(calls, finished, tally->started);
		if (!(row->flags & PROF_INFO_TORN)) {
			assert_whole(row);
			whole_and_new += calls != latest_calls;
			latest_calls = calls;
		}
		profi_live_process_free(&process);
	}
}

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;

static void lock_right_then_left(void)
{
	pthread_mutex_lock(&right);
	PROF_START("worker");
	PROF_START("wants left");
	reach_step(1);
	pthread_mutex_lock(&left);
}

static void enter_two_threads(void)
{
	REPEAT (WARM)
		AROUND("setup", PROF_FLOPS(2));
	PROF_STAGE_PUSH("solving");
	PROF_START("solve");
	pthread_mutex_lock(&left);
	start_thread(lock_right_then_left);
	await_step(1);
	PROF_START("wants right");
	map_progress()->ready = 1;
}

SCENARIO(deadlocked_job)
{
	enter_two_threads();
	pthread_mutex_lock(&right);
}

SCENARIO(crashing_job)
{
	volatile char *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	(void)signal(SIGSEGV, SIG_DFL); /* a sanitizer has a handler */
	enter_two_threads();
	*forbidden = 1;
}

static void assert_both_threads_are_found(const char *state)
{
	json_t *profile = live_profile();
	const char *top = top_text();

	assert_int_equal(calls_in(profile, "main", "setup"), WARM);
	assert_real_equal(real_of(totals(profile), "flops"), 2 * WARM);
	assert_false(has_flag(event_row(profile, "main", "setup"), "open"));
	assert_tree(profile, "solving", "solve(wants right) worker(wants left)");
	assert_true(has_flag(event_row(profile, "solving", "wants left"), "open"));
	assert_non_null(find_problem(profile, "unfinished", NULL));
	assert_contains(top, state);
	assert_contains(line_with(top, "thread 0"), "wants right (");
	assert_contains(line_with(top, "thread 0"), ") < solve (");
	assert_contains(line_with(top, "thread 0"), ") [solving]");
	assert_contains(line_with(top, "thread 1"), "wants left (");
	assert_contains(line_with(top, "thread 1"), ") < worker (");
}

static double open_seconds(void)
{
	return real_of(event_row(live_profile(), "solving", "wants right"), "time_s");
}

TEST(a_deadlock_shows_where_each_thread_is_and_for_how_long)
{
	double before;

	start_job(deadlocked_job);
	assert_both_threads_are_found("Running: process");
	assert_lacks(top_text(), "at least");
	before = open_seconds();
	usleep(50000);
	assert_true(open_seconds() > before + 0.045);
}

TEST(sigterm_leaves_the_profile_and_the_open_events)
{
	double at_death;

	assert_int_equal(end_job(start_job(deadlocked_job), SIGTERM), SIGTERM);
	assert_both_threads_are_found("Dead: process");
	assert_contains(top_text(), "wants right (at least ");
	at_death = open_seconds();
	assert_near(open_seconds(), at_death, 0.001);
}

TEST(a_crash_leaves_the_profile_and_the_open_events)
{
	assert_int_equal(end_job(start_job(crashing_job), 0), SIGSEGV);
	assert_both_threads_are_found("Dead: process");
}

static prof_place_t place;

static void work_at_the_place(void)
{
	prof_set_place(place);
	meet();
	AROUND("kernel", usleep(20000), PROF_FLOPS(5));
}

/* The main thread's call is open for good, and covers all the others. */
SCENARIO(job_with_a_team)
{
	PROF_START("solve");
	place = prof_get_place();
	PROF_START("kernel");
	REPEAT (3)
		on_threads(4, work_at_the_place);
	stay_here();
}

TEST(a_dead_job_has_its_wall_times_and_the_work_of_its_teams)
{
	json_t *profile, *kernel;

	end_job(start_job(job_with_a_team), SIGKILL);
	profile = live_profile();
	kernel = event_row(profile, "main", "kernel");
	assert_int_equal(count_of(kernel, "calls"), 13);
	assert_near(real_of(kernel, "wall_s"), real_of(kernel, "max_s"), 0.02);
	assert_real_equal(real_of(event_row(profile, "main", "solve"), "flops"), 60);
	assert_int_equal(length_of(profile, "tree"), 2);
}
