/* SPDX-License-Identifier: MIT */
/* OpenCL's queues on the host's time base. */
#include "opencl/device.h"
#include "trace.h"

SCENARIO(two_queues)
{
	cl_command_queue first, second;
	cl_event seen;

	open_device();
	first = new_queue(TIMED);
	second = new_queue(TIMED);
	PAIR("before");
	PROF_START("host");
	REPEAT (3)
		assert_ok(prof_cl_track("sleep", busy(first, 5, NULL), 0));
	REPEAT (100)
		assert_ok(prof_cl_track("fill", fill(second, NULL), 0));
	/* The layer has charged this one under another name by the time it is tracked. */
	seen = fill(second, NULL);
	assert_ok(prof_fence());
	assert_ok(prof_cl_track("late", seen, 0));
	assert_ok(prof_fence());
	PROF_STOP("host");
	sleep_ms(&(long){20});
}

static void assert_device_as_profiled(const struct trace *trace, const json_t *profile,
				      const char *name, const char *track)
{
	const struct slice *host = only(trace, "", "host");
	const json_t *row = event_row(profile, "main", name);
	struct sum sum = sum_of(trace, "device", name);

	assert_int_equal(sum.count, count_of(row, "device_calls"));
	assert_within(sum.ns, real_of(row, "device_time_s") * 1e9, sum.count);
	assert_contains(first_of(trace, "device", name)->track, track);
	assert_true(first_of(trace, "device", name)->start > host->start &&
		    first_of(trace, "device", name)->end < host->end);
}

TEST(each_queue_is_a_track_and_each_command_is_there_once)
{
	struct trace trace;
	json_t *profile;

	require_pocl();
	profile = run_profiled(two_queues, .env = {TRACED, WITH_LAYER}).profile;
	trace = load_trace("t.json");
	assert_problems(profile, "");
	assert_device_as_profiled(&trace, profile, "sleep", "queue ");
	assert_device_as_profiled(&trace, profile, "fill", "queue ");
	assert_device_as_profiled(&trace, profile, "late",
				  first_of(&trace, "device", "fill")->track);
	assert_string_not_equal(first_of(&trace, "device", "sleep")->track,
				first_of(&trace, "device", "fill")->track);
	assert_occurs(read_file("t.json"), "\"cat\":\"device\"", 104);
	assert_lacks(read_file("t.json"), "lane");
}
