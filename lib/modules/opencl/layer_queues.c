/* SPDX-License-Identifier: MIT */
/* Turning profiling on for every queue, and answering the program as if it were still off. */
#include "modules/opencl/layer.h"

#include "base/handles.h"

#define PROFILING ((cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE)

enum {
	MAX_PROPERTIES = 32
};

struct property_list {
	size_t count; /* with the final 0; none if the program gave no list */
	cl_queue_properties items[MAX_PROPERTIES];
};

/* A queue that has profiling only because of the layer. */
struct forced_queue {
	struct profi_handle link;
	size_t references;
	struct property_list asked;
};

static struct profi_handles forced;

static bool is_recording(void)
{
	PROFI_KEEP_ERRNO();

	return profi_self() != NULL;
}

/* Without memory the program can see that profiling is on, and nothing worse. */
static cl_command_queue remember(cl_command_queue queue, const struct property_list *asked)
{
	PROFI_KEEP_ERRNO();
	struct forced_queue *record = malloc(sizeof *record);

	if (!record)
		return queue;
	*record = (struct forced_queue){.references = 1, .asked = *asked};
	profi_cl_layer_lock();
	if (!profi_handles_add(&forced, &record->link, queue))
		free(record);
	profi_cl_layer_unlock();
	return queue;
}

static bool is_forced(cl_command_queue queue, struct property_list *asked)
{
	const struct forced_queue *record;

	profi_cl_layer_lock();
	record = profi_handles_find(&forced, queue);
	if (record && asked)
		*asked = record->asked;
	profi_cl_layer_unlock();
	return record != NULL;
}

/* If the queue is refused with profiling, the program gets the answer to what it asked. */
static cl_command_queue CL_API_CALL create(cl_context context, cl_device_id device,
					   cl_command_queue_properties properties, cl_int *error)
{
	cl_command_queue queue = NULL;

	if (!(properties & PROFILING) && is_recording())
		queue = profi_cl_next->clCreateCommandQueue(context, device, properties | PROFILING,
							    error);
	if (queue)
		return remember(queue, &(struct property_list){0});
	return profi_cl_next->clCreateCommandQueue(context, device, properties, error);
}

/* False if the list is best left as it is. The host enqueues nothing to a queue on the device. */
static bool add_profiling(const cl_queue_properties *list, struct property_list *asked,
			  cl_queue_properties *changed)
{
	size_t end = 0, bits = 0;

	for (; list && list[end]; end += 2) {
		if (end + 5 > MAX_PROPERTIES)
			return false;
		changed[end] = asked->items[end] = list[end];
		changed[end + 1] = asked->items[end + 1] = list[end + 1];
		if (list[end] == CL_QUEUE_PROPERTIES)
			bits = end + 1;
	}
	asked->count = list ? end + 1 : 0;
	if (!bits) {
		changed[end] = CL_QUEUE_PROPERTIES;
		bits = end + 1;
	}
	if (changed[bits] & (PROFILING | CL_QUEUE_ON_DEVICE))
		return false;
	changed[bits] |= PROFILING;
	return true;
}

static cl_command_queue CL_API_CALL create_with(cl_context context, cl_device_id device,
						const cl_queue_properties *list, cl_int *error)
{
	cl_queue_properties changed[MAX_PROPERTIES] = {0};
	struct property_list asked = {0};
	cl_command_queue queue = NULL;

	if (add_profiling(list, &asked, changed) && is_recording())
		queue = profi_cl_next->clCreateCommandQueueWithProperties(context, device, changed,
									  error);
	if (queue)
		return remember(queue, &asked);
	return profi_cl_next->clCreateCommandQueueWithProperties(context, device, list, error);
}

static void count_reference(cl_command_queue queue, bool is_retained)
{
	PROFI_KEEP_ERRNO();
	struct forced_queue *record;

	profi_cl_layer_lock();
	record = profi_handles_find(&forced, queue);
	if (record && is_retained)
		record->references++;
	else if (record && --record->references == 0)
		free(profi_handles_take(&forced, queue));
	profi_cl_layer_unlock();
}

static cl_int CL_API_CALL retain(cl_command_queue queue)
{
	count_reference(queue, true);
	return profi_cl_next->clRetainCommandQueue(queue);
}

/* prof's events would keep the queue, and its context, alive until the next collection. */
static cl_int CL_API_CALL release(cl_command_queue queue)
{
	profi_cl_elected()->collect();
	count_reference(queue, false);
	return profi_cl_next->clReleaseCommandQueue(queue);
}

static cl_int CL_API_CALL get_info(cl_command_queue queue, cl_command_queue_info name, size_t size,
				   void *value, size_t *size_ret)
{
	struct property_list asked;
	size_t unused;
	cl_int result;

	/* A driver from before OpenCL 3.0 refuses the question, and so must the layer. */
	if (name == CL_QUEUE_PROPERTIES_ARRAY && is_forced(queue, &asked) &&
	    profi_cl_next->clGetCommandQueueInfo(queue, name, 0, NULL, &unused) == CL_SUCCESS)
		return profi_cl_answer(asked.items, asked.count * sizeof *asked.items, size, value,
				       size_ret);
	result = profi_cl_next->clGetCommandQueueInfo(queue, name, size, value, size_ret);
	if (result == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value && is_forced(queue, NULL))
		*(cl_command_queue_properties *)value &= ~PROFILING;
	return result;
}

static cl_int CL_API_CALL get_times(cl_event event, cl_profiling_info name, size_t size,
				    void *value, size_t *size_ret)
{
	cl_command_queue queue = NULL;

	if (profi_cl_next->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
					  &queue, NULL) == CL_SUCCESS &&
	    is_forced(queue, NULL))
		return CL_PROFILING_INFO_NOT_AVAILABLE;
	return profi_cl_next->clGetEventProfilingInfo(event, name, size, value, size_ret);
}

void profi_cl_wrap_queues(cl_icd_dispatch *table)
{
	table->clCreateCommandQueue = create;
	table->clCreateCommandQueueWithProperties = create_with;
	table->clRetainCommandQueue = retain;
	table->clReleaseCommandQueue = release;
	table->clGetCommandQueueInfo = get_info;
	table->clGetEventProfilingInfo = get_times;
}
