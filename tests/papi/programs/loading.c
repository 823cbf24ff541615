/* SPDX-License-Identifier: MIT */
/*
 * Whenever PAPI loads a library, here and in the child of a fork, another thread takes prof's lock
 * as a constructor would. One that holds the loader up could not wait for it.
 */
#include <dlfcn.h>
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../link/programs/check.h"

static int loads;

static void *register_name(void *unused)
{
	char name[32];

	(void)snprintf(name, sizeof name, "name %d of %d", loads++, (int)getpid());
	CHECK(prof_event(name) != 0);
	return unused;
}

static void take_lock_elsewhere(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, register_name, NULL) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
}

void *dlopen(const char *file, int mode)
{
	void *symbol = dlsym(RTLD_NEXT, "dlopen"), *(*real)(const char *, int);

	memcpy((void *)&real, (const void *)&symbol, sizeof symbol);
	take_lock_elsewhere();
	return real(file, mode);
}

/* In a child PAPI loads only components that work, but it always reads this file as it starts. */
FILE *fopen(const char *filename, const char *modes)
{
	void *symbol = dlsym(RTLD_NEXT, "fopen");
	FILE *(*real)(const char *, const char *);

	memcpy((void *)&real, (const void *)&symbol, sizeof symbol);
	if (strcmp(filename, "/proc/cpuinfo") == 0)
		take_lock_elsewhere();
	return real(filename, modes);
}

static void record(void)
{
	alarm(20);
	loads = 0;
	PROF_START("a");
	PROF_STOP("a");
	CHECK(loads > 0);
}

int main(void)
{
	int status;

	record();
	if (fork() == 0) {
		record();
		exit(0);
	}
	CHECK(wait(&status) > 0 && status == 0);
	return 0;
}
