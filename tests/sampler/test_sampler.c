/* SPDX-License-Identifier: MIT */
/* The sampler's thread in a running program. Tests wait for samples, not time. */
#include <dirent.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/state/registry.h"
#include "profile/series.h"
#include "sampler/block.h"
#include "sampler/series.h"
#include "services/sampler/thread.h"
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#define SAMPLED "PROF_SAMPLE_HZ=1000"

static uint64_t samples_so_far(void)
{
	struct profi_profile profile = {0};
	uint64_t samples;

	profi_lock();
	assert_int_equal(profi_sampler_collect(&profile), 0);
	profi_unlock();
	samples = ((const struct profi_series *)profile.series.items)->samples;
	profi_profile_free(&profile);
	return samples;
}

static void await_samples(uint64_t count)
{
	for (uint64_t goal = samples_so_far() + count; samples_so_far() < goal;)
		usleep(500);
}

static double peak_of(const json_t *profile, const char *kind, const char *name)
{
	return real_of(track_of(profile, kind, name), "peak");
}

enum {
	PHASES = 4,
	THREADS = 3,
};

static const char *const phases[PHASES][THREADS] = {
	{"read", NULL, NULL},
	{"solve", "solve", "solve"},
	{"solve", "write", NULL},
	{NULL, NULL, NULL},
};

static void follow_phases(void)
{
	static int started;
	int thread = __atomic_fetch_add(&started, 1, __ATOMIC_RELAXED);

	for (int phase = 0; phase < PHASES; phase++) {
		const char *event = phases[phase][thread];

		if (event) {
			PROF_START("outer");
			PROF_START(event);
		}
		/* The gauge is the phase only in samples that all three spent in it. */
		if (meet()) {
			await_samples(1);
			prof_set_gauge("phase", phase);
			await_samples(8);
			prof_set_gauge("phase", -1e9);
			await_samples(1);
		}
		meet();
		if (event) {
			PROF_STOP(event);
			PROF_STOP("outer");
		}
	}
}

SCENARIO(three_threads)
{
	prof_set_gauge("phase", -1e9);
	on_threads(THREADS, follow_phases);
}

static void assert_bin(const json_t *profile, const char *kind, const char *name, size_t bin,
		       double expected)
{
	assert_near(json_number_value(bin_mean(track_of(profile, kind, name), bin)), expected,
		    1e-9);
}

TEST(three_threads_in_known_phases_give_the_expected_series)
{
	static const double reading[] = {1, 0, 0, 0}, solving[] = {0, 3, 1, 0};
	static const double writing[] = {0, 0, 1, 0}, busy[] = {1, 3, 2, 0};
	json_t *profile = run_profiled(three_threads, .env = {SAMPLED}).profile;
	json_t *marker = track_of(profile, "gauge", "phase");
	int reached = -1;

	for (size_t bin = 0; bin < length_of(marker, "bins"); bin++) {
		double value = json_number_value(bin_mean(marker, bin));
		int phase = (int)value;

		if (json_is_null(bin_mean(marker, bin)) || value < 0)
			continue;
		assert_real_equal(value, phase);
		assert_in_range(phase - reached, 0, 1);
		reached = phase;
		assert_bin(profile, "concurrency", NULL, bin, busy[phase]);
		assert_bin(profile, "event", "read", bin, reading[phase]);
		assert_bin(profile, "event", "solve", bin, solving[phase]);
		assert_bin(profile, "event", "write", bin, writing[phase]);
	}
	assert_int_equal(reached, PHASES - 1);
	assert_real_equal(peak_of(profile, "concurrency", NULL), THREADS);
	assert_real_equal(peak_of(profile, "threads", NULL), THREADS);
}

static void work_as_marked(void)
{
	static unsigned started;
	unsigned marks = __atomic_fetch_add(&started, 1, __ATOMIC_RELAXED);

	assert_int_equal(prof_mark_thread(marks), 0);
	assert_int_equal(prof_mark_thread(4), -EINVAL);
	AROUND(((const char *[]){"plain", "worker", "throttled", "both"})[marks], meet();
	       await_samples(1); meet());
}

SCENARIO(every_mark)
{
	on_threads(4, work_as_marked);
}

static const char *events_sampled(const char *filter)
{
	json_t *profile =
		run_profiled(every_mark, .env = {SAMPLED, format("PROF_SAMPLE_THREADS=%s", filter)})
			.profile;
	json_t *tracks = member(series_of(profile), "tracks");
	const char *list = "";

	for (size_t i = 0; i < json_array_size(tracks); i++)
		if (strcmp(text_of(json_array_get(tracks, i), "kind"), "event") == 0)
			list = format("%s%s ", list, text_of(json_array_get(tracks, i), "name"));
	return format("%s%g", list, peak_of(profile, "threads", NULL));
}

TEST(threads_are_left_out_by_their_marks)
{
	assert_string_equal(events_sampled("all"), "both plain throttled worker 4");
	assert_string_equal(events_sampled("workers"), "both worker 2");
	assert_string_equal(events_sampled("unthrottled"), "plain worker 2");
	assert_string_equal(events_sampled("workers,unthrottled"), "worker 1");
}

SCENARIO(many_gauges)
{
	cpu_set_t cpus;

	assert_int_equal(prof_set_gauge(NULL, 1), -EINVAL);
	assert_int_equal(prof_set_gauge("0", NAN), -EINVAL);
	assert_int_equal(prof_set_gauge("0", -1e101), -EINVAL);
	for (int i = 0; i <= 64; i++)
		assert_int_equal(prof_set_gauge(format("%d", i), -i), i < 64 ? 0 : -ENOSPC);
	await_samples(1);
	assert_int_equal(sched_getaffinity(0, sizeof cpus, &cpus), 0);
	assert_real_equal(peak_of(profile_now(), "thread_cap", NULL), CPU_COUNT(&cpus));
	assert_int_equal(prof_set_gauge("thread_cap", 5000), 0);
	await_samples(1);
}

TEST(gauges_are_bounded_and_checked_and_one_is_the_thread_cap)
{
	json_t *profile = run_profiled(many_gauges, .env = {SAMPLED}).profile;

	assert_problems(profile, "bad_name:=1 unsampled:0=2 unsampled:gauges=1");
	assert_real_equal(peak_of(profile, "gauge", "63"), -63);
	assert_null(find_track(profile, "gauge", "64"));
	assert_real_equal(peak_of(profile, "thread_cap", NULL), 5000);
}

ISOLATED_TEST(a_reset_restarts_the_series_and_a_pause_does_not_stop_it, SAMPLED)
{
	json_t *profile;

	prof_set_gauge("kept", 3);
	AROUND("warm-up", await_samples(1));
	prof_reset();
	AROUND("open", prof_pause(); AROUND("paused", await_samples(1)); prof_resume());
	profile = profile_now();
	assert_null(find_track(profile, "event", "warm-up"));
	assert_null(find_track(profile, "event", "paused"));
	assert_real_equal(peak_of(profile, "event", "open"), 1);
	assert_real_equal(peak_of(profile, "gauge", "kept"), 3);
}

/* Its id, or 0. It has its name once it has taken a sample. */
static long sampler_thread(void)
{
	DIR *tasks = opendir("/proc/self/task");
	const struct dirent *task;
	long found = 0;

	assert_non_null(tasks);
	while ((task = readdir(tasks)))
		if (*task->d_name != '.' &&
		    strcmp(read_file(format("/proc/self/task/%s/comm", task->d_name)),
			   "prof-sampler\n") == 0)
			found = strtol(task->d_name, NULL, 10);
	closedir(tasks);
	return found;
}

ISOLATED_TEST(without_the_setting_there_is_no_thread_no_series_and_no_memory)
{
	const char *text;
	int64_t peak;

	assert_int_equal(prof_set_gauge("unused", 1) | prof_mark_thread(PROF_THREAD_WORKER), 0);
	PAIR("work");
	assert_int_equal(sampler_thread(), 0);
	assert_true(isnan(info_of("work").memory_growth_bytes) &&
		    isnan(info_of("work").memory_peak_bytes));
	assert_int_equal(
		prof_get_counter(PROF_STAGE_ALL, prof_event("work"), "memory_peak_bytes", &peak),
		-ENODATA);
	assert_int_equal(prof_report("r.json,r.txt"), 0);
	text = read_file("r.json");
	assert_lacks(text, "\"series\"");
	assert_lacks(text, "\"memory_growth_bytes\"");
	assert_lacks(read_file("r.txt"), "memory growth");
}

ISOLATED_TEST(the_thread_takes_neither_signals_nor_descriptors, SAMPLED)
{
	int ends[2];
	sigset_t signals;
	char byte;

	assert_int_equal(pipe(ends), 0);
	AROUND("work", await_samples(1));
	close(ends[1]);
	assert_int_equal(read(ends[0], &byte, 1), 0);
	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	kill(getpid(), SIGUSR1);
	await_samples(2);
	assert_int_equal(sigwaitinfo(&signals, NULL), SIGUSR1);
#ifdef SYS_close_range
	if (syscall(SYS_close_range, ~0U, ~0U, 0) == 0)
		assert_false(file_exists(format("/proc/self/task/%ld/fd/2", sampler_thread())));
#endif
}

/* ThreadSanitizer's own thread keeps a process alive, and it loses track of a child's threads. */
#ifndef THREAD_SANITIZER
static void work_late(void)
{
	AROUND("late", await_samples(1));
}

/* It has not recorded when the main thread ends, so the sampler must stop and start again. */
static pthread_t main_thread;
static void outlive_main(void)
{
	join_thread(main_thread);
	work_late();
	printf("done");
}

SCENARIO(main_ends_first)
{
	AROUND("early", await_samples(1));
	main_thread = pthread_self();
	pthread_detach(start_thread(outlive_main));
	pthread_exit(NULL);
}

SCENARIO(main_never_records)
{
	join_thread(start_thread(work_late));
	pthread_exit(NULL);
}

TEST(the_sampler_does_not_keep_the_process_alive)
{
	struct profiled result;

	skip_if(emulator(), "qemu crashes on /proc/self/cmdline once the main thread has ended");
	result = run_profiled(main_ends_first, .env = {SAMPLED}, .timeout_s = 20);
	assert_string_equal(result.run->out, "done");
	assert_real_equal(peak_of(result.profile, "event", "late"), 1);
	assert_real_equal(peak_of(result.profile, "threads", NULL), 1);
	result = run_profiled(main_never_records, .env = {SAMPLED}, .timeout_s = 20);
	assert_real_equal(peak_of(result.profile, "event", "late"), 1);
}

static void stay_idle(void)
{
	assert_int_equal(sampler_thread(), 0);
	/* Sanitizers and emulators have threads of their own. */
	assert_true(SANITIZED || emulator() ||
		    occurrences(list_folder("/proc/self/task"), " ") == 0);
}

static void work_in_child(void)
{
	AROUND("child", await_samples(1));
}

static void hold_event(void)
{
	AROUND("parent", await_samples(1); reach_step(1); await_step(2));
}

/* At this rate many a fork finds the sampler's mutex taken. */
SCENARIO(forks)
{
	pthread_t other = start_thread(hold_event);

	await_step(1);
	in_child(stay_idle);
	REPEAT (SANITIZED ? 2 : 30)
		dprintf(STDOUT_FILENO, "%d ", in_child(work_in_child));
	reach_step(2);
	join_thread(other);
}

TEST(a_forked_child_is_sampled_alone_and_only_once_it_records)
{
	struct profiled result;
	size_t children;

	skip_if(emulator(), "qemu aborts when the child of a threaded program starts a thread");
	result = run_profiled(forks, .env = {"PROF_SAMPLE_HZ=10000"}, .timeout_s = 60);
	children = occurrences(result.run->out, " ");
	assert_null(find_track(result.profile, "event", "child"));
	assert_int_equal(calls_in(result.profile, "main", "parent"), 1);
	assert_occurs(list_folder("."), ".json", children + 1);
	for (const char *pid = result.run->out; *pid; pid = strchr(pid, ' ') + 1) {
		json_t *child = load_profile(format("run.%ld.json", strtol(pid, NULL, 10)));

		assert_null(find_track(child, "event", "parent"));
		assert_real_equal(peak_of(child, "event", "child"), 1);
		assert_real_equal(peak_of(child, "threads", NULL), 1);
	}
}

#endif

static void work_briefly(void)
{
	REPEAT (WARM)
		AROUND("brief", prof_set_gauge("left", (double)repeats_left));
}

ISOLATED_TEST(threads_come_and_go_and_reset_under_the_sampler, "PROF_SAMPLE_HZ=10000")
{
	REPEAT (100) {
		prof_reset();
		on_threads(4, work_briefly);
	}
	await_samples(1);
	assert_int_equal(calls_in(profile_now(), "main", "brief"), 4 * WARM);
	assert_in_range((int)peak_of(profile_now(), "gauge", "left"), 1, WARM);
}

ISOLATED_TEST(samples_follow_resident_memory, SAMPLED)
{
	double before;

	AROUND("before", await_samples(1));
	before = peak_of(profile_now(), "memory_bytes", NULL);
	take_block();
	await_samples(7);
	assert_int_equal(lround((peak_of(profile_now(), "memory_bytes", NULL) - before) / BLOCK),
			 1);
}
