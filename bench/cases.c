/* SPDX-License-Identifier: MIT */
#include "cases.h"

#include <prof.h>
#include <stdio.h>

#define AROUND(name, inner) \
	PROF_START(name);   \
	inner;              \
	PROF_STOP(name)
#define PAIR(name) AROUND(name, (void)0)

/* A peer may have another way for a name that is no literal. */
#ifndef PAIR_BY_NAME
#define PAIR_BY_NAME PAIR
#endif

void one_event(uint64_t pairs)
{
	for (uint64_t i = 0; i < pairs; i++) {
		PAIR("one");
	}
}

void four_siblings(uint64_t pairs)
{
	for (uint64_t i = 0; i < pairs; i += 4) {
		PAIR("sibling 1");
		PAIR("sibling 2");
		PAIR("sibling 3");
		PAIR("sibling 4");
	}
}

void depth_eight(uint64_t pairs)
{
#define INNER_HALF AROUND("5", AROUND("6", AROUND("7", PAIR("8"))))
	for (uint64_t i = 0; i < pairs; i += 8) {
		AROUND("1", AROUND("2", AROUND("3", AROUND("4", INNER_HALF))));
	}
}

__attribute__((noinline)) static void recurse(int depth)
{
	AROUND("recursive", depth > 1 ? recurse(depth - 1) : (void)0);
}

void recursion(uint64_t pairs)
{
	for (uint64_t i = 0; i < pairs; i += RECURSION_DEPTH)
		recurse(RECURSION_DEPTH);
}

void by_handle_of(const char *name, uint64_t pairs)
{
	prof_event_t event = prof_event(name);

	for (uint64_t i = 0; i < pairs; i++) {
		PROF_EVENT_START(event);
		PROF_EVENT_STOP(event);
	}
}

void by_handle(uint64_t pairs)
{
	by_handle_of("handle", pairs);
}

void with_flops(uint64_t pairs)
{
	for (uint64_t i = 0; i < pairs; i++) {
		AROUND("flops", PROF_FLOPS(2));
	}
}

void alternating_parents(uint64_t pairs)
{
	for (uint64_t i = 0; i < pairs; i += 4) {
		AROUND("left", PAIR("child"));
		AROUND("right", PAIR("child"));
	}
}

void run_time_name(uint64_t pairs)
{
	char name[32];

	(void)snprintf(name, sizeof name, RUN_TIME_NAME, RUN_TIME_NAMES - 1);
	for (uint64_t i = 0; i < pairs; i++) {
		PAIR_BY_NAME(name);
	}
}

/* The order defeats any guess, and the buffer is written just before it is read. */
void random_names(uint64_t pairs)
{
	static _Thread_local uint32_t random = 1;
	char name[] = "smooth on level 0000";

	for (uint64_t i = 0; i < pairs; i++) {
		random = random * 1664525 + 1013904223;
		name[sizeof name - 2] = (char)('0' + (random >> 29));
		PAIR_BY_NAME(name);
	}
}
