/* SPDX-License-Identifier: MIT */
/* The overhead that prof states, to set beside what a benchmark measures. */
#ifndef BENCH_STATED_H
#define BENCH_STATED_H

#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure.h"

/* So far, in this process. Only a report has it. */
static inline double stated_overhead_ns(void)
{
	char path[64], text[4096] = "", *figure;
	FILE *file;

	(void)snprintf(path, sizeof path, "stated.%ld.json", (long)getpid());
	file = prof_report("stated.%p.json") == 0 ? fopen(path, "r") : NULL;
	if (!file || !fread(text, 1, sizeof text - 1, file) ||
	    !(figure = strstr(text, "\"overhead_s\":")))
		give_up("prof stated no overhead");
	(void)fclose(file);
	(void)remove(path);
	return 1e9 * strtod(strchr(figure, ':') + 1, NULL);
}

#endif
