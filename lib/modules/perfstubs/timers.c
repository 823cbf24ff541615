/* SPDX-License-Identifier: MIT */
/* The timers of PerfStubs, whose handles are labels, and the calls that steer a tool. */
#include "modules/perfstubs/tool.h"
#include "modules/ranges.h"

static struct profi_labels timers = {
	.tool = "PerfStubs", .class_name = "perfstubs", .others = "(other PerfStubs timers)"};

/* prof's pauses nest, and those of PerfStubs do not. */
bool profi_perfstubs_is_paused;

/* It does not start prof, so the program may still give settings. */
void ps_tool_initialize(void)
{
	profi_perfstubs_observe();
}

/* One library's end is not the program's, so the report waits for the exit. */
void ps_tool_finalize(void)
{
}

void ps_tool_dump_data(void)
{
}

/* A thread gets its log when it first records. */
void ps_tool_register_thread(void)
{
}

void ps_tool_pause_measurement(void)
{
	if (!__atomic_exchange_n(&profi_perfstubs_is_paused, true, __ATOMIC_RELAXED))
		prof_pause();
}

void ps_tool_resume_measurement(void)
{
	if (__atomic_exchange_n(&profi_perfstubs_is_paused, false, __ATOMIC_RELAXED))
		prof_resume();
}

void *ps_tool_timer_create(const char *name)
{
	return profi_label(&timers, NULL, name);
}

void ps_tool_timer_start(void *timer)
{
	struct profi_ranges *ranges = profi_ranges();

	if (ranges)
		profi_ranges_push(ranges, 0, profi_event_of(timer));
}

void ps_tool_timer_stop(void *timer)
{
	struct profi_ranges *ranges = profi_ranges();

	if (ranges)
		profi_ranges_stop(ranges, profi_event_of(timer));
}

void ps_tool_start_string(const char *name)
{
	struct profi_ranges *ranges = profi_ranges();

	if (ranges)
		profi_ranges_push(ranges, 0,
				  profi_event_of(profi_ranges_label(ranges, &timers, NULL, name)));
}

void ps_tool_stop_string(const char *name)
{
	struct profi_ranges *ranges = profi_ranges();

	if (ranges)
		profi_ranges_stop(ranges,
				  profi_event_of(profi_ranges_label(ranges, &timers, NULL, name)));
}

void ps_tool_stop_current(void)
{
	struct profi_ranges *ranges = profi_ranges();

	if (ranges)
		profi_ranges_pop(ranges, 0, "PerfStubs timer");
}

/* All iterations are one event, whose history shows how they differ. */
void ps_tool_dynamic_phase_start(const char *name, int iteration)
{
	(void)iteration;
	ps_tool_start_string(name);
}

void ps_tool_dynamic_phase_stop(const char *name, int iteration)
{
	(void)iteration;
	ps_tool_stop_string(name);
}
