/* SPDX-License-Identifier: MIT */
/* The trace, the sampler, the budget and the live file, on together, do the run no harm. */
#include "support/process.h"
#include "support/record.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SERVICES "PROF_SAMPLE_HZ=5000", "PROF_LIVE=live", "PROF_TRACE_MAX=100K"
#define TIMELINE "PROF_TRACE=t.json"
#define TEXT_LOG "PROF_TRACE=t.txt"
#define BUDGET "PROF_BUDGET=1%" /* a trace turns it off */

enum {
	WORKERS = 3,
	ROUNDS = 4,
	STATUS = 7,
};

static atomic_bool stopping;
static atomic_ullong steps_made;
static pthread_t workers[WORKERS];

static void step_a_little(void)
{
	REPEAT (WARM) {
		IN_STAGE("stage", AROUND("step", PROF_FLOPS(2); PAIR("leaf")));
		atomic_fetch_add_explicit(&steps_made, 1, memory_order_relaxed);
	}
	REPEAT (getenv("PROF_BUDGET") ? 1000 : 0)
		PAIR("too short for the budget");
	prof_trace_objects(1, 2, 3);
	AROUND("launch", prof_device_record("kernel", 1000, 2000, 0, 0));
	prof_set_gauge("gauge", 1);
}

static void step_until_stopped(void)
{
	while (!atomic_load(&stopping)) {
		step_a_little();
		usleep(50);
	}
}

static void make_threads_until_stopped(void)
{
	while (!atomic_load(&stopping))
		join_thread(start_thread(step_a_little));
}

static void await_a_step(void)
{
	unsigned long long seen = atomic_load(&steps_made);

	while (atomic_load(&steps_made) == seen)
		usleep(50);
}

static void start_workers(bool come_and_go)
{
	for (int i = 0; i < WORKERS; i++)
		workers[i] = start_thread(come_and_go && !i ? make_threads_until_stopped
							    : step_until_stopped);
	await_a_step();
}

static void stop_workers(void)
{
	atomic_store(&stopping, true);
	for (int i = 0; i < WORKERS; i++)
		join_thread(workers[i]);
}

static void assert_valid_timeline(const char *path)
{
	json_t *trace = json_load_file(path, 0, NULL);

	assert_non_null(trace);
	json_decref(trace);
}

static void control_and_read(void)
{
	await_a_step();
	assert_true(info_of("step").time_s < 1e4);
	assert_int_equal(prof_zero_flops(prof_event("step")), 0);
	assert_int_equal(prof_pause(), 0);
	assert_int_equal(prof_resume(), 0);
	assert_true(real_of(profile_now(), "elapsed_s") < 1e4);
	assert_int_equal(prof_finalize(), 0);
	assert_int_equal(prof_reset(), 0);
}

SCENARIO(control_busy_threads)
{
	start_workers(true);
	REPEAT (ROUNDS)
		control_and_read();
	stop_workers();
	assert_int_equal(prof_reset(), 0);
	on_threads(WORKERS, step_a_little);
}

TEST(queries_resets_and_reports_go_on_beside_busy_threads)
{
	static const char *const settings[][2] = {
		{TIMELINE}, {TIMELINE, "PROF_MEMORY=1"}, {TEXT_LOG}, {BUDGET}};

	for (size_t i = 0; i < LENGTH(settings); i++) {
		json_t *profile = run_profiled(control_busy_threads,
					       .env = {SERVICES, settings[i][0], settings[i][1]})
					  .profile;

		assert_int_equal(calls_in(profile, "stage", "step"), WORKERS * WARM);
		assert_real_equal(real_of(totals(profile), "flops"), 2 * WORKERS * WARM);
		assert_int_equal(count_of(totals(profile), "device_calls"), WORKERS);
		assert_valid_timeline("t.json");
	}
}

SCENARIO(exit_among_busy_threads)
{
	start_workers(false);
	await_a_step();
	exit(STATUS);
}

TEST(exit_leaves_whole_files_while_threads_record)
{
	static const char *const settings[] = {TIMELINE, TEXT_LOG, BUDGET};

	for (size_t i = 0; i < 2 * LENGTH(settings); i++) {
		assert_status(
			run_scenario(exit_among_busy_threads,
				     .env = {SERVICES, settings[i / 2], "PROF_OUTPUT=run.json"}),
			STATUS);
		assert_true(calls_in(load_profile("run.json"), "stage", "step") > 0);
		assert_lacks(list_folder("."), ".tmp");
		remove("run.json");
	}
	assert_valid_timeline("t.json");
}

/* A sanitizer's own locks may stay taken in the child, so there it only leaves. */
static void step_in_child(void)
{
	if (SANITIZED)
		_exit(0);
	step_a_little();
}

SCENARIO(fork_among_busy_threads)
{
	start_workers(!SANITIZED);
	REPEAT (ROUNDS) {
		await_a_step();
		dprintf(STDOUT_FILENO, "%d ", in_child(step_in_child));
	}
	stop_workers();
	assert_calls("step", atomic_load(&steps_made));
}

TEST(a_fork_beside_busy_threads_loses_and_repeats_nothing)
{
	const char *pids =
		run_profiled(fork_among_busy_threads, .env = {SERVICES, TIMELINE}).run->out;

	assert_occurs(pids, " ", ROUNDS);
	for (; *pids && !SANITIZED; pids = strchr(pids, ' ') + 1) {
		long pid = strtol(pids, NULL, 10);
		json_t *child = load_profile(format("run.%ld.json", pid));
		const char *trace = read_file(format("t.%ld.json", pid));

		assert_int_equal(calls_in(child, "stage", "step"), WARM);
		assert_problems(child, "");
		assert_occurs(trace, "\"name\":\"kernel\"", 1);
	}
}

static int lowest_free_descriptor(void)
{
	int fd = dup(STDIN_FILENO);

	close(fd);
	return fd;
}

SCENARIO(share_the_text_log)
{
	int fd = open("t.txt", O_WRONLY | O_CREAT | O_APPEND, 0600), lowest;

	PAIR("work");
	lowest = lowest_free_descriptor();
	REPEAT (WARM)
		AROUND("work", dprintf(fd, "from elsewhere\n"));
	assert_int_equal(lowest_free_descriptor(), lowest);
}

TEST(a_text_log_that_others_write_to_takes_one_descriptor)
{
	run_profiled(share_the_text_log, .env = {TEXT_LOG});
	assert_occurs(read_file("t.txt"), "end work", WARM + 1);
	assert_occurs(read_file("t.txt"), "from elsewhere", WARM);
}

/* A sanitizer has an allocator of its own, and cannot read its options in a set-ID process. */
#if !SANITIZED && defined(__GLIBC__)
void *__libc_calloc(size_t count, size_t size);
void __libc_free(void *pointer);

static atomic_bool is_heap_timed;

/* The C library calls these itself as a thread begins and ends, the sampler's too. */
void *calloc(size_t nmemb, size_t size)
{
	if (is_heap_timed)
		PAIR("calloc");
	return __libc_calloc(nmemb, size);
}

void free(void *ptr)
{
	if (is_heap_timed)
		PAIR("free");
	__libc_free(ptr);
}

static void record_once(void)
{
	PAIR("once");
}

SCENARIO(time_the_heap)
{
	long before;

	is_heap_timed = true;
	REPEAT (ROUNDS)
		on_threads(WORKERS, step_a_little);
	before = address_space_kib();
	REPEAT (100)
		on_threads(1, record_once);
	/* Each thread's last free() comes after its destructors, and its log is still used again.
	 */
	assert_true(address_space_kib() - before < 16L * 1024);
	in_child(step_a_little);
}

TEST(the_program_may_time_its_own_allocator)
{
	json_t *profile =
		run_profiled(time_the_heap, .env = {SERVICES, TIMELINE}, .timeout_s = 20).profile;

	assert_int_equal(calls_in(profile, "stage", "step"), ROUNDS * WORKERS * WARM);
	assert_true(calls_in(profile, "main", "free") > 0);
	/* No thread has taken over the log of the one whose stack it got. */
	assert_int_equal(count_of(event_row(profile, "main", "once"), "threads"), 100);
}

SCENARIO(say_if_privileged)
{
	assert_int_equal(prof_init(&scenario_argc, &scenario_argv), 0);
	PAIR("work");
	printf("%lu", getauxval(AT_SECURE));
}

/* Only root can give a file to another user. Others can give it to another of their groups. */
static mode_t give_away(const char *path)
{
	const uid_t nobody = 65534;
	gid_t groups[256];

	if (getuid() != nobody && chown(path, nobody, (gid_t)-1) == 0)
		return S_ISUID;
	for (int i = getgroups(LENGTH(groups), groups); i-- > 0;)
		if (groups[i] != getgid() && chown(path, (uid_t)-1, groups[i]) == 0)
			return S_ISGID;
	skip_for_lack_of("root or a second group, to make a set-ID program");
	return 0;
}

static const struct run *run_copy_with_every_output(void)
{
	return assert_success(run_shell("cd out && " SCENARIO_VARIABLE "=say_if_privileged "
					"PROF_OUTPUT=run.json PROF_LIVE=live PROF_SAMPLE_HZ=100 "
					"PROF_EVENTS_OFF=work ../copy --prof-trace=t.txt"));
}

TEST(a_set_user_id_program_takes_no_setting_from_its_caller)
{
	const struct run *run;
	struct statvfs system;

	assert_return_code(statvfs(".", &system), errno);
	if (system.f_flag & ST_NOSUID)
		skip_for_lack_of("a temporary folder that is not mounted nosuid");
	/* Its new user could write there, if prof tried. */
	assert_quiet(
		run_shell("cp /proc/%d/exe copy && mkdir -m 777 out && chmod 711 .", getpid()));
	assert_return_code(chmod("copy", give_away("copy") | 0550), errno);
	run = run_copy_with_every_output();
	assert_string_equal(run->out, "1");
	assert_contains(run->err, "work");
	assert_lacks(run->err, "Concurrency");
	assert_warnings(run, 0);
	assert_string_equal(list_folder("out"), "");

	assert_return_code(chmod("copy", 0550), errno);
	assert_string_equal(run_copy_with_every_output()->out, "0");
	assert_contains(list_folder("out"), "live run.json");
}
#endif
