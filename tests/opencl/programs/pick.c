/* SPDX-License-Identifier: MIT */
/* Makes every call, as C or C++, and prints the number of the device that it picked. */
#define CL_TARGET_OPENCL_VERSION 120
#include <prof_opencl.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	cl_device_id all[8], picked;
	cl_uint count = 0, index = 0;
	cl_command_queue queue;
	prof_cl_span_t span;
	int error;

	prof_init(&argc, &argv);
	error = prof_cl_pick_device(NULL, CL_DEVICE_TYPE_ALL, &picked);
	if (error)
		return error == -ENODEV && !picked ? 2 : 1;
	clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 8, all, &count);
	while (index < count && all[index] != picked)
		index++;
	printf("%u", index);
	queue = clCreateCommandQueue(clCreateContext(NULL, 1, &picked, NULL, NULL, NULL), picked,
				     CL_QUEUE_PROFILING_ENABLE, NULL);
	return prof_cl_track("a", NULL, 0) || prof_cl_track_transfer("b", NULL, 0) ||
	       prof_cl_span_begin("c", queue, &span) || prof_cl_span_end(span, 0);
}
