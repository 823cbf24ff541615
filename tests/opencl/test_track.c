/* SPDX-License-Identifier: MIT */
/* prof_cl_track and spans, against the times that the test reads itself. */
#include <malloc.h>

#include "device.h"

enum {
	COMMANDS = 200,
	THREADS = 4
};

static uint64_t total_ns, total_queued_ns;

static void run_kernels(cl_command_queue queue)
{
	cl_event events[COMMANDS];

	PROF_START("host");
	for (int i = 0; i < COMMANDS; i++) {
		events[i] = launch(queue);
		assert_ok(prof_cl_track("work", events[i], 10));
	}
	PROF_STOP("host");
	for (int i = 0; i < COMMANDS; i++) {
		uint64_t queued_ns = time_of(events[i], CL_PROFILING_COMMAND_START) -
				     time_of(events[i], CL_PROFILING_COMMAND_QUEUED);

		__atomic_fetch_add(&total_ns, ns_of(events[i]), __ATOMIC_RELAXED);
		__atomic_fetch_add(&total_queued_ns, queued_ns, __ATOMIC_RELAXED);
		assert_cl(clReleaseEvent(events[i]));
	}
}

static void check_kernels(uint64_t calls)
{
	assert_true(total_ns > 0);
	assert_device(info_of("work"), calls, total_ns);
	assert_device(info_of("host"), calls, total_ns);
	assert_device(run_info(), calls, total_ns);
	assert_int_equal(to_ns(info_of("work").device_queued_s), total_queued_ns);
	assert_real_equal(info_of("work").device_flops, 10 * (double)calls);
	assert_calls("work", 0);
}

static void run_on_own_queue(void)
{
	run_kernels(new_queue(meet() ? UNORDERED : TIMED));
}

DEVICE_TEST(device_time_is_end_minus_start_in_order_out_of_order_and_on_threads)
{
	build_kernel("seven");
	run_kernels(new_queue(TIMED));
	check_kernels(COMMANDS);
	run_kernels(new_queue(UNORDERED));
	check_kernels(2 * COMMANDS);
	on_threads(THREADS, run_on_own_queue);
	check_kernels((2 + THREADS) * COMMANDS);
}

DEVICE_TEST(late_work_goes_to_the_stage_and_events_of_its_time_and_the_host_never_waits)
{
	cl_event gate = new_gate(), event = busy(new_queue(TIMED), 50, gate);
	double host_s;

	/* To wait here would be to hang, as the kernel cannot start yet. */
	IN_STAGE("early",
		 AROUND("outer", AROUND("inner", assert_ok(prof_cl_track("k", event, 5)))));
	assert_device(info_of("inner"), 0, 0);
	host_s = info_of("inner").time_s;
	PROF_STAGE_PUSH("late");
	AROUND("other", assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	       assert_ok(prof_fence()));
	PROF_STAGE_POP();
	assert_true(info_of("k").device_time_s >= 0.05);
	assert_device(info_in("early", "k"), 1, ns_of(event));
	assert_device(info_in("early", "inner"), 1, ns_of(event));
	assert_device(info_in("early", "outer"), 1, ns_of(event));
	assert_device(stage_info("early"), 1, ns_of(event));
	assert_device(stage_info("late"), 0, 0);
	assert_device(info_of("other"), 0, 0);
	assert_near(info_of("inner").time_s, host_s, 0.01);
}

DEVICE_TEST(a_transfer_has_bytes_and_a_null_event_is_a_call_of_no_time)
{
	cl_event event = fill(new_queue(TIMED), NULL);

	errno = EDOM;
	assert_ok(prof_cl_track_transfer("copy", event, BUFFER_BYTES));
	assert_ok(prof_cl_track("empty", NULL, 0));
	assert_ok(prof_fence());
	assert_int_equal(errno, EDOM);
	assert_int_equal(info_of("copy").device_bytes, BUFFER_BYTES);
	assert_int_equal(to_ns(info_of("copy").device_transfer_s), ns_of(event));
	assert_device(info_of("empty"), 1, 0);
}

DEVICE_TEST(prof_holds_one_reference_until_it_has_the_times)
{
	cl_event gate = new_gate(), event = fill(new_queue(TIMED), gate);
	cl_uint before = references_to(event);

	assert_ok(prof_cl_track("work", event, 0));
	assert_int_equal(references_to(event), before + 1);
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	assert_ok(prof_fence());
	/* The buffer remembers its last command. */
	assert_cl(clReleaseMemObject(buffer));
	await_references(event, 1);
}

DEVICE_TEST(nothing_counts_from_a_pause_or_from_before_a_reset)
{
	cl_command_queue queue = new_queue(TIMED);
	cl_event gate = new_gate();
	prof_cl_span_t span;

	assert_ok(prof_cl_track("work", fill(queue, gate), 1));
	assert_ok(prof_reset());
	assert_ok(prof_pause());
	assert_ok(prof_cl_track("work", fill(queue, NULL), 1));
	assert_ok(prof_cl_span_begin("span", queue, &span));
	assert_null(span);
	assert_ok(prof_resume());
	assert_ok(prof_cl_span_end(span, 1));
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	assert_ok(prof_fence());
	assert_device(run_info(), 0, 0);
}

DEVICE_TEST(memory_does_not_grow_behind_a_stuck_command)
{
	cl_event gate = new_gate(), stuck = busy(new_queue(TIMED), 0, gate);
	cl_event done = fill(new_queue(TIMED), NULL);
	uint64_t ns = ns_of(done);
	size_t before;

	REPEAT (1000)
		assert_ok(prof_cl_track("stuck", stuck, 0));
	REPEAT (10000)
		assert_ok(prof_cl_track("work", done, 0));
	before = mallinfo2().uordblks;
	REPEAT (990000)
		assert_ok(prof_cl_track("work", done, 0));
	assert_true(mallinfo2().uordblks < before + 512 * 1024);
	assert_device(info_of("work"), 1000000, 1000000 * ns);
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
}

static cl_event marker(cl_command_queue queue)
{
	cl_event event;

	assert_cl(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
	return event;
}

static uint64_t ns_between(cl_event first, cl_event last)
{
	return time_of(last, CL_PROFILING_COMMAND_END) - time_of(first, CL_PROFILING_COMMAND_END);
}

static void check_span(const char *name, cl_command_queue queue)
{
	cl_event before = marker(queue), hidden, after;
	prof_cl_span_t span;

	AROUND("host", assert_ok(prof_cl_span_begin(name, queue, &span)));
	assert_cl(clFinish(queue));
	hidden = busy(queue, 20, NULL);
	assert_ok(prof_cl_span_end(span, 42));
	assert_ok(prof_fence());
	after = marker(queue);
	assert_int_equal(info_of(name).device_calls, 1);
	assert_in_range(to_ns(info_of(name).device_time_s), ns_of(hidden),
			ns_between(before, after));
	assert_real_equal(info_of(name).device_flops, 42);
}

DEVICE_TEST(a_span_covers_work_whose_events_are_hidden)
{
	check_span("in order", new_queue(TIMED));
	check_span("out of order", new_queue(UNORDERED));
	assert_int_equal(info_of("host").device_calls, 2);
}

DEVICE_TEST(a_span_leaves_out_the_work_and_the_spans_inside_it)
{
	cl_command_queue queue = new_queue(TIMED);
	cl_event gate = new_gate(), earlier = busy(queue, 20, gate), hidden[2], tracked[2], after;
	prof_cl_span_t outer, inner;

	assert_ok(prof_cl_span_begin("outer", queue, &outer));
	assert_ok(prof_cl_track("earlier", earlier, 0));
	hidden[0] = busy(queue, 10, NULL);
	tracked[0] = busy(queue, 30, NULL);
	assert_ok(prof_cl_track("tracked", tracked[0], 0));
	assert_ok(prof_cl_span_begin("inner", queue, &inner));
	hidden[1] = busy(queue, 20, NULL);
	tracked[1] = busy(queue, 30, NULL);
	assert_ok(prof_cl_track("tracked", tracked[1], 0));
	assert_ok(prof_cl_span_end(inner, 0));
	assert_ok(prof_cl_span_end(outer, 0));
	after = marker(queue);
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	assert_ok(prof_fence());
	assert_device(info_of("tracked"), 2, ns_of(tracked[0]) + ns_of(tracked[1]));
	assert_true(to_ns(info_of("outer").device_time_s) >= ns_of(hidden[0]));
	assert_true(to_ns(info_of("inner").device_time_s) >= ns_of(hidden[1]));
	assert_int_equal(run_info().device_calls, 5);
	assert_true(to_ns(run_info().device_time_s) <= ns_of(earlier) + ns_between(earlier, after));
}

static void CL_CALLBACK track_in_callback(cl_event event, cl_int status, void *unused)
{
	(void)status;
	(void)unused;
	assert_ok(prof_cl_track("work", event, 0));
	assert_int_equal(info_of("work").device_calls, 1);
	reach_step(1);
}

DEVICE_TEST(a_callback_may_track_and_query)
{
	cl_event gate = new_gate(), event = fill(new_queue(TIMED), gate);

	assert_cl(clSetEventCallback(event, CL_COMPLETE, track_in_callback, NULL));
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	await_step(1);
	assert_device(info_of("work"), 1, ns_of(event));
}
