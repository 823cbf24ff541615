/* SPDX-License-Identifier: MIT */
/* What a traced pair costs its thread, with its share of the flushes, and what the file takes. */
#include <prof.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases.h"
#include "measure.h"
#include "services/trace/timeline.h"

enum {
	ROUNDS = 41,
	/* So that no round is without a flush. */
	PAIRS = (PROFI_RECORDS_PER_FLUSH / PAIRS_STEP + 1) * PAIRS_STEP,
};

static double time_each(void (*run)(uint64_t pairs))
{
	double start = now_ns();

	run(PAIRS);
	return (now_ns() - start) / PAIRS;
}

static void measure(const char *name, void (*run)(uint64_t pairs), const char *target)
{
	double pairs[ROUNDS], ratios[ROUNDS];
	struct spread ratio;

	prof_reset();
	for (int round = 0; round < ROUNDS; round++) {
		double floor_ns = time_each(read_counter_twice);

		pairs[round] = time_each(run);
		ratios[round] = pairs[round] / floor_ns;
	}
	ratio = spread_of(ratios, ROUNDS);
	printf("  %-28s %6.1f ns  %5.2f times the floor (quartiles %.2f to %.2f%s)\n", name,
	       spread_of(pairs, ROUNDS).median, ratio.median, ratio.low, ratio.high, target);
}

int main(int argc, char **argv)
{
	const double calls = (double)ROUNDS * PAIRS;
	struct stat file;
	double start;

	if (argc != 2)
		give_up("usage: %s TRACE.json", argv[0]);
	prof_set("output", "none");
	prof_set("trace", argv[1]);
	prof_set("trace-max", "1G");
	printf("PROF_TRACE, flushes included: medians of %d interleaved rounds\n", ROUNDS);
	measure("with flops and their track", with_flops, "; target 1.8");
	measure("nested eight deep", depth_eight, "");
	measure("one event", one_event, "; target at most 2");
	start = now_ns();
	prof_finalize();
	if (stat(argv[1], &file) || (double)file.st_size < 50 * calls)
		give_up("the trace lacks calls");
	printf("  writing the file at the end  %6.1f ns and %.0f bytes for each call\n",
	       (now_ns() - start) / calls, (double)file.st_size / calls);
	return unlink(argv[1]) != 0;
}
