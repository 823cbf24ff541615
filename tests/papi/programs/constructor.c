/* SPDX-License-Identifier: MIT */
/*
 * Two threads start prof at once, one of them from the constructor of ./plugin.so, which is this
 * file with -DPLUGIN. With an argument, that begins only when the other is about to load libpapi.
 */
void in_constructor(void);

#ifdef PLUGIN
__attribute__((constructor)) static void on_load(void)
{
	in_constructor();
}
#else
#include <dlfcn.h>
#include <prof.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <unistd.h>

#include "../../link/programs/check.h"

static void *(*real_dlopen)(const char *path, int flags);
static pthread_t thread;
static sem_t has_begun;
static int is_late;

void in_constructor(void)
{
	sem_post(&has_begun);
	usleep(50000);
	PROF_START("constructor");
	PROF_STOP("constructor");
}

static void *load_plugin(void *unused)
{
	CHECK(real_dlopen("./plugin.so", RTLD_NOW) != NULL);
	return unused;
}

static void begin_constructor(void)
{
	CHECK(pthread_create(&thread, NULL, load_plugin, NULL) == 0);
	sem_wait(&has_begun);
}

void *dlopen(const char *file, int mode)
{
	if (is_late && file && strstr(file, "libpapi")) {
		is_late = 0;
		begin_constructor();
	}
	return real_dlopen ? real_dlopen(file, mode) : NULL;
}

int main(int argc, char **argv)
{
	void *symbol = dlsym(RTLD_NEXT, "dlopen");

	(void)argv;
	alarm(30);
	memcpy((void *)&real_dlopen, (const void *)&symbol, sizeof symbol);
	sem_init(&has_begun, 0, 0);
	is_late = argc > 1;
	if (!is_late)
		begin_constructor();
	PROF_START("main");
	PROF_STOP("main");
	return pthread_join(thread, NULL);
}
#endif
