/* SPDX-License-Identifier: MIT */
/* The calls of prof_opencl.h. Only this file names OpenCL's functions, and so needs -lOpenCL. */
#include "modules/opencl/module.h"

#include "base/process/launcher.h"

static const cl_icd_dispatch loader = {
	.clEnqueueMarkerWithWaitList = clEnqueueMarkerWithWaitList,
	.clFlush = clFlush,
	.clGetCommandQueueInfo = clGetCommandQueueInfo,
	.clGetDeviceIDs = clGetDeviceIDs,
	.clGetDeviceInfo = clGetDeviceInfo,
	.clGetEventInfo = clGetEventInfo,
	.clGetEventProfilingInfo = clGetEventProfilingInfo,
	.clGetPlatformInfo = clGetPlatformInfo,
	.clReleaseEvent = clReleaseEvent,
	.clRetainEvent = clRetainEvent,
};

static const struct profi_cl_module *module(void)
{
	const struct profi_cl_module *elected = profi_cl_elected();

	elected->offer_loader(&loader);
	return elected;
}

int prof_cl_track(const char *name, cl_event event, double flops)
{
	PROFI_KEEP_ERRNO();

	return module()->track(name, event, flops, 0);
}

int prof_cl_track_transfer(const char *name, cl_event event, uint64_t bytes)
{
	PROFI_KEEP_ERRNO();

	return module()->track(name, event, 0, bytes);
}

int prof_cl_span_begin(const char *name, cl_command_queue queue, prof_cl_span_t *span)
{
	PROFI_KEEP_ERRNO();

	return module()->span_begin(name, queue, span);
}

int prof_cl_span_end(prof_cl_span_t span, double flops)
{
	PROFI_KEEP_ERRNO();

	return span ? module()->span_end(span, flops) : 0;
}

int prof_cl_pick_device(cl_platform_id platform, cl_device_type type, cl_device_id *device)
{
	PROFI_KEEP_ERRNO();
	const struct profi_calls *core = profi_core();
	const char *chosen = core->setting_named("device"),
		   *turns = core->setting_named("ndevices");
	cl_uint index = prof_impl_cl_index(chosen, turns, profi_launcher_local_rank());
	cl_uint beyond = index;
	int error = prof_impl_cl_find(platform, type, &beyond, device);

	if (!error && profi_self())
		module()->name_device(*device);
	if (error == -ENODEV)
		core->module_problem(PROFI_BAD_SETTING, *turns && !*chosen ? "ndevices" : "device",
				     profi_phrase_of("there is no OpenCL device %u: %u of that "
						     "type found, numbered from 0",
						     index, index - beyond)
					     .text);
	return error;
}
