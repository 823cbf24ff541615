/* SPDX-License-Identifier: MIT */
/* The live file through a job's life, and when the file system fails it. */
#include <math.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "live.h"
#include "support/platform.h"

enum {
	MANY_NAMES = 2000,
	FORKS = 30,
	NOBODY = 65534,
	MAY_NOT_MOUNT = 77,
};

void *__real_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset);
void *__wrap_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset);
int __real_fallocate(int fd, int mode, off_t offset, off_t size);
int __wrap_fallocate(int fd, int mode, off_t offset, off_t size);

static bool refuses_shared_mappings;
static int fallocate_error;

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	if (!refuses_shared_mappings || !(flags & MAP_SHARED))
		return __real_mmap(address, size, protection, flags, fd, offset);
	errno = ENODEV;
	return MAP_FAILED;
}

int __wrap_fallocate(int fd, int mode, off_t offset, off_t size)
{
	if (!fallocate_error)
		return __real_fallocate(fd, mode, offset, size);
	errno = fallocate_error;
	return -1;
}

static void work(void)
{
	REPEAT (WARM)
		AROUND("work", PROF_FLOPS(1); AROUND("inner", PROF_BYTES(8)));
}

static void assert_work(const json_t *profile, int rounds)
{
	assert_int_equal(calls_in(profile, "main", "work"), rounds * WARM);
	assert_real_equal(real_of(event_row(profile, "main", "work"), "flops"), rounds * WARM);
}

static void recurse(int depth)
{
	AROUND("recursive", if (depth) recurse(depth - 1));
}

SCENARIO(varied_job)
{
	prof_set_metadata("mesh", "coarse");
	prof_set_metadata("mesh", "fine");
	work();
	on_threads(3, work);
	IN_STAGE("later", work(); recurse(3); PROF_FLOPS(7));
	PAIR("bytes \xff\n");
	PROF_STOP("never started");
}

/* The length of a tick is measured anew for each, so times agree only closely. */
static void assert_same_figures(json_t *live, json_t *written, const char *where)
{
	const char *key;
	json_t *value;

	json_object_foreach(written, key, value)
	{
		size_t length = strlen(key);
		bool is_time = length > 2 && strcmp(key + length - 2, "_s") == 0;
		double expected = json_number_value(value);

		/* A folder has no history, which a row gets if one of its calls is held up. */
		if (strcmp(key, "histogram") == 0 || strcmp(key, "history") == 0 ||
		    json_equal(member(live, key), value))
			continue;
		if (!is_time || fabs(real_of(live, key) - expected) >
					2e-9 + expected * (key[0] == 'p' ? 0.07 : 0.002))
			fail_with("%s of %s is %.9g, and not %.9g", key, where,
				  json_number_value(member(live, key)), expected);
	}
}

TEST(the_folder_of_a_finished_job_has_the_figures_of_its_output)
{
	json_t *written = run_profiled(varied_job, .env = {LIVE}).profile, *live = live_profile();

	assert_int_equal(length_of(live, "events"), length_of(written, "events"));
	for (size_t i = 0; i < length_of(written, "events"); i++) {
		json_t *row = json_array_get(member(written, "events"), i);
		const char *name = text_of(row, "name");

		assert_same_figures(event_row(live, text_of(row, "stage"), name), row, name);
	}
	assert_same_figures(totals(live), totals(written), "the totals");
	assert_same_figures(outside_events(live, "later"), outside_events(written, "later"),
			    "the work outside events");
	assert_tree(live, "main", list_tree(written, "main"));
	assert_tree(live, "later", "recursive work(inner)");
	assert_problems(live, "stray_stop:never started=1");
	assert_string_equal(metadata_of(live, "mesh"), "fine");
	assert_string_equal(metadata_of(live, "pid"), metadata_of(written, "pid"));
	assert_contains(top_text(), "Finished: process");
}

static void work_and_sleep(void)
{
	work();
	reach_step(1);
	pause();
}

SCENARIO(job_with_reset_and_pause)
{
	PAIR("warm-up");
	on_threads(2, work);
	start_thread(work_and_sleep);
	await_step(1);
	PROF_START("across");
	prof_reset();
	work();
	on_threads(1, work);
	prof_pause();
	work();
	prof_resume();
	work();
	stay_here();
}

TEST(what_was_reset_or_paused_is_left_out)
{
	json_t *profile;

	end_job(start_job(job_with_reset_and_pause), SIGKILL);
	profile = live_profile();
	assert_work(profile, 3);
	assert_int_equal(calls_in(profile, "main", "warm-up"), 0);
	assert_true(has_flag(event_row(profile, "main", "across"), "open"));
}

static void do_nothing(void)
{
}

static void work_as_child(void)
{
	REPEAT (WARM)
		PAIR("child");
	work();
}

SCENARIO(forking_job)
{
	work();
	AROUND("around", in_child(do_nothing));
	assert_int_equal(live_file_count(), 1);
	AROUND("around", in_child(work_as_child));
	assert_int_equal(live_file_count(), 2);
	work();
}

TEST(a_child_has_a_file_of_its_own_once_it_records)
{
	skip_if(emulator(), "qemu cannot fork safely beside threads");
	json_t *parent = run_profiled(forking_job, .env = {LIVE}).profile, *all = live_profile();

	assert_work(parent, 2);
	assert_int_equal(calls_in(parent, "main", "child"), 0);
	assert_work(all, 3);
	assert_int_equal(calls_in(all, "main", "child"), WARM);
	assert_int_equal(calls_in(all, "main", "around"), 2);
	assert_int_equal(count_of(all, "ranks"), 1);
	assert_int_equal(count_of(event_row(all, "main", "work"), "ranks"), 1);
	assert_problems(all, "");
}

static _Atomic bool has_forked_enough;
static _Atomic int rounds_beside;

static void work_under_new_names(void)
{
	while (!has_forked_enough) {
		char name[32];

		(void)snprintf(name, sizeof name, "name %d", rounds_beside++ % MANY_NAMES);
		AROUND(name, work());
		usleep(50);
	}
}

static void work_on_passing_threads(void)
{
	while (!has_forked_enough) {
		rounds_beside++;
		join_thread(start_thread(work));
	}
}

/* A sanitizer's malloc may stay locked in such a child, and it takes the lost threads for leaks. */
static void leave_at_once(void)
{
	_exit(0);
}

SCENARIO(job_that_forks_beside_threads)
{
	pthread_t threads[] = {start_thread(work_under_new_names),
			       start_thread(work_on_passing_threads)};

	work();
	for (int i = 0; i < FORKS; i++)
		in_child(SANITIZED ? leave_at_once : i % 2 ? work_as_child : do_nothing);
	has_forked_enough = true;
	for (size_t i = 0; i < LENGTH(threads); i++)
		join_thread(threads[i]);
	printf("%d", rounds_beside + 1);
}

TEST(forks_beside_busy_threads_lose_and_repeat_nothing)
{
	skip_if(emulator(), "qemu cannot fork safely beside threads");
	struct profiled result = run_profiled(job_that_forks_beside_threads, .env = {LIVE});
	int rounds = (int)strtol(result.run->out, NULL, 10);
	const int working_children = SANITIZED ? 0 : FORKS / 2;
	json_t *all = live_profile();

	assert_string_equal(result.run->err, "");
	assert_work(result.profile, rounds);
	assert_work(all, rounds + working_children);
	assert_int_equal(live_file_count(), 1 + working_children);
	assert_problems(all, "");
}

static mode_t mode_of(const char *path)
{
	struct stat status;

	assert_return_code(stat(path, &status), errno);
	return status.st_mode & 07777;
}

SCENARIO(job_with_no_umask)
{
	umask(0);
	work();
}

TEST(the_file_and_new_folders_are_private)
{
	run_profiled(job_with_no_umask, .env = {"PROF_LIVE=a/b"});
	assert_int_equal(mode_of("a"), 0700);
	assert_int_equal(mode_of("a/b"), 0700);
	assert_int_equal(mode_of(only_file("a/b")), 0600);
}

/* Needs more of the file, in the registry and in old and new threads. */
static void grow(void)
{
	for (int i = 0; i < MANY_NAMES; i++)
		PAIR(format("name %d", i));
	on_threads(2, work);
	work();
}

static void limit_file_size(rlim_t bytes)
{
	struct rlimit limit;

	assert_return_code(getrlimit(RLIMIT_FSIZE, &limit), errno);
	limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
	assert_return_code(setrlimit(RLIMIT_FSIZE, &limit), errno);
}

static void cause(const char *fault)
{
	if (strcmp(fault, "size limit") == 0) {
		limit_file_size(1024);
	} else if (strcmp(fault, "full disk") == 0) {
		fallocate_error = ENOSPC;
	} else if (strcmp(fault, "no mapping") == 0) {
		refuses_shared_mappings = true;
	} else if (strcmp(fault, "deleted folder") == 0) {
		assert_return_code(unlink(only_file("live")) || rmdir("live") ? -1 : 0, errno);
	} else {
		assert_return_code(mkdir("live", 0500) || chmod(".", 0777) ? -1 : 0, errno);
		assert_true(geteuid() != 0 || seteuid(NOBODY) == 0);
	}
}

/* The first argument is the fault, which comes in mid-run if there is a second. */
SCENARIO(unlucky_job)
{
	if (scenario_argc == 2)
		cause(scenario_argv[1]);
	work();
	if (scenario_argc > 2)
		cause(scenario_argv[1]);
	errno = EDOM;
	work();
	assert_int_equal(errno, EDOM);
	grow();
	limit_file_size(RLIM_INFINITY);
	assert_return_code(seteuid(getuid()), errno);
}

static void assert_warned_and_exact(const struct run *run, int error)
{
	json_t *profile;

	assert_warnings(assert_success(run), 1);
	assert_contains(run->err, strerror(error));
	profile = load_profile("run.json");
	assert_work(profile, 5);
	assert_int_equal(length_of(profile, "events"), MANY_NAMES + 2);
	assert_int_equal(problem_count(profile, "live_failed", NULL), 1);
}

static void assert_unharmed(const char *fault, const char *when, int error)
{
	assert_warned_and_exact(run_profiled(unlucky_job, .env = {LIVE}, .args = {fault, when}).run,
				error);
}

static void assert_no_file_is_left(const char *fault, int error)
{
	assert_unharmed(fault, NULL, error);
	assert_string_equal(list_folder("live"), "");
}

/* The main thread's old rows go on, and the profile says that it lacks the rest. */
static void assert_file_stops_growing(const char *fault, int error)
{
	json_t *profile;

	assert_unharmed(fault, "in mid-run", error);
	profile = live_profile();
	assert_in_range(calls_in(profile, "main", "work"), 3 * WARM, 5 * WARM);
	assert_non_null(find_problem(profile, "live_failed", NULL));
}

TEST(a_size_limit_at_the_start_costs_only_the_file)
{
	assert_no_file_is_left("size limit", EFBIG);
}

TEST(a_full_disk_at_the_start_costs_only_the_file)
{
	assert_no_file_is_left("full disk", ENOSPC);
}

TEST(a_file_system_that_cannot_map_costs_only_the_file)
{
	assert_no_file_is_left("no mapping", ENODEV);
}

TEST(an_unwritable_folder_costs_only_the_file)
{
	assert_no_file_is_left("unwritable folder", EACCES);
}

TEST(a_size_limit_in_mid_run_leaves_a_readable_file)
{
	assert_file_stops_growing("size limit", EFBIG);
}

TEST(a_full_disk_in_mid_run_leaves_a_readable_file)
{
	assert_file_stops_growing("full disk", ENOSPC);
}

TEST(a_mapping_refused_in_mid_run_leaves_a_readable_file)
{
	assert_file_stops_growing("no mapping", ENODEV);
}

TEST(the_folder_may_be_deleted_in_mid_run)
{
	assert_unharmed("deleted folder", "in mid-run", ENOENT);
}

/* The disk is a tmpfs that only this process sees; the argument gives its size. */
SCENARIO(job_on_a_small_disk)
{
	mkdir("live", 0700);
	if (unshare(CLONE_NEWNS) || mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL) ||
	    mount("none", "live", "tmpfs", 0, scenario_argv[1]))
		exit(MAY_NOT_MOUNT);
	work();
	work();
	grow();
}

TEST(a_real_disk_that_fills_raises_no_sigbus)
{
	for (int kib = 4; kib <= 256; kib *= 4) {
		const struct run *run =
			run_scenario(job_on_a_small_disk, .env = {LIVE, "PROF_OUTPUT=run.json"},
				     .args = {format("size=%dk", kib)});

		/* This is no dependency that CI could install. */
		if (run->status == MAY_NOT_MOUNT) {
			printf("# skipped: this user may not mount a tmpfs\n");
			skip();
		}
		assert_warned_and_exact(run, ENOSPC);
	}
}

SCENARIO(job_without_fallocate)
{
	fallocate_error = EOPNOTSUPP;
	grow();
}

TEST(a_file_system_without_fallocate_gets_a_file_with_no_holes)
{
	struct stat status;

	assert_string_equal(run_profiled(job_without_fallocate, .env = {LIVE}).run->err, "");
	assert_int_equal(length_of(live_profile(), "events"), MANY_NAMES + 2);
	assert_return_code(stat(only_file("live"), &status), errno);
	assert_true(status.st_blocks * 512 >= status.st_size);
}
