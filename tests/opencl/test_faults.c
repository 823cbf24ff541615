/* SPDX-License-Identifier: MIT */
/* Commands that have no times, fail or never run; and the ends of a process. */
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"
#include "trace/trace.h"

/* These stand between prof and the loader, to count its calls and to give times that PoCL won't. */
static cl_event backwards, unstarted, last_marker, early;
static bool are_markers_slow;
static int polls, flushes;

#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
			       size_t param_value_size, void *param_value,
			       size_t *param_value_size_ret)
{
	if (event == unstarted && param_name == CL_PROFILING_COMMAND_START) {
		memset(param_value, 0, param_value_size);
		return CL_SUCCESS;
	}
	if ((event == backwards || event == early) && param_name == CL_PROFILING_COMMAND_END)
		param_name = CL_PROFILING_COMMAND_QUEUED;
	return NEXT(clGetEventProfilingInfo)(event, param_name, param_value_size, param_value,
					     param_value_size_ret);
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
		      void *param_value, size_t *param_value_size_ret)
{
	static __typeof__(&clGetEventInfo) next;

	next = next ? next : NEXT(clGetEventInfo);
	polls++;
	return next(event, param_name, param_value_size, param_value, param_value_size_ret);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
				   const cl_event *event_wait_list, cl_event *event)
{
	cl_int result;

	if (are_markers_slow)
		AROUND("driver", sleep_ms(&(long){5}));
	result = NEXT(clEnqueueMarkerWithWaitList)(command_queue, num_events_in_wait_list,
						   event_wait_list, event);
	last_marker = *event;
	return result;
}

cl_int clFlush(cl_command_queue command_queue)
{
	flushes++;
	return NEXT(clFlush)(command_queue);
}

static json_t *profile_of(void (*scenario)(void))
{
	require_pocl();
	return run_profiled(scenario).profile;
}

static const char *message_of(const json_t *profile, const char *kind, const char *name)
{
	return text_of(find_problem(profile, kind, name), "message");
}

SCENARIO(bad_commands)
{
	cl_event gate, failed;
	prof_cl_span_t span;
	cl_command_queue queue;

	open_device();
	backwards = busy(new_queue(TIMED), 1, NULL);
	assert_ok(prof_cl_track("backwards", backwards, 1));
	unstarted = fill(new_queue(TIMED), NULL);
	assert_cl(clRetainEvent(unstarted));
	assert_ok(prof_cl_track("zero", unstarted, 1));
	assert_int_equal(prof_cl_track("plain", fill(new_queue(0), NULL), 1), -ENODATA);
	assert_int_equal(prof_cl_span_begin("plain", new_queue(0), &span), -ENODATA);
	assert_null(span);
	assert_int_equal(prof_cl_span_begin("no_queue", NULL, &span), -EINVAL);
	gate = new_gate();
	assert_int_equal(prof_cl_track("user", gate, 1), -ENODATA);

	queue = new_queue(TIMED);
	assert_ok(prof_cl_span_begin("failed_span", queue, &span));
	/* PoCL may abort if a command fails just as the marker before it ends. */
	assert_cl(clFinish(queue));
	failed = busy(queue, 0, gate);
	assert_ok(prof_cl_track("failed", failed, 1));
	assert_ok(prof_cl_span_end(span, 1));
	assert_cl(clSetUserEventStatus(gate, -1234));
	assert_ok(prof_fence());
	assert_ok(prof_cl_span_begin("endless", new_queue(TIMED), &span));
}

TEST(a_command_without_good_times_is_dropped_and_counted_with_its_cause)
{
	json_t *profile = profile_of(bad_commands);

	assert_problems(profile, "device_bad_time:backwards=1 device_failed:failed=1 "
				 "device_failed:failed_span=1 device_unfinished:endless=1 "
				 "device_untimed:no_queue=1 device_untimed:plain=2 "
				 "device_untimed:user=1 device_untimed:zero=1");
	assert_contains(message_of(profile, "device_untimed", "plain"),
			"CL_QUEUE_PROFILING_ENABLE");
	assert_contains(message_of(profile, "device_untimed", "user"), "user event");
	assert_int_equal(count_of(totals(profile), "device_calls"), 0);
	assert_real_equal(real_of(totals(profile), "device_time_s"), 0);
	assert_real_equal(real_of(totals(profile), "device_flops"), 0);
}

DEVICE_TEST(a_span_lasts_as_long_as_its_work_even_if_the_marker_is_stamped_early)
{
	cl_command_queue queue = new_queue(TIMED);
	cl_event gate = new_gate(), hidden;
	prof_cl_span_t span;

	assert_ok(prof_cl_span_begin("span", queue, &span));
	hidden = busy(queue, 10, gate);
	assert_ok(prof_cl_track("seen", fill(queue, NULL), 0));
	assert_ok(prof_cl_span_end(span, 0));
	early = last_marker;
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	assert_ok(prof_fence());
	assert_true(to_ns(info_of("span").device_time_s) >= ns_of(hidden));
}

SCENARIO(nested_spans)
{
	prof_cl_span_t outer, inner;
	cl_command_queue queue;

	open_device();
	queue = new_queue(TIMED);
	are_markers_slow = true;
	assert_ok(prof_cl_span_begin("outer", queue, &outer));
	are_markers_slow = false;
	busy(queue, 1, NULL);
	assert_ok(prof_cl_span_begin("inner", queue, &inner));
	REPEAT (20)
		assert_ok(prof_cl_track("fill", fill(queue, NULL), 0));
	busy(queue, 2, NULL);
	assert_ok(prof_cl_span_end(inner, 0));
	assert_ok(prof_cl_span_end(outer, 0));
}

TEST(spans_are_in_the_timeline_and_no_earlier_than_their_markers)
{
	const char *const names[] = {"outer", "inner", "fill"};
	struct trace trace;
	json_t *profile;

	require_pocl();
	profile = run_profiled(nested_spans, .env = {TRACED}).profile;
	trace = load_trace("t.json");
	assert_problems(profile, "");
	for (size_t i = 0; i < LENGTH(names); i++) {
		const json_t *row = event_row(profile, "main", names[i]);
		struct sum sum = sum_of(&trace, "device", names[i]);

		assert_int_equal(sum.count, count_of(row, "device_calls"));
		assert_within(sum.ns, real_of(row, "device_time_s") * 1e9, 3 * sum.count);
	}
	/* A millisecond of the five is left for the difference between the clocks. */
	assert_true(only(&trace, "device", "outer")->start >
		    only(&trace, "", "driver")->end - 1000000);
}

static void outlast_patience(void)
{
	cl_command_queue queue;

	open_device();
	queue = new_queue(TIMED);
	assert_ok(prof_cl_track("long", busy(queue, 5300, NULL), 0));
	assert_ok(prof_cl_track("long", fill(queue, NULL), 0));
	assert_ok(prof_fence());
	assert_int_equal(info_of("long").device_calls, 2);
}

/* Both halves take as long as prof's patience, so they run side by side. */
SCENARIO(blocked_and_running)
{
	pid_t child = fork();
	cl_event gate;
	int status;

	if (child == 0) {
		outlast_patience();
		_exit(0);
	}
	open_device();
	gate = new_gate();
	assert_ok(prof_cl_track("late", busy(new_queue(TIMED), 100, gate), 0));
	assert_ok(prof_cl_track("never", busy(new_queue(TIMED), 0, new_gate()), 0));
	assert_int_equal(prof_fence(), -ETIMEDOUT);
	assert_int_equal(flushes, 2);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
}

TEST(a_fence_waits_for_running_work_and_gives_up_on_blocked_work)
{
	json_t *profile = profile_of(blocked_and_running);

	assert_problems(profile, "device_unfinished:late=1 device_unfinished:never=1");
	assert_int_equal(count_of(event_row(profile, "main", "late"), "device_calls"), 1);
	assert_int_equal(count_of(totals(profile), "device_calls"), 1);
}

enum {
	LIMIT = 262144
};

SCENARIO(flood)
{
	cl_event gate, event;

	open_device();
	gate = new_gate();
	event = fill(new_queue(TIMED), gate);
	REPEAT (LIMIT)
		assert_ok(prof_cl_track("work", event, 0));
	REPEAT (1000)
		assert_int_equal(prof_cl_track("work", event, 0), -ENOBUFS);
	/* The cost of a command does not grow with those that are stuck. */
	assert_in_range(polls, LIMIT, 4 * LIMIT);
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	assert_cl(clWaitForEvents(1, &event));
	assert_ok(prof_cl_track("work", event, 0));
}

TEST(pending_commands_have_a_limit)
{
	json_t *profile = profile_of(flood);

	assert_problems(profile, "device_limit:work=1000");
	assert_int_equal(count_of(totals(profile), "device_calls"), LIMIT + 1);
}

static cl_event outstanding;
static prof_cl_span_t open_span;

static void track_too_late(void)
{
	polls = 0;
	assert_int_equal(prof_cl_track("too_late", outstanding, 0), -ESHUTDOWN);
	assert_ok(prof_fence());
	assert_int_equal(info_of("work").device_calls, 1);
	assert_int_equal(polls, 0);
}

SCENARIO(exit_at_once)
{
	assert_ok(atexit(track_too_late));
	open_device();
	outstanding = busy(new_queue(TIMED), 50, NULL);
	assert_ok(prof_cl_track("work", outstanding, 0));
}

TEST(exit_collects_what_is_outstanding_and_then_leaves_opencl_alone)
{
	json_t *profile = profile_of(exit_at_once);

	assert_true(real_of(event_row(profile, "main", "work"), "device_time_s") >= 0.05);
	assert_problems(profile, "device_untimed:too_late=1");
}

static void use_prof_in_child(void)
{
	polls = flushes = 0;
	assert_int_equal(prof_cl_span_end(open_span, 0), -EINVAL);
	assert_ok(prof_fence());
	assert_device(run_info(), 0, 0);
	assert_int_equal(polls + flushes, 0);
}

SCENARIO(fork_with_work_pending)
{
	cl_event gate, event;

	open_device();
	gate = new_gate();
	event = fill(new_queue(TIMED), gate);
	assert_ok(prof_cl_track("work", event, 0));
	assert_ok(prof_cl_span_begin("span", new_queue(TIMED), &open_span));
	in_child(use_prof_in_child);
	assert_ok(prof_cl_span_end(open_span, 0));
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	assert_ok(prof_fence());
	assert_device(info_of("work"), 1, ns_of(event));
}

/* Not quite quiet: in the child, a leak checker misses the runtime's threads and says so. */
TEST(the_child_of_a_fork_leaves_its_parents_events_alone)
{
	require_pocl();
	assert_warnings(
		assert_success(run_scenario(fork_with_work_pending, .env = {"PROF_OUTPUT=none"})),
		0);
}
