/* SPDX-License-Identifier: MIT */
/* prof scale on real jobs. */
#include "cli/study.h"
#include "launch.h"

#define TOLERANCE 0.2 /* a sleep ends late on a busy machine */

MPI_TEST_ON(a_part_that_scales_and_one_that_does_not_give_their_speed_ups, openmpi)
{
	json_t *result;

	mpi_build(mpi, "scaling", "-lprof");
	for (int ranks = 4; ranks; ranks /= 2)
		assert_success(mpi_run(mpi, ranks, format("PROF_OUTPUT=%d.json ./scaling", ranks)));
	result = study("2.json 4.json 1.json");
	for (size_t size = 0; size < 3; size++) {
		const double ranks = 1 << size;

		assert_int_equal(count_of(json_array_get(member(result, "sizes"), size), "ranks"),
				 1 << size);
		assert_near(real_of(cell(result, "shared", size), "speedup"), ranks, TOLERANCE);
		assert_near(real_of(cell(result, "alone", size), "speedup"), 1, TOLERANCE);
		assert_near(real_of(cell(result, "step", size), "speedup"),
			    640 / (160 + 480 / ranks), TOLERANCE);
	}
	assert_near(real_of(cell(result, "alone", 2), "serial_s"), 0.12, TOLERANCE);
	assert_memory_equal(culprits(result), "alone:serial", strlen("alone:serial"));
}
