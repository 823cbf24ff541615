/* SPDX-License-Identifier: MIT */
/* What a pair costs with a counter, against the two calls of PAPI_read that it cannot avoid. */
#include <papi.h>
#include <prof.h>
#include <stdio.h>

#include "measure.h"

enum {
	ROUNDS = 3001,
	PAIRS = 100, /* few, so that most rounds pass without an interruption */
};

static double time_pairs(void)
{
	double start = now_ns();

	for (int i = 0; i < PAIRS; i++) {
		PROF_START("pair");
		PROF_STOP("pair");
	}
	return (now_ns() - start) / PAIRS;
}

static double time_reads(int set)
{
	double start = now_ns();
	long long value;
	int errors = 0;

	for (int i = 0; i < PAIRS; i++) {
		errors |= PAPI_read(set, &value);
		errors |= PAPI_read(set, &value);
	}
	if (errors)
		give_up("PAPI_read failed");
	return (now_ns() - start) / PAIRS;
}

/* A thread can run only one set for the counter, so the bare reads are of prof's: the first. */
static int running_set(void)
{
	int state = 0;

	if (PAPI_state(0, &state) != PAPI_OK || !(state & PAPI_RUNNING) || PAPI_num_events(0) != 1)
		give_up("event set 0 is not prof's");
	return 0;
}

int main(int argc, char **argv)
{
	const char *counter = argc > 1 ? argv[1] : "perf::PAGE-FAULTS";
	double pairs[ROUNDS], reads[ROUNDS], ratios[ROUNDS];
	struct spread ratio;
	int64_t value;
	int set;

	prof_set("output", "none");
	prof_set("papi", counter);
	time_pairs();
	if (prof_get_counter(PROF_STAGE_ALL, prof_event("pair"), counter, &value) != 0) {
		printf("PAPI pair: left out, as %s cannot be counted\n", counter);
		return 0;
	}
	set = running_set();
	for (int round = 0; round < ROUNDS; round++) {
		reads[round] = time_reads(set);
		pairs[round] = time_pairs();
		ratios[round] = pairs[round] / reads[round];
	}
	ratio = spread_of(ratios, ROUNDS);
	printf("PAPI, counting %s: medians of %d interleaved rounds\n", counter, ROUNDS);
	printf("  two bare PAPI_read calls  %7.0f ns\n", spread_of(reads, ROUNDS).median);
	printf("  a START/STOP pair         %7.0f ns\n", spread_of(pairs, ROUNDS).median);
	printf("  ratio                     %7.3f (quartiles %.3f to %.3f; target at most 1.1)\n",
	       ratio.median, ratio.low, ratio.high);
	return 0;
}
