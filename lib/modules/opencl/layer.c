/* SPDX-License-Identifier: MIT */
/* What the loader calls, and the program's references to events. */
#include "modules/opencl/layer.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <pthread.h>

#define EXPORTED __attribute__((visibility("default")))

#ifndef CL_LAYER_PROPERTIES_LIST_END
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
					     const cl_icd_dispatch *target_dispatch,
					     cl_uint *num_entries_ret,
					     const cl_icd_dispatch **layer_dispatch_ret,
					     const cl_properties *properties);
cl_int CL_API_CALL clDeinitLayer(void);
#endif

const cl_icd_dispatch *profi_cl_next;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void profi_cl_layer_lock(void)
{
	pthread_mutex_lock(&lock);
}

void profi_cl_layer_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

cl_int profi_cl_answer(const void *answer, size_t needed, size_t size, void *value,
		       size_t *size_ret)
{
	if (value && size < needed)
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, answer, needed);
	if (size_ret)
		*size_ret = needed;
	return CL_SUCCESS;
}

void profi_cl_enqueued(const char *name, cl_command_queue queue, const cl_event *programs,
		       cl_event own, uint64_t bytes, bool is_kernel)
{
	PROFI_KEEP_ERRNO();
	cl_event event = programs ? *programs : own;

	if (event)
		profi_cl_elected()->observe(name, queue, event, bytes, is_kernel, programs != NULL);
}

static cl_int CL_API_CALL retain_event(cl_event event)
{
	cl_int result = profi_cl_next->clRetainEvent(event);

	if (result == CL_SUCCESS)
		profi_cl_elected()->count_reference(event, 1);
	return result;
}

/* Counted first: once it is released, another thread may be given the same handle. */
static cl_int CL_API_CALL release_event(cl_event event)
{
	profi_cl_elected()->count_reference(event, -1);
	return profi_cl_next->clReleaseEvent(event);
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
					   void *param_value, size_t *param_value_size_ret)
{
	static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
	static const char name[] = "prof " PROF_VERSION;

	if (param_name == CL_LAYER_API_VERSION)
		return profi_cl_answer(&version, sizeof version, param_value_size, param_value,
				       param_value_size_ret);
	if (param_name == CL_LAYER_NAME)
		return profi_cl_answer(name, sizeof name, param_value_size, param_value,
				       param_value_size_ret);
	return CL_INVALID_VALUE;
}

/* prof calls OpenCL until the exit, also after a program has closed a loader that it opened. */
static void keep_loaded(const void *code)
{
	Dl_info object;

	if (dladdr(code, &object) &&
	    !dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
		dlerror();
}

static cl_int start(const void *loader, cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
		    cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
	PROFI_KEEP_ERRNO();
	const size_t known = sizeof(cl_icd_dispatch) / sizeof(void *);
	const size_t needed =
		offsetof(cl_icd_dispatch, clEnqueueSVMMigrateMem) / sizeof(void *) + 1;
	/* The loader passes on the calls that a layer leaves NULL. */
	static const cl_icd_dispatch transparent;
	static cl_icd_dispatch table;

	if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret || num_entries < needed)
		return CL_INVALID_VALUE;
	*num_entries_ret = num_entries < known ? num_entries : (cl_uint)known;
	*layer_dispatch_ret = &transparent;
	/* Listed twice, the layer would count everything twice. */
	if (!profi_cl_elected()->attach_layer(target_dispatch))
		return CL_SUCCESS;
	keep_loaded(loader);
	profi_cl_next = target_dispatch;
	pthread_atfork(profi_cl_layer_lock, profi_cl_layer_unlock, profi_cl_layer_unlock);
	table.clRetainEvent = retain_event;
	table.clReleaseEvent = release_event;
	profi_cl_wrap_queues(&table);
	profi_cl_wrap_kernels(&table);
	profi_cl_wrap_transfers(&table);
	profi_cl_wrap_extensions(&table);
	profi_cl_wrap_allocations(&table);
	*layer_dispatch_ret = &table;
	return CL_SUCCESS;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
					cl_uint *num_entries_ret,
					const cl_icd_dispatch **layer_dispatch_ret)
{
	return start(__builtin_return_address(0), num_entries, target_dispatch, num_entries_ret,
		     layer_dispatch_ret);
}

/* Newer loaders of Khronos pass over a layer that has only clInitLayer. */
EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
						      const cl_icd_dispatch *target_dispatch,
						      cl_uint *num_entries_ret,
						      const cl_icd_dispatch **layer_dispatch_ret,
						      const cl_properties *properties)
{
	(void)properties;
	return start(__builtin_return_address(0), num_entries, target_dispatch, num_entries_ret,
		     layer_dispatch_ret);
}

/* They also unload the drivers, after this call. */
EXPORTED cl_int CL_API_CALL clDeinitLayer(void)
{
	profi_core()->fence();
	return CL_SUCCESS;
}
