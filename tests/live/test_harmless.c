/* SPDX-License-Identifier: MIT */
/* Programs that a live file could trip up. */
#include <pthread.h>
#include <sys/stat.h>

#include "live.h"
#include "support/platform.h"

static void fork_and_wait(void)
{
	pid_t child = fork();

	if (child == 0)
		_exit(0);
	assert_int_equal(waitpid(child, NULL, 0), child);
}

static void *record_once(void *name)
{
	PROF_START(name);
	PROF_STOP(name);
	return NULL;
}

static void in_a_thread(const char *name)
{
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, record_once, (void *)name), 0);
	pthread_join(thread, NULL);
}

static void *write_to_closed_stderr(void *unused)
{
	static const char noise[4096] = "noise";

	while (write(STDERR_FILENO, noise, sizeof noise) < 0)
		;
	_exit(3);
	return unused;
}

SCENARIO(forks_without_stderr)
{
	pthread_t thread;

	record_once("first");
	close(STDERR_FILENO);
	pthread_create(&thread, NULL, write_to_closed_stderr, NULL);
	for (int i = 0; i < 100; i++) {
		fork_and_wait();
		record_once("work");
	}
}

TEST(the_file_never_takes_the_place_of_a_closed_stream)
{
	assert_quiet(run_scenario(forks_without_stderr, .env = {LIVE, "PROF_OUTPUT=none"}));
	assert_int_equal(calls_in(live_profile(), "main", "work"), 100);
}

static void record_in_handler(void)
{
	record_once("handler");
}

static void *fork_first(void *unused)
{
	fork_and_wait();
	return unused;
}

SCENARIO(records_in_fork_handlers)
{
	pthread_t thread;

	record_once("first");
	pthread_atfork(record_in_handler, record_in_handler, NULL);
	pthread_create(&thread, NULL, fork_first, NULL);
	pthread_join(thread, NULL);
}

TEST(a_thread_may_first_record_in_a_fork_handler)
{
	assert_quiet(run_scenario(records_in_fork_handlers, .env = {LIVE, "PROF_OUTPUT=none"}));
	assert_int_equal(calls_in(live_profile(), "main", "handler"), 2);
}

/* Stands in for a malloc with a lock: prof calls it, under its own, to retire a thread. */
static pthread_mutex_t heap_mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock_heap(void)
{
	pthread_mutex_lock(&heap_mutex);
}

static void unlock_heap(void)
{
	pthread_mutex_unlock(&heap_mutex);
}

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size)
{
	lock_heap();
	unlock_heap();
	return __real_calloc(count, size);
}

static void *churn(void *unused)
{
	for (;;)
		in_a_thread("churn");
	return unused;
}

SCENARIO(forks_with_the_heap_locked)
{
	pthread_t thread;

	record_once("first");
	pthread_atfork(lock_heap, unlock_heap, unlock_heap);
	pthread_create(&thread, NULL, churn, NULL);
	for (int i = 0; i < 60; i++) {
		fork_and_wait();
		record_once("work");
	}
	_exit(0);
}

TEST(a_fork_does_not_wait_for_a_thread_that_waits_for_the_heap)
{
	skip_if(emulator(), "qemu cannot fork safely beside threads");
	assert_quiet(run_scenario(forks_with_the_heap_locked, .env = {LIVE}, .timeout_s = 30));
	assert_int_equal(calls_in(live_profile(), "main", "work"), 60);
}

SCENARIO(has_a_name_for_each_thread)
{
	char name[32];

	for (int i = 0; i < 2000; i++) {
		snprintf(name, sizeof name, "thread %d", i);
		in_a_thread(name);
	}
}

TEST(the_file_grows_no_faster_than_the_names)
{
	struct stat status;

	assert_quiet(run_scenario(has_a_name_for_each_thread, .env = {LIVE, "PROF_OUTPUT=none"}));
	assert_return_code(stat(only_file("live"), &status), errno);
	assert_in_range(status.st_size, 1, 10 << 20);
	assert_int_equal(calls_in(live_profile(), "main", "thread 1000"), 1);
}

SCENARIO(forks_without_descriptors)
{
	record_once("before");
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
	fork_and_wait();
	_exit(0);
}

TEST(a_file_that_cannot_be_reopened_keeps_what_it_had)
{
	const struct run *run = run_scenario(forks_without_descriptors, .env = {LIVE});
	json_t *profile = live_profile();

	assert_contains(assert_success(run)->err, strerror(EMFILE));
	assert_int_equal(calls_in(profile, "main", "before"), 1);
	assert_non_null(find_problem(profile, "live_failed", NULL));
}

SCENARIO(is_a_helper)
{
	record_once("helper");
}

SCENARIO(starts_a_helper)
{
	pid_t child;

	record_once("rank");
	child = fork();
	if (child == 0)
		exec_scenario(is_a_helper);
	waitpid(child, NULL, 0);
}

TEST(a_program_that_a_rank_starts_is_part_of_its_run)
{
	json_t *profile;

	assert_quiet(run_scenario(starts_a_helper,
				  .env = {LIVE, "PROF_OUTPUT=none", "PMIX_NAMESPACE=job",
					  "PMIX_RANK=0", "PMI_SIZE=2"}));
	assert_success(run_shell(PROF " report live -o live.json"));
	profile = load_profile("live.json");
	assert_int_equal(calls_in(profile, "main", "rank"), 1);
	assert_int_equal(calls_in(profile, "main", "helper"), 1);
}
