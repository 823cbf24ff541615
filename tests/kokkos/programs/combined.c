/* SPDX-License-Identifier: MIT */
/*
 * MPI, OpenMP, Kokkos, OpenCL and prof in one program: combined PLUGIN STEPS.
 * Each letter of STEPS is one row of the table below. A capital starts something, and a small
 * letter ends it.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <dlfcn.h>
#include <mpi.h>
#include <prof_opencl.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels.h"

enum {
	STEPS = 5,
	BYTES = 4096
};

/* Not from omp.h, which differs between compilers. */
int omp_get_max_threads(void);

static const char *plugin_path;
static void *plugin;
static const struct kokkos *k;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;

#define CHECK(condition) check(condition, #condition)
static void check(int holds, const char *condition)
{
	if (holds)
		return;
	fprintf(stderr, "false: %s\n", condition);
	exit(1);
}

static void start_prof(void)
{
	CHECK(prof_init(NULL, NULL) == 0);
}

static void end_prof(void)
{
	CHECK(prof_finalize() == 0);
}

static void start_mpi(void)
{
	int provided;

	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
}

static void end_mpi(void)
{
	MPI_Finalize();
}

static void start_openmp(void)
{
	CHECK(omp_get_max_threads() > 0);
}

static void start_kokkos(void)
{
	plugin = dlopen(plugin_path, RTLD_NOW | RTLD_LOCAL);
	CHECK(plugin != NULL);
	k = dlsym(plugin, "kokkos");
	k->initialize();
}

static void end_kokkos(void)
{
	k->finalize();
	CHECK(dlclose(plugin) == 0);
}

static void start_opencl(void)
{
	cl_device_id device;

	CHECK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
	buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
}

static void end_opencl(void)
{
	clReleaseMemObject(buffer);
	clReleaseCommandQueue(queue);
	clReleaseContext(context);
}

static void use_openmp(void)
{
#pragma omp parallel num_threads(2)
	{
		PROF_SCOPE("chunk");
		PROF_FLOPS(100);
	}
}

/* Only the layer sees the second command. Both it and the program tell of the first. */
static void use_opencl(void)
{
	static char data[BYTES];
	cl_event event;

	CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, data, 0, NULL, &event) ==
	      CL_SUCCESS);
	CHECK(prof_cl_track_transfer("upload", event, BYTES) == 0);
	CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL) ==
	      CL_SUCCESS);
	clReleaseEvent(event);
}

static void use_mpi(void)
{
	int rank, other;

	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, 0, &other, 1, MPI_INT, 1 - rank, 0,
		     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	CHECK(other == 1 - rank);
}

/* Rank 1 holds more memory. */
static void solve(void)
{
	PROF_SCOPE("solve");
	size_t bytes;
	int rank;

	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	bytes = rank ? 3000 : 1000;
	k->release(k->allocate(bytes), bytes);
	for (int i = 0; i < STEPS; i++) {
		k->push("step");
		k->run_for("axpy");
		use_openmp();
		use_opencl();
		use_mpi();
		k->pop();
	}
}

int main(int argc, char **argv)
{
	static void (*const steps[256])(void) = {
		['P'] = start_prof,   ['p'] = end_prof,   ['M'] = start_mpi,    ['m'] = end_mpi,
		['K'] = start_kokkos, ['k'] = end_kokkos, ['C'] = start_opencl, ['c'] = end_opencl,
		['O'] = start_openmp, ['-'] = solve,
	};

	CHECK(argc == 3);
	plugin_path = argv[1];
	for (const unsigned char *step = (unsigned char *)argv[2]; *step; step++) {
		CHECK(steps[*step] != NULL);
		steps[*step]();
	}
	return 0;
}
