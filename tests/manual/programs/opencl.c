/* SPDX-License-Identifier: MIT */
/* The program around the OpenCL examples, which are in the file that EXAMPLES names. */
#define CL_TARGET_OPENCL_VERSION 120
#include <prof_opencl.h>

static cl_kernel axpy;

static void library_gemm(cl_command_queue queue, size_t n, cl_mem a, cl_mem b, cl_mem c)
{
	clEnqueueCopyBuffer(queue, a, c, 0, 0, n, 0, NULL, NULL);
	clEnqueueCopyBuffer(queue, b, c, 0, n, n, 0, NULL, NULL);
}

static void enqueue(cl_command_queue queue, size_t n, cl_mem a, cl_mem b, cl_mem c)
{
	library_gemm(queue, n, a, b, c);
#ifdef EXAMPLES
#include EXAMPLES
#endif
}

int main(void)
{
	const char *source = "kernel void axpy(global int *y) { y[get_global_id(0)] = 1; }";
	cl_command_queue queue;
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_mem buffers[3];

	if (prof_cl_pick_device(NULL, CL_DEVICE_TYPE_ALL, &device))
		return 1;
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
	for (int i = 0; i < 3; i++)
		buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	clBuildProgram(program, 1, &device, NULL, NULL, NULL);
	axpy = clCreateKernel(program, "axpy", NULL);
	clSetKernelArg(axpy, 0, sizeof(cl_mem), &buffers[0]);
	enqueue(queue, 10, buffers[0], buffers[1], buffers[2]);
	return clFinish(queue);
}
