/* SPDX-License-Identifier: MIT */
/*
 * What tracking adds to an OpenCL command, and whether it leaks.
 *
 * An enqueue varies by more than tracking costs, so prof's calls are timed on their own: tracking
 * a round of commands that cannot start yet, which are polled in vain, and then collecting them.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <malloc.h>
#include <prof_opencl.h>
#include <stdio.h>

#include "measure.h"

enum {
	ROUND = 1000,
	ROUNDS = 1000,
	WARM_ROUNDS = 20,
	STUCK = 100000,
	/* A leak of one byte in ten commands would exceed it. */
	NOISE_BYTES = ROUND * ROUNDS / 10,
};

static cl_context context;
static cl_device_id device;
static cl_command_queue queue;
static cl_mem buffer;

static void check(int result, const char *what)
{
	if (result != 0)
		give_up("%s failed with %d", what, result);
}

static cl_command_queue new_queue(void)
{
	cl_int result;
	cl_command_queue made =
		clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &result);

	check(result, "clCreateCommandQueue");
	return made;
}

static void open_device(void)
{
	cl_int result;

	check(prof_cl_pick_device(NULL, CL_DEVICE_TYPE_ALL, &device), "prof_cl_pick_device");
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &result);
	check(result, "clCreateContext");
	buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(int), NULL, &result);
	check(result, "clCreateBuffer");
	queue = new_queue();
}

/* Gives prof's time per command. The events are released last, as the program would have to. */
static double run_round(double *whole_ns)
{
	cl_event gate = clCreateUserEvent(context, NULL), events[ROUND];
	double began_ns = now_ns(), start_ns, added_ns;

	for (int i = 0; i < ROUND; i++)
		check(clEnqueueFillBuffer(queue, buffer, &i, sizeof i, 0, sizeof i, i == 0,
					  i == 0 ? &gate : NULL, &events[i]),
		      "clEnqueueFillBuffer");
	start_ns = now_ns();
	for (int i = 0; i < ROUND; i++)
		check(prof_cl_track("command", events[i], 1), "prof_cl_track");
	added_ns = now_ns() - start_ns;
	check(clSetUserEventStatus(gate, CL_COMPLETE), "clSetUserEventStatus");
	check(clFinish(queue), "clFinish");
	start_ns = now_ns();
	prof_fence();
	added_ns += now_ns() - start_ns;
	for (int i = 0; i < ROUND; i++)
		clReleaseEvent(events[i]);
	clReleaseEvent(gate);
	*whole_ns = (now_ns() - began_ns - added_ns) / ROUND;
	return added_ns / ROUND;
}

static void print_spread(const char *label, double *values, size_t count)
{
	struct spread spread = spread_of(values, count);

	printf("  %-44s %7.0f ns  (%.0f to %.0f)\n", label, spread.median, spread.low, spread.high);
}

/* One finished command is tracked over and over, so that nothing but prof is timed. */
static void measure_behind_stuck(void)
{
	static double added_ns[ROUNDS];
	cl_event gate = clCreateUserEvent(context, NULL), stuck, done;

	check(clEnqueueMarkerWithWaitList(new_queue(), 1, &gate, &stuck), "a marker");
	check(clEnqueueMarkerWithWaitList(queue, 0, NULL, &done), "a marker");
	check(clFinish(queue), "clFinish");
	for (int i = 0; i < STUCK; i++)
		check(prof_cl_track("stuck", stuck, 0), "prof_cl_track");
	for (int round = 0; round < ROUNDS; round++) {
		double start_ns = now_ns();

		for (int i = 0; i < ROUND; i++)
			check(prof_cl_track("behind", done, 0), "prof_cl_track");
		added_ns[round] = (now_ns() - start_ns) / ROUND;
	}
	print_spread("the same behind 100,000 stuck commands", added_ns, ROUNDS);
	check(clSetUserEventStatus(gate, CL_COMPLETE), "clSetUserEventStatus");
}

int main(void)
{
	static double added_ns[ROUNDS], whole_ns[ROUNDS];
	struct prof_perf_info info;
	char name[256] = "";
	long growth;

	open_device();
	clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
	printf("OpenCL on %s, per command: median (quartiles)\n", name);
	PROF_START("host");
	for (int round = 0; round < WARM_ROUNDS; round++)
		run_round(whole_ns);
	growth = -(long)mallinfo2().uordblks;
	for (int round = 0; round < ROUNDS; round++)
		added_ns[round] = run_round(&whole_ns[round]);
	growth += (long)mallinfo2().uordblks;
	check(prof_get_perf_info(PROF_STAGE_ALL, prof_event("command"), &info), "the query");
	if (info.device_calls != (uint64_t)(WARM_ROUNDS + ROUNDS) * ROUND)
		give_up("only %ju commands were counted", (uintmax_t)info.device_calls);
	print_spread("a 4-byte fill, without prof's time", whole_ns, ROUNDS);
	print_spread("added by tracking and collecting it", added_ns, ROUNDS);
	measure_behind_stuck();
	PROF_STOP("host");
	printf("  heap growth over %d tracked commands: %ld bytes\n", ROUND * ROUNDS, growth);
	if (growth > NOISE_BYTES)
		give_up("tracking leaks");
	return 0;
}
