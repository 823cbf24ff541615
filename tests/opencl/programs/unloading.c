/* SPDX-License-Identifier: MIT */
/* Opens the loader as a program with optional OpenCL does, and closes it with a queue alive. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#define CALL(function) (__extension__(__typeof__(&(function))) dlsym(loader, #function))

int main(void)
{
	void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
	cl_command_queue queue;
	cl_device_id device;
	cl_context context;
	cl_mem buffer;
	int value = 0;

	if (!loader || CALL(clGetDeviceIDs)(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
		return 1;
	context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
	queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
	buffer = CALL(clCreateBuffer)(context, CL_MEM_READ_WRITE, sizeof value, NULL, NULL);
	return CALL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL,
					  NULL) ||
	       dlclose(loader);
}
