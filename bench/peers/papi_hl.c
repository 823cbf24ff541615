/* SPDX-License-Identifier: MIT */
#include "papi_hl.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool.h"

/* A region takes microseconds, and PAPI 7 keeps a record of every call. */
const struct tool tool = {
	.name = "PAPI",
	.lacks = {[HANDLES] = "has no handles",
		  [FLOPS] = "takes no flops from the program",
		  [FORTRAN_HANDLES] = "has no handles"},
	.pairs = 1000,
	.period = 30,
};

static char folder[] = "papi-XXXXXX";
static uint64_t regions;

const char *tool_start(void)
{
	if (!mkdtemp(folder))
		return "its output has nowhere to go";
	/* One software event, which needs no hardware counters. */
	setenv("PAPI_EVENTS", "perf::TASK-CLOCK", 1);
	setenv("PAPI_OUTPUT_DIRECTORY", folder, 1);
	if (PAPI_hl_region_begin("trial") == PAPI_OK && PAPI_hl_region_end("trial") == PAPI_OK)
		return NULL;
	rmdir(folder);
	return "its regions do not work here";
}

void tool_start_thread(void)
{
}

static int count_and_remove(const char *path, const struct stat *status, int type, struct FTW *at)
{
	FILE *file = type == FTW_F ? fopen(path, "r") : NULL;
	char line[256];

	(void)status, (void)at;
	if (file) {
		while (fgets(line, sizeof line, file))
			regions += strstr(line, "\"name\":") && !strstr(line, "\"trial\"");
		fclose(file);
	}
	return remove(path);
}

/* PAPI tells its figures only in a file that it writes at exit, so a child exits. */
bool tool_counted(uint64_t calls, uint64_t reentries)
{
	pid_t child = fork();

	if (child == 0)
		exit(0);
	return child > 0 && waitpid(child, NULL, 0) == child &&
	       !nftw(folder, count_and_remove, 4, FTW_DEPTH | FTW_PHYS) &&
	       regions == calls + reentries;
}
