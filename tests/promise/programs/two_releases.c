/* SPDX-License-Identifier: MIT */
/*
 * A plug-in if PLUG_IN is defined, and otherwise the program that loads it: two_releases [early].
 * With an argument, the program writes its files before the plug-in is there.
 */
#include <prof.h>

#ifdef PLUG_IN

void work(void);

void work(void)
{
	PROF_START("plug-in");
	PROF_FLOPS(5);
	PROF_STOP("plug-in");
}

#else

#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	void (*work)(void);
	void *plug_in;

	(void)argv;
	PROF_START("program");
	PROF_FLOPS(7);
	PROF_STOP("program");
	if (argc > 1)
		prof_finalize();
	plug_in = dlopen("./plug-in.so", RTLD_NOW);
	if (!plug_in)
		return 1;
	*(void **)&work = dlsym(plug_in, "work");
	for (int i = 0; i < 3; i++)
		work();
	dlclose(plug_in);
	prof_report("asked.json");
	if (fork() == 0)
		return 0;
	wait(NULL);
	puts("done");
	return 3;
}

#endif
