/* SPDX-License-Identifier: MIT */
/* Uses every macro and call of prof.h. It is both C and C++. */
#include "check.h"
#include "kernel.h"

#include <string.h>

static int leave_early(int early)
{
	PROF_FUNCTION();
	PROF_SCOPE("scope");
	if (early)
		return 1;
	PROF_FLOPS(1.5);
	return 0;
}

static void record(void)
{
	char name[32];

	for (int i = 0; i < 6; i++) {
		snprintf(name, sizeof name, "made %d", i % 2);
		PROF_START("outer");
		PROF_START(name);
		PROF_FLOPS(i);
		PROF_BYTES(sizeof name);
		PROF_STOP(name);
		PROF_STOP("outer");
		CHECK(leave_early(i % 2) == i % 2);
		kernel("first");
		kernel("third");
		kernel_from_another_file();
	}
}

static void one_call(prof_event_t event)
{
	PROF_EVENT_START(event);
	PROF_FLOPS(7);
	PROF_EVENT_STOP(event);
}

/* Of the five calls, only the last counts. */
static void switch_off_and_on(void)
{
	prof_event_t event = prof_event("switched");

	one_call(event);
	CHECK(prof_reset() == 0);
	CHECK(prof_pause() == 0);
	one_call(event);
	CHECK(prof_resume() == 0);
	CHECK(prof_switch_events("switch*", 0) == 0);
	one_call(event);
	CHECK(prof_switch_events("switch*", 1) == 0);
	CHECK(prof_set_class(event, "class") == 0);
	CHECK(prof_switch_class("class", 0) == 0);
	one_call(event);
	CHECK(prof_switch_class("class", 1) == 0);
	one_call(event);
}

static void count_callback(const struct prof_hook_info *info, void *count)
{
	CHECK(info->version == PROF_HOOK_VERSION && info->size == sizeof *info);
	++*(int *)count;
}

static void use_hooks(void)
{
	int count = 0;
	struct prof_hooks hooks = {sizeof hooks, &count, count_callback, count_callback, NULL};
	uint64_t id;

	CHECK(prof_subscribe(&hooks, &id) == 0);
	one_call(prof_event("hooked"));
	CHECK(prof_unsubscribe(id) == 0);
	one_call(prof_event("hooked"));
	CHECK(count == 2);
}

static int add_made_calls(const char *stage, const char *name, const struct prof_perf_info *info,
			  void *sum)
{
	if (strcmp(stage, "main") == 0 && strncmp(name, "made ", 5) == 0)
		*(uint64_t *)sum += info->calls;
	return 0;
}

static void query(void)
{
	prof_event_t outer = prof_event("outer"), hooked = prof_event("hooked");
	struct prof_perf_info info;
	uint64_t calls = 0;
	int64_t bytes;
	double flops;

	CHECK(strcmp(prof_event_name(outer), "outer") == 0);
	CHECK(prof_get_perf_info(PROF_STAGE_ALL, outer, &info) == 0 && info.calls == 6);
	CHECK(prof_get_thread_info(PROF_STAGE_CURRENT, outer, &info) == 0 && info.flops == 15);
	CHECK(prof_get_stage_info(prof_stage("kernel stage"), &info) == 0 && info.calls == 18);
	CHECK(prof_get_counter(prof_stage("main"), outer, "bytes", &bytes) == 0 && bytes == 192);
	CHECK(prof_walk(add_made_calls, &calls) == 0 && calls == 6);
	CHECK(prof_get_flops(hooked, &flops) == 0 && flops == 14);
	CHECK(prof_zero_flops(hooked) == 0);
	CHECK(prof_device_record("kernel", 0, 5, 0, 0) == 0 && prof_fence() == 0);
}

int main(int argc, char **argv)
{
	CHECK(prof_set("strict", "1") == 0);
	CHECK(prof_init(&argc, &argv) == 0 && argc == 1);
	CHECK(prof_set_metadata("built with", PROF_VERSION) == 0);
	switch_off_and_on();
	CHECK(prof_report("early.json") == 0);
	record();
	use_hooks();
	query();
	CHECK(prof_finalize() == 0);
	return 0;
}
