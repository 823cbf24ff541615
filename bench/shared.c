/* SPDX-License-Identifier: MIT */
/* A pair in a shared object, where each function must ask the loader for its thread's log. */
#include <prof.h>

#include "cases.h"

__attribute__((noinline)) static void pair(void)
{
	PROF_START("shared");
	PROF_STOP("shared");
}

void in_shared_object(uint64_t pairs)
{
	for (uint64_t i = 0; i < pairs; i++)
		pair();
}
