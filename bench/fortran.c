/* SPDX-License-Identifier: MIT */
/* What a pair costs from Fortran, against the floor. */
#include <prof.h>
#include <stdio.h>

#include "measure.h"

enum {
	ROUNDS = 1001,
	PAIRS = 2000,
};

void pairs_by_handle(uint64_t pairs);
void pairs_by_name(uint64_t pairs);
void pairs_by_padded_name(uint64_t pairs);

static double ns_per_pair(void (*loop)(uint64_t))
{
	double start = now_ns();

	loop(PAIRS);
	return (now_ns() - start) / PAIRS;
}

static void measure(const char *name, void (*loop)(uint64_t))
{
	double times[ROUNDS], ratios[ROUNDS];
	struct spread ratio;
	struct prof_perf_info info;

	prof_reset();
	for (int round = 0; round < ROUNDS; round++) {
		double floor_ns = ns_per_pair(read_counter_twice);

		times[round] = ns_per_pair(loop);
		ratios[round] = times[round] / floor_ns;
	}
	if (prof_get_perf_info(PROF_STAGE_ALL, prof_event("pair"), &info) != 0 ||
	    info.calls != (uint64_t)ROUNDS * PAIRS)
		give_up("the pairs %s were not all recorded", name);
	ratio = spread_of(ratios, ROUNDS);
	printf("  %-24s %6.1f ns, %.2f times the floor (quartiles %.2f to %.2f)\n", name,
	       spread_of(times, ROUNDS).median, ratio.median, ratio.low, ratio.high);
}

int main(void)
{
	prof_set("output", "none");
	printf("A pair from Fortran: medians of %d interleaved rounds\n", ROUNDS);
	measure("by handle", pairs_by_handle);
	measure("by name", pairs_by_name);
	measure("by name, padded to 64", pairs_by_padded_name);
	return 0;
}
