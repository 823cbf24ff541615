/* SPDX-License-Identifier: MIT */
/* Kernels, each under the name of its function. */
#include "modules/opencl/layer.h"

static void observe(cl_command_queue queue, cl_kernel kernel, const cl_event *programs,
		    cl_event own)
{
	PROFI_KEEP_ERRNO();
	char usual[256], *name = usual;
	size_t size = sizeof usual;
	cl_int result =
		profi_cl_next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);

	if (result != CL_SUCCESS &&
	    profi_cl_next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size) == 0) {
		name = malloc(size);
		if (name)
			result = profi_cl_next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME,
								size, name, NULL);
	}
	profi_cl_enqueued(result == CL_SUCCESS ? name : "unnamed kernel", queue, programs, own, 0,
			  true);
	if (name != usual)
		free(name);
}

static cl_int CL_API_CALL enqueue_range(cl_command_queue queue, cl_kernel kernel,
					cl_uint dimensions, const size_t *offset,
					const size_t *global, const size_t *local, PROFI_CL_EVENTS)
{
	cl_event own = NULL;
	cl_int result = profi_cl_next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset,
							      global, local, PROFI_CL_PASS_EVENTS);

	if (result == CL_SUCCESS)
		observe(queue, kernel, event, own);
	return result;
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, PROFI_CL_EVENTS)
{
	cl_event own = NULL;
	cl_int result = profi_cl_next->clEnqueueTask(queue, kernel, PROFI_CL_PASS_EVENTS);

	if (result == CL_SUCCESS)
		observe(queue, kernel, event, own);
	return result;
}

static cl_int CL_API_CALL enqueue_native(cl_command_queue queue,
					 void(CL_CALLBACK *function)(void *), void *arguments,
					 size_t size, cl_uint object_count, const cl_mem *objects,
					 const void **places, PROFI_CL_EVENTS)
{
	cl_event own = NULL;
	cl_int result =
		profi_cl_next->clEnqueueNativeKernel(queue, function, arguments, size, object_count,
						     objects, places, PROFI_CL_PASS_EVENTS);

	if (result == CL_SUCCESS)
		profi_cl_enqueued("clEnqueueNativeKernel", queue, event, own, 0, true);
	return result;
}

void profi_cl_wrap_kernels(cl_icd_dispatch *table)
{
	table->clEnqueueNDRangeKernel = enqueue_range;
	table->clEnqueueTask = enqueue_task;
	table->clEnqueueNativeKernel = enqueue_native;
}
