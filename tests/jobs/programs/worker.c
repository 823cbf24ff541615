/* SPDX-License-Identifier: MIT */
/*
 * Does what its arguments say, in order. A number is that many calls of "solve".
 *   meet N    waits until N processes have come here, in the folder "met"
 *   fork N    has N children that each meet the others and make one call, and waits for them
 *   pool N    the same, but they are idle for a while, and meet inside their call
 *   report    writes the profile so far to the outputs, and to mid.json
 */
#include <glob.h>
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void solve(long calls)
{
	while (calls--) {
		PROF_START("solve");
		PROF_FLOPS(1);
		usleep(10000);
		PROF_STOP("solve");
	}
}

static void meet(long count)
{
	char path[32];
	long present = 0;

	prof_init(NULL, NULL);
	mkdir("met", 0700);
	snprintf(path, sizeof path, "met/%d", (int)getpid());
	mkdir(path, 0700);
	while (present < count) {
		glob_t found = {0};

		glob("met/*", 0, NULL, &found);
		present = (long)found.gl_pathc;
		globfree(&found);
		usleep(1000);
	}
}

static void meet_and_solve(long count)
{
	meet(count);
	solve(1);
}

static void idle_and_meet(long count)
{
	usleep(300000);
	PROF_START("solve");
	meet(count);
	PROF_STOP("solve");
}

static void fork_children(long count, void (*work)(long count))
{
	for (long i = 0; i < count; i++) {
		if (fork() == 0) {
			work(count);
			exit(0);
		}
	}
	while (wait(NULL) > 0)
		continue;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "meet") == 0)
			meet(strtol(argv[++i], NULL, 10));
		else if (strcmp(argv[i], "fork") == 0)
			fork_children(strtol(argv[++i], NULL, 10), meet_and_solve);
		else if (strcmp(argv[i], "pool") == 0)
			fork_children(strtol(argv[++i], NULL, 10), idle_and_meet);
		else if (strcmp(argv[i], "report") != 0)
			solve(strtol(argv[i], NULL, 10));
		else if (prof_report(NULL) || prof_report("mid.json"))
			return 1;
	}
	return 0;
}
