/* SPDX-License-Identifier: MIT */
/*
 * host PLUG-IN...: uses the plug-ins on the main thread and again on another, unloading them each
 * time, and then prints those that are still loaded. With PROF_DISABLE it holds no copy of prof.
 */
#include "check.h"
#include "part.h"

#include <dlfcn.h>
#include <pthread.h>

#define MAX_PLUG_INS 4

static char **paths;
static int count;
static prof_event_t shared;

static void expect_same_handle(prof_event_t event)
{
	if (!shared)
		shared = event;
	CHECK(event > 0 && event == shared);
}

static void *use_plug_ins(void *unused)
{
	void *handles[MAX_PLUG_INS];

	for (int i = 0; i < count; i++) {
		const struct part *plug_in;

		handles[i] = dlopen(paths[i], RTLD_NOW | RTLD_LOCAL);
		if (!handles[i]) {
			fprintf(stderr, "%s\n", dlerror());
			exit(1);
		}
		plug_in = dlsym(handles[i], "part");
		if (i == 0)
			plug_in->start();
		expect_same_handle(plug_in->work(paths[i]));
		if (i == count - 1)
			plug_in->stop();
	}
	for (int i = 0; i < count; i++)
		CHECK(dlclose(handles[i]) == 0);
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	paths = argv + 1;
	count = argc - 1;
	CHECK(count <= MAX_PLUG_INS);

	PROF_START("host");
#ifdef WITH_LIBRARY
	expect_same_handle(part.work("library"));
#endif
	use_plug_ins(NULL);
	CHECK(pthread_create(&thread, NULL, use_plug_ins, NULL) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
	PROF_STOP("host");

	for (int i = 0; i < count; i++)
		if (dlopen(paths[i], RTLD_NOW | RTLD_NOLOAD))
			puts(paths[i]);
	return 0;
}
