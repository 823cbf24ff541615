/* SPDX-License-Identifier: MIT */
/* A program that copies its data to the device in every step. Usage: causes_device NAME [fixed] */
#define CL_TARGET_OPENCL_VERSION 120
#include <prof_opencl.h>
#include <stdlib.h>

#include "measure.h"

enum {
	STEPS = 40,
	BYTES = 1 << 25,
	ITEMS = 1 << 18,
};

static void check(int result)
{
	if (result != 0)
		give_up("an OpenCL call failed with %d", result);
}

static void track(const char *name, cl_event event, size_t bytes)
{
	check(bytes ? prof_cl_track_transfer(name, event, bytes) : prof_cl_track(name, event, 0));
	check(clReleaseEvent(event));
}

static cl_kernel build(cl_context context, cl_mem *buffer)
{
	const char *source = "kernel void add(global int *x) { x[get_global_id(0)]++; }";
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	cl_kernel kernel;

	check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	kernel = clCreateKernel(program, "add", NULL);
	check(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)buffer));
	return kernel;
}

int main(int argc, char **argv)
{
	static char data[BYTES];
	const size_t items = ITEMS;
	cl_command_queue queue;
	cl_device_id device;
	cl_context context;
	cl_kernel kernel;
	cl_event event;
	cl_mem buffer;

	(void)argv;
	check(prof_cl_pick_device(NULL, CL_DEVICE_TYPE_ALL, &device));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
	buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
	kernel = build(context, &buffer);
	/* The first step warms up, and brings the data. */
	for (int step = 0; step <= STEPS; step++) {
		if (step == 1)
			prof_reset();
		PROF_START("upload");
		if (argc < 3 || step == 0) {
			check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL,
						   &event));
			track("write", event, BYTES);
		}
		PROF_STOP("upload");
		PROF_START("compute");
		check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL,
					     &event));
		track("add", event, 0);
		check(clFinish(queue));
		PROF_STOP("compute");
	}
	return 0;
}
