/* SPDX-License-Identifier: MIT */
/* What prof.h does under PROF_DISABLE. It is both C and C++. */
#define PROF_DISABLE
#include "check.h"

#include <errno.h>
#include <prof.h>
#include <string.h>

static int evaluations;

static const char *text(void)
{
	evaluations++;
	return "name";
}

static int number(void)
{
	return ++evaluations;
}

/* The parameter is used only by a macro, and must not draw a warning for that. */
static void use_macros(const char *name)
{
	PROF_FUNCTION();
	PROF_SCOPE(text());
	PROF_START(name);
	PROF_START(text());
	PROF_STOP(text());
	PROF_EVENT_START(number());
	PROF_EVENT_STOP(number());
	PROF_ATTR_BEGIN(text(), text());
	PROF_ATTR_END(text());
	PROF_STAGE_PUSH(text());
	PROF_STAGE_POP();
	PROF_FLOPS(number());
	PROF_BYTES(number());
}

static int refuses(int result, struct prof_perf_info *info)
{
	int zeroed = info->flags == 0 && info->calls == 0 && info->device_flops == 0;

	memset(info, 0xff, sizeof *info);
	return result == -ENOTSUP && zeroed;
}

int main(void)
{
	prof_event_t event = prof_event("name");
	struct prof_perf_info info;
	int64_t count = 1;
	double flops = 1;

	CHECK(prof_init(NULL, NULL) == 0);
	use_macros("name");
	CHECK(evaluations == 0);

	memset(&info, 0xff, sizeof info);
	CHECK(refuses(prof_get_perf_info(PROF_STAGE_ALL, event, &info), &info));
	CHECK(refuses(prof_get_thread_info(PROF_STAGE_ALL, event, &info), &info));
	CHECK(refuses(prof_get_stage_info(PROF_STAGE_ALL, &info), &info));
	CHECK(prof_get_counter(PROF_STAGE_ALL, event, "calls", &count) == -ENOTSUP && count == 0);
	CHECK(prof_get_flops(event, &flops) == -ENOTSUP && flops == 0);
	CHECK(prof_walk(NULL, NULL) == -ENOTSUP);
	CHECK(prof_finalize() == 0);
	return 0;
}
