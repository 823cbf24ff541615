/* SPDX-License-Identifier: MIT */
/* The finite-element example, checked by its counts. */
#include "support/test.h"

/* PoCL keeps the compiled kernel in the build folder, and nothing in the user's own. */
#define CACHE "POCL_CACHE_DIR='" BUILD_DIR "/tests/opencl/pocl-cache' "
#define EXAMPLE CACHE "'" BUILD_DIR "/examples/opencl_fem'"

enum {
	ELEMENTS = 2 * 512 * 512,
	BATCHES = 5, /* one is empty */
};

TEST(the_example_counts_every_batch_and_its_flops)
{
	const struct run *run = assert_success(run_shell(EXAMPLE " --prof-output=stderr,p.json"));
	json_t *profile = load_profile("p.json");
	json_t *kernel = event_row(profile, "assembly", "stiffness");
	json_t *batch = event_row(profile, "assembly", "batch");

	assert_occurs(run->out, "ok  ", 5);
	assert_problems(profile, "");
	assert_int_equal(count_of(kernel, "calls"), 0);
	assert_int_equal(count_of(kernel, "device_calls"), BATCHES);
	assert_real_equal(real_of(kernel, "device_flops"), 46.0 * ELEMENTS);
	assert_true(real_of(kernel, "device_time_s") > 0);
	assert_int_equal(count_of(event_row(profile, "assembly", "upload"), "device_bytes"),
			 6 * sizeof(float) * ELEMENTS);
	assert_int_equal(count_of(event_row(profile, "assembly", "download"), "device_bytes"),
			 9 * sizeof(float) * ELEMENTS);
	assert_int_equal(count_of(batch, "calls"), BATCHES);
	assert_int_equal(count_of(batch, "device_calls"), 3 * BATCHES);
	assert_contains(run->err, "\nDevice work: 15 calls in ");
	assert_contains(run->err, "\nDevices used: ");
}

TEST(the_example_notices_wrong_figures)
{
	const struct run *run = run_shell(EXAMPLE " --prof-events-off=stiffness");

	assert_contains(assert_status(run, 1)->out, "FAIL kernel calls");
	assert_occurs(run->out, "FAIL", 1);
}

TEST(the_example_runs_with_prof_off)
{
	const struct run *run = assert_success(run_shell(EXAMPLE " --prof-enable=0"));

	assert_contains(run->out, "ok   energy");
	assert_lacks(run->err, "Profile");
}

TEST(the_example_refuses_a_device_that_is_not_there)
{
	assert_contains(assert_status(run_shell(EXAMPLE " --prof-device=999"), 1)->err,
			"cannot find the device");
}
