/* SPDX-License-Identifier: MIT */
/* What the OpenACC module adds to a construct, which makes two callbacks, on the host device. */
#include <acc_prof.h>
#include <prof_openacc.h>
#include <stdio.h>

#include "measure.h"

enum {
	ROUNDS = 1001,
	CONSTRUCTS = 200, /* few, so that most rounds pass without an interruption */
};

static int value;

static double time_compute(void)
{
	double start = now_ns();

	for (int i = 0; i < CONSTRUCTS; i++) {
#pragma acc parallel copy(value)
		value++;
	}
	return (now_ns() - start) / CONSTRUCTS;
}

static double time_update(void)
{
	double start = now_ns();

	for (int i = 0; i < CONSTRUCTS; i++) {
#pragma acc update self(value)
	}
	return (now_ns() - start) / CONSTRUCTS;
}

static void compare(const char *title, double (*time_constructs)(void))
{
	double bare[ROUNDS], timed[ROUNDS], added[ROUNDS];

	for (int round = 0; round < ROUNDS; round++) {
		/* With acc_ev_none, these switch all callbacks off and on. */
		acc_prof_unregister(acc_ev_none, NULL, acc_toggle);
		bare[round] = time_constructs();
		acc_prof_register(acc_ev_none, NULL, acc_toggle);
		timed[round] = time_constructs();
		added[round] = (timed[round] - bare[round]) / 2;
	}
	printf("  %-10s %10.0f %10.0f %20.0f\n", title, spread_of(bare, ROUNDS).median,
	       spread_of(timed, ROUNDS).median, spread_of(added, ROUNDS).median);
}

static int add_calls(const char *stage, const char *name, const struct prof_perf_info *info,
		     void *calls)
{
	(void)stage;
	(void)name;
	*(uint64_t *)calls += info->calls;
	return 0;
}

int main(void)
{
	uint64_t calls = 0;

	prof_set("output", "none");
	acc_init(acc_device_host);
	prof_acc_start();
	printf("OpenACC on the host device: ns, medians of %d interleaved rounds\n", ROUNDS);
	printf("  %-10s %10s %10s %20s\n", "construct", "bare", "with prof", "added per callback");
	compare("compute", time_compute);
	compare("update", time_update);
	prof_walk(add_calls, &calls);
	if (calls != 2 * ROUNDS * CONSTRUCTS)
		give_up("prof did not count exactly the constructs that it was timed on");
	return 0;
}
