/* SPDX-License-Identifier: MIT */
/* An OpenACC program that does what its arguments name, in their order. */
#include <dlfcn.h>
#include <errno.h>
#include <openacc.h>
#include <prof_openacc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keeps a function whole and under its own name. */
#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif

enum {
	THREADS = 4,
};

static void require(int is_true, const char *what)
{
	if (!is_true) {
		fprintf(stderr, "constructs: wrong %s\n", what);
		exit(1);
	}
}

APART static int scale(int value)
{
#pragma acc parallel copy(value)
	value *= 2;
	return value;
}

APART static int two_sites(int value)
{
#pragma acc kernels copy(value)
	value += 1;
#pragma acc serial copy(value)
	value += 2;
	return value;
}

APART static void solve(void)
{
	int value = 1;

	errno = EDOM;
	PROF_START("solve");
#pragma acc data copy(value)
	for (int i = 0; i < 5; i++) {
		PROF_START("step");
		value = scale(value);
		PROF_STOP("step");
#pragma acc update device(value)
	}
	PROF_STOP("solve");
	require(value == 32, "result");
	require(errno == EDOM, "errno");
}

APART static void sites(void)
{
	int value = 0;

#pragma acc enter data copyin(value)
	for (int i = 0; i < 3; i++)
		value = scale(two_sites(value));
#pragma acc exit data copyout(value)
	require(value == 42, "result");
}

APART static void queues(void)
{
	int values[3] = {0};

	for (int i = 0; i < 3; i++) {
#pragma acc parallel copy(values) async(i)
		values[i] = i;
#pragma acc update self(values) async(i)
	}
#pragma acc wait
	require(values[2] == 2, "result");
}

static void restart(void)
{
	acc_shutdown(acc_device_host);
	acc_init(acc_device_host);
}

static void *work(void *unused)
{
	PROF_START("worker");
	for (int i = 0; i < 1000; i++)
		require(scale(i) == 2 * i, "result");
	PROF_STOP("worker");
	return unused;
}

static void threads(void)
{
	pthread_t ids[THREADS];

	for (int i = 0; i < THREADS; i++)
		require(pthread_create(&ids[i], NULL, work, NULL) == 0, "thread");
	for (int i = 0; i < THREADS; i++)
		pthread_join(ids[i], NULL);
}

static void plugin(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);
	void *symbol = library ? dlsym(library, "run") : NULL;
	int (*run)(void);

	memcpy(&run, &symbol, sizeof run);
	require(run && run() == 1 && run() == 2, "plug-in");
	require(dlclose(library) == 0, "plug-in");
}

static void start(void)
{
	prof_acc_start();
}

static void pause_prof(void)
{
	prof_pause();
}

static void resume_prof(void)
{
	prof_resume();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*act)(void);
	} acts[] = {
		{"start", start},      {"solve", solve},        {"sites", sites},
		{"queues", queues},    {"restart", restart},    {"threads", threads},
		{"pause", pause_prof}, {"resume", resume_prof},
	};

	for (int i = 1; i < argc; i++) {
		if (strchr(argv[i], '/'))
			plugin(argv[i]);
		for (size_t j = 0; j < sizeof acts / sizeof *acts; j++)
			if (strcmp(argv[i], acts[j].name) == 0)
				acts[j].act();
	}
	return 0;
}
