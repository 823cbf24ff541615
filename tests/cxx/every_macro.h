/* SPDX-License-Identifier: MIT */
/* The body of a function that uses each macro once, with each kind of argument. */
#ifndef TESTS_EVERY_MACRO_H
#define TESTS_EVERY_MACRO_H

#include <prof.h>
#include <string>

static prof_event_t handle;

struct view {
	static const char *data()
	{
		return "viewed";
	}

	static int size()
	{
		return 4;
	}
};

#define EVERY_MACRO(name, n)             \
	PROF_SCOPE("all");               \
	PROF_START(name);                \
	PROF_FLOPS(n);                   \
	PROF_BYTES(8.0 * (n));           \
	PROF_STOP(name);                 \
	PROF_EVENT_START(handle);        \
	PROF_EVENT_STOP(handle);         \
	PROF_START(view{});              \
	PROF_STOP("view");               \
	PROF_STAGE_PUSH("stage");        \
	PROF_ATTR_BEGIN("key", "value"); \
	PROF_ATTR_END("key");            \
	PROF_STAGE_POP();                \
	PROF_FUNCTION()

#endif
