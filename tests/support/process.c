/* SPDX-License-Identifier: MIT */
#include "support/process.h"

#include "support/test.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
	MAX_THREADS = 64
};

static pthread_barrier_t meeting;
static pthread_mutex_t step_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t step_changed = PTHREAD_COND_INITIALIZER;
static int current_step;

static void *call(void *body)
{
	((void (*)(void))body)();
	return NULL;
}

pthread_t start_thread(void (*body)(void))
{
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, call, (void *)body), 0);
	return thread;
}

void join_thread(pthread_t thread)
{
	assert_int_equal(pthread_join(thread, NULL), 0);
}

void on_threads(int count, void (*body)(void))
{
	pthread_t threads[MAX_THREADS];

	assert_in_range(count, 1, MAX_THREADS);
	assert_int_equal(pthread_barrier_init(&meeting, NULL, (unsigned)count), 0);
	for (int i = 0; i < count; i++)
		threads[i] = start_thread(body);
	for (int i = 0; i < count; i++)
		join_thread(threads[i]);
	pthread_barrier_destroy(&meeting);
}

int meet(void)
{
	return pthread_barrier_wait(&meeting) != 0;
}

void reach_step(int step)
{
	pthread_mutex_lock(&step_lock);
	if (step > current_step)
		current_step = step;
	pthread_cond_broadcast(&step_changed);
	pthread_mutex_unlock(&step_lock);
}

void await_step(int step)
{
	pthread_mutex_lock(&step_lock);
	while (current_step < step)
		pthread_cond_wait(&step_changed, &step_lock);
	pthread_mutex_unlock(&step_lock);
}

pid_t in_child(void (*body)(void))
{
	pid_t pid = fork();
	int status;

	assert_return_code(pid, errno);
	if (pid == 0) {
		body();
		exit(EXIT_SUCCESS);
	}
	assert_int_equal(waitpid(pid, &status, 0), pid);
	assert_int_equal(status, 0);
	return pid;
}

void exec_scenario(void (*scenario)(void))
{
	setenv(SCENARIO_VARIABLE, scenario_name(scenario), 1);
	exec_self((const char *const *)scenario_argv);
	fail_with("exec: %s", strerror(errno));
}

static long status_kib(const char *label)
{
	FILE *file = fopen("/proc/self/status", "re");
	char line[256];
	long kib = 0;

	assert_non_null(file);
	while (fgets(line, sizeof line, file))
		if (strncmp(line, label, strlen(label)) == 0)
			kib = strtol(line + strlen(label), NULL, 10);
	fclose(file);
	assert_true(kib > 0);
	return kib;
}

long resident_kib(void)
{
	return status_kib("VmRSS:");
}

long address_space_kib(void)
{
	return status_kib("VmSize:");
}
