/* SPDX-License-Identifier: MIT */
/* Each rank picks a device, tracks transfers on it, and prints their time as it reads it itself. */
#define CL_TARGET_OPENCL_VERSION 120
#include <mpi.h>
#include <prof_opencl.h>
#include <stdio.h>

enum {
	COMMANDS = 100,
	BYTES = 4096
};

static void check(int result)
{
	if (result != 0)
		MPI_Abort(MPI_COMM_WORLD, 1);
}

static uint64_t time_of(cl_event event, cl_profiling_info which)
{
	cl_ulong ns = 0;

	check(clWaitForEvents(1, &event));
	check(clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL));
	return ns;
}

int main(int argc, char **argv)
{
	unsigned long long ns = 0, total_ns = 0;
	cl_command_queue queue;
	cl_device_id device;
	cl_context context;
	cl_mem buffer;
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	check(prof_init(&argc, &argv));
	check(prof_cl_pick_device(NULL, CL_DEVICE_TYPE_ALL, &device));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
	buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
	for (int i = 0; i < COMMANDS; i++) {
		cl_event event;

		check(clEnqueueFillBuffer(queue, buffer, &i, sizeof i, 0, BYTES, 0, NULL, &event));
		check(prof_cl_track_transfer("fill", event, BYTES));
		ns += time_of(event, CL_PROFILING_COMMAND_END) -
		      time_of(event, CL_PROFILING_COMMAND_START);
		check(clReleaseEvent(event));
	}
	MPI_Reduce(&ns, &total_ns, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
	if (rank == 0)
		printf("%llu\n", total_ns);
	return MPI_Finalize();
}
