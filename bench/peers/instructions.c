/* SPDX-License-Identifier: MIT */
/* Has callgrind dump two counts for each case, without and with its events, and lists the cases. */
#include <stdio.h>
#include <string.h>

#include "../cases.h"
#include "../measure.h"
#include "worker.h"

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>

enum {
	WARM_PASSES = 4 /* each of a thousand events has a histogram to settle */
};

__attribute__((noinline)) static void count_case(const struct bench_case *bench, uint64_t pairs)
{
	/* Leaves out the first calls, and what the dynamic linker does for them. */
	run_bare(bench);
	run_case(bench, bench->loop == thousand_sites ? WARM_PASSES * tool.pairs : pairs);
	CALLGRIND_ZERO_STATS;
	run_bare(bench);
	CALLGRIND_DUMP_STATS;
	pairs = run_case(bench, pairs);
	CALLGRIND_DUMP_STATS;
	printf("%s\t%llu\n", bench->name, (unsigned long long)pairs);
}

void count_instructions(uint64_t pairs, const char *only_case)
{
	/* strcmp takes a longer way near the end of a page, so fix where in one the stack lies. */
	volatile char gap[1 + ((uintptr_t)__builtin_frame_address(0) - 0x400) % 0x1000];

	gap[0] = 0;
	(void)gap[0];
	CALLGRIND_START_INSTRUMENTATION;
	for (const struct bench_case *bench = cases; bench < cases + CASES; bench++)
		if (!why_not(bench) && bench->need != THREADS &&
		    (!only_case || strcmp(only_case, bench->name) == 0))
			count_case(bench, pairs);
	CALLGRIND_STOP_INSTRUMENTATION;
}

#else

void count_instructions(uint64_t pairs, const char *only_case)
{
	(void)pairs, (void)only_case;
	give_up("valgrind/callgrind.h was missing when this program was built");
}

#endif
