/* SPDX-License-Identifier: MIT */
/* The examples' traces, as speedscope shows them in a real browser. */
#include <math.h>

#include "browser.h"
#include "mpi/launch.h"

#define OPENCL_EXAMPLE BUILD_DIR "/examples/opencl_fem"

struct shown {
	double seconds;
	double rounding_s;
	size_t rows;
};

/* The sum of a column, "total" or "self", over all tracks. */
static struct shown shown_for(const json_t *tracks, const char *name, const char *column)
{
	struct shown shown = {0};
	const json_t *track, *row;
	size_t i, j;

	json_array_foreach(tracks, i, track)
	{
		json_array_foreach(member(track, "rows"), j, row)
		{
			if (strcmp(text_of(row, "name"), name) != 0)
				continue;
			shown.seconds += real_of(member(row, column), "seconds");
			shown.rounding_s += real_of(member(row, column), "rounding_s");
			shown.rows++;
		}
	}
	return shown;
}

static double sum_over_stages(const json_t *profile, const char *name, const char *key)
{
	const json_t *row;
	double sum = 0;
	size_t i;

	json_array_foreach(member(profile, "events"), i,
			   row) if (strcmp(text_of(row, "name"), name) == 0) sum +=
		real_of(row, key);
	return sum;
}

/* Beside speedscope's rounding, each record's ends are rounded to whole nanoseconds. */
static void assert_shown(const json_t *tracks, const json_t *profile, const char *name,
			 const char *column, const char *key)
{
	struct shown shown = shown_for(tracks, name, column);
	double expected = sum_over_stages(profile, name, key);
	double records = sum_over_stages(profile, name, "calls") +
			 sum_over_stages(profile, name, "device_calls");

	if (fabs(shown.seconds - expected) > shown.rounding_s + 1e-9 * records + 1e-4 * expected)
		fail_with("speedscope shows %s %.9f s for %s, but its %s is %.9f", column,
			  shown.seconds, name, key, expected);
}

static void assert_totals_equal(const json_t *tracks, const json_t *profile)
{
	const json_t *row;
	size_t i;

	json_array_foreach(member(profile, "events"), i, row)
		assert_shown(tracks, profile, text_of(row, "name"), "total",
			     count_of(row, "calls") ? "time_s" : "device_time_s");
}

MPI_TEST_ON(the_trace_of_the_mpi_example_shows_the_totals_of_its_profile, openmpi)
{
	json_t *profile, *tracks;

	require_browser();
	assert_quiet(mpi_compile(mpi, "mpicc", "'" SOURCE_DIR "/examples/mpi_cg.c' -o cg -lprof"));
	profile = mpi_profile(mpi, 2, "PROF_TRACE=trace.json ./cg 30");
	tracks = script_result("speedscope.js", "trace.json");

	assert_totals_equal(tracks, profile);
	assert_shown(tracks, profile, "matvec", "self", "self_s");
	assert_int_equal(shown_for(tracks, "cg", "total").rows, 2);
	assert_int_equal(shown_for(tracks, "MPI_Allreduce", "total").rows, 2);
}

TEST(the_trace_of_the_opencl_example_shows_the_totals_of_its_profile)
{
	json_t *profile, *tracks;

	require_browser();
	if (!file_exists(OPENCL_EXAMPLE))
		skip_for_lack_of("OpenCL");
	assert_success(run_shell("POCL_CACHE_DIR='" BUILD_DIR "/tests/opencl/pocl-cache' "
				 "PROF_OUTPUT=run.json PROF_TRACE=trace.json '" OPENCL_EXAMPLE
				 "'"));
	profile = load_profile("run.json");
	tracks = script_result("speedscope.js", "trace.json");

	assert_totals_equal(tracks, profile);
	assert_true(shown_for(tracks, "stiffness", "total").seconds > 0);
	assert_true(shown_for(tracks, "batch", "total").seconds > 0);
}
