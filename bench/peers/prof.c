/* SPDX-License-Identifier: MIT */
#include <prof.h>

#include "tool.h"

const struct tool tool = {.name = "prof", .pairs = 8000, .period = 1};

const char *tool_start(void)
{
	prof_set("output", "none");
	return NULL;
}

void tool_start_thread(void)
{
}

static int add_row(const char *stage, const char *name, const struct prof_perf_info *row, void *arg)
{
	struct prof_perf_info *sum = arg;

	(void)stage, (void)name;
	sum->calls += row->calls;
	sum->reentries += row->reentries;
	return 0;
}

bool tool_counted(uint64_t calls, uint64_t reentries)
{
	struct prof_perf_info sum = {0};

	if (prof_impl_is_off())
		return true;
	return !prof_walk(add_row, &sum) && sum.calls == calls && sum.reentries == reentries;
}
