/* SPDX-License-Identifier: MIT */
/* OpenMP's pool of workers, which outlives each parallel loop. */
#include <sys/auxv.h>

#include "support/record.h"

#ifdef _OPENMP

enum {
	THREADS = 4,
	ITEMS = 1000
};

static void parallel_loop(void)
{
#pragma omp parallel for num_threads(THREADS) schedule(static)
	for (int i = 0; i < ITEMS; i++)
		AROUND("item", PROF_FLOPS(2));
}

ISOLATED_TEST(every_workers_calls_are_in_the_stage_around_the_loop)
{
	REPEAT (3) {
		IN_STAGE("assemble", parallel_loop());
		IN_STAGE("solve", parallel_loop(), parallel_loop());
	}
	assert_int_equal(info_in("assemble", "item").calls, 3 * ITEMS);
	assert_int_equal(info_in("solve", "item").calls, 6 * ITEMS);
	assert_int_equal(info_in("solve", "item").threads, THREADS);
	assert_int_equal(info_in("main", "item").calls, 0);
}

ISOLATED_TEST(workers_flops_go_to_the_event_around_the_loop)
{
	json_t *profile;

	/* In a static program prof cannot see regions, and says so. */
	if (!getauxval(AT_BASE))
		return;
	PROF_START("loop");
#pragma omp parallel for num_threads(THREADS) schedule(static)
	for (int i = 0; i < ITEMS; i++)
		PROF_FLOPS(THREADS);
	PROF_STOP("loop");

	profile = profile_now();
	assert_real_equal(real_of(totals(profile), "flops"), THREADS * ITEMS);
	assert_real_equal(info_of("loop").flops, THREADS * ITEMS);
	assert_real_equal(real_of(outside_events(profile, "main"), "flops"), 0);
}

#else

TEST(openmp_workers)
{
	skip_for_lack_of("a compiler with OpenMP");
}

#endif
