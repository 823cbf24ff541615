/* SPDX-License-Identifier: MIT */
/* The resident memory that a tool takes for a thread, for an event and for a call. */
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "../cases.h"
#include "../measure.h"
#include "worker.h"

enum {
	THREAD_COUNT = 64,
	EVENTS = 2000,
	CALLS_OF_EACH = 10,
	CALLS = 20 * PAIRS_STEP,
};

static sem_t ready;

static double resident_bytes(void)
{
	static const char key[] = "Anonymous:";
	FILE *file = fopen("/proc/self/smaps_rollup", "r");
	char line[256];

#ifdef __GLIBC__
	malloc_trim(0); /* else the tool could use freed pages unseen */
#endif
	while (file && fgets(line, sizeof line, file)) {
		if (strncmp(line, key, sizeof key - 1) == 0) {
			fclose(file);
			return 1024 * strtod(line + sizeof key - 1, NULL);
		}
	}
	give_up("cannot read /proc/self/smaps_rollup");
}

static void *stay(void *uses_tool)
{
	if (uses_tool) {
		tool_start_thread();
		one_event(1);
		expect_calls(1);
	}
	sem_post(&ready);
	pause(); /* to the end, since no signal is caught */
	return NULL;
}

static double bytes_per_thread(bool uses_tool)
{
	double before = resident_bytes();
	pthread_t thread;

	for (int i = 0; i < THREAD_COUNT; i++)
		if (pthread_create(&thread, NULL, stay, uses_tool ? &ready : NULL) ||
		    sem_wait(&ready))
			give_up("cannot start a thread");
	return (resident_bytes() - before) / THREAD_COUNT;
}

static double bytes_per_event(void)
{
	double before = resident_bytes();

	for (int i = 0; i < EVENTS; i++) {
		char name[32];

		(void)snprintf(name, sizeof name, "event %d", i);
		by_handle_of(name, CALLS_OF_EACH);
		expect_calls(CALLS_OF_EACH);
	}
	return (resident_bytes() - before) / EVENTS;
}

static double bytes_per_call(void)
{
	double before;

	one_event(CALLS);
	before = resident_bytes();
	one_event(CALLS);
	expect_calls(2 * CALLS);
	return (resident_bytes() - before) / CALLS;
}

void measure_memory(void)
{
	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	sem_init(&ready, 0, 0);
	printf("per further call\t%.0f\n", bytes_per_call());
	if (!tool.lacks[THREADS]) {
		double bare = bytes_per_thread(false);

		printf("per thread, 1 event\t%.0f\n", bytes_per_thread(true) - bare);
	}
	printf("per event, %d calls\t%.0f\n", CALLS_OF_EACH, bytes_per_event());
}
