/*
 * How prof's processor time and peak memory grow when the work grows tenfold, from the first call
 * to the written report. What the same program takes with prof off is subtracted.
 *
 * Usage: scale [services], in a folder that it may fill. With services, the timeline, the sampler
 * and the live file are on.
 */
#include <prof.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

enum {
	GROWTH = 10,
	TRIES = 3,
	STACK_BYTES = 128 * 1024,
};

struct cost {
	double cpu_ms;
	double peak_mib;
};

static pthread_barrier_t all_alive;
static bool has_services;

/* The text lasts until the thread's next call. */
static const char *numbered(int number)
{
	static _Thread_local char name[32];

	(void)snprintf(name, sizeof name, "name %d", number);
	return name;
}

static void record(const char *name)
{
	PROF_START(name);
	PROF_FLOPS(1);
	PROF_STOP(name);
}

static void *record_and_ask(void *unused)
{
	struct prof_perf_info info;

	record("work");
	prof_get_thread_info(PROF_STAGE_ALL, prof_event("work"), &info);
	pthread_barrier_wait(&all_alive);
	return unused;
}

static void *record_own_name(void *unused)
{
	static int count;

	record(numbered(count++));
	return unused;
}

static void run_at_once(int count, void *(*body)(void *))
{
	pthread_t *threads = calloc((size_t)count, sizeof *threads);
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	pthread_barrier_init(&all_alive, NULL, (unsigned)count);
	for (int i = 0; i < count; i++)
		if (!threads || pthread_create(&threads[i], &attributes, body, NULL))
			give_up("cannot start %d threads", count);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	pthread_barrier_destroy(&all_alive);
	pthread_attr_destroy(&attributes);
	free(threads);
}

static void threads_at_once(int count)
{
	run_at_once(count, record_and_ask);
}

static void threads_in_turn(int count)
{
	for (int i = 0; i < count; i++)
		run_at_once(1, record_and_ask);
}

static void named_threads(int count)
{
	for (int i = 0; i < count; i++)
		run_at_once(1, record_own_name);
}

static void names(int count)
{
	for (int i = 0; i < count; i++)
		record(numbered(i));
}

static void stages(int count)
{
	for (int i = 0; i < count; i++) {
		PROF_STAGE_PUSH(numbered(i));
		record("work");
		PROF_STAGE_POP();
	}
}

static void depth(int count)
{
	for (int i = 0; i < count; i++)
		PROF_START(numbered(i));
	for (int i = count; i--;)
		PROF_STOP(numbered(i));
}

static const struct {
	const char *name;
	void (*run)(int count);
	int count;
} cases[] = {
	{"threads at once", threads_at_once, 1000},
	{"threads in turn", threads_in_turn, 1000},
	{"threads with a name each", named_threads, 1000},
	{"names", names, 10000},
	{"stages", stages, 1000},
	{"depth", depth, 1600},
};

static void configure(bool is_on)
{
	prof_set("enable", is_on ? "1" : "0");
	prof_set("output", "r.json,r.txt,r.csv,r.html");
	if (has_services) {
		prof_set("trace", "t.json");
		prof_set("sample-hz", "100");
		prof_set("live", "live");
	}
}

static double ms_of(struct timeval time)
{
	return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static struct cost run_once(void (*run)(int count), int count, bool is_on)
{
	struct rusage usage;
	int status;
	pid_t pid;

	(void)fflush(stdout);
	pid = fork();
	if (pid == 0) {
		configure(is_on);
		run(count);
		exit(0);
	}
	if (pid < 0 || wait4(pid, &status, 0, &usage) != pid || status)
		give_up("a case failed");
	return (struct cost){ms_of(usage.ru_utime) + ms_of(usage.ru_stime),
			     (double)usage.ru_maxrss / 1024};
}

static struct cost cost_of(void (*run)(int count), int count)
{
	double cpu_ms[TRIES], peak_mib[TRIES];

	for (int i = 0; i < TRIES; i++) {
		struct cost on = run_once(run, count, true), off = run_once(run, count, false);

		cpu_ms[i] = on.cpu_ms - off.cpu_ms;
		peak_mib[i] = on.peak_mib - off.peak_mib;
	}
	return (struct cost){spread_of(cpu_ms, TRIES).median, spread_of(peak_mib, TRIES).median};
}

int main(int argc, char **argv)
{
	(void)argv;
	has_services = argc > 1;
	printf("%-26s %6s %8s %8s %6s %8s %8s %6s\n",
	       has_services ? "Growth, with services" : "Growth", "N", "ms at N", "at 10 N",
	       "ratio", "MiB at N", "at 10 N", "ratio");
	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		struct cost small = cost_of(cases[i].run, cases[i].count);
		struct cost large = cost_of(cases[i].run, GROWTH * cases[i].count);

		printf("%-26s %6d %8.1f %8.1f %6.1f %8.1f %8.1f %6.1f\n", cases[i].name,
		       cases[i].count, small.cpu_ms, large.cpu_ms, large.cpu_ms / small.cpu_ms,
		       small.peak_mib, large.peak_mib, large.peak_mib / small.peak_mib);
	}
	return 0;
}
