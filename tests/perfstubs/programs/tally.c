/* SPDX-License-Identifier: MIT */
/* A tool that only prints the name of each timer that starts, to check prof's counts against. */
#include <stdio.h>
#include <string.h>

#include "modules/perfstubs/tool.h"

void ps_tool_initialize(void)
{
}

void *ps_tool_timer_create(const char *name)
{
	return strdup(name);
}

void ps_tool_timer_start(void *timer)
{
	(void)fprintf(stderr, "\n%s\n", (const char *)timer);
}
