/* SPDX-License-Identifier: MIT */
#include "part.h"

static prof_event_t work(const char *name)
{
	PROF_SCOPE(name);
	PROF_START("shared");
	PROF_FLOPS(5);
	PROF_STOP("shared");
	return prof_event("shared");
}

static void start(void)
{
	PROF_START("crossing");
}

static void stop(void)
{
	PROF_STOP("crossing");
}

const struct part part = {work, start, stop};
