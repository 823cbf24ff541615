/* The sizes of shared virtual memory, for which OpenCL has no query. */
#include "modules/opencl/layer.h"

#include <search.h>

struct allocation {
	uintptr_t start;
	size_t size;
};

static void *allocations; /* a tree of tsearch(), under the lock */

/* Those that overlap are equal. */
static int compare(const void *left, const void *right)
{
	const struct allocation *a = left, *b = right;

	return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static struct allocation *find(const void *address)
{
	struct allocation **found = (struct allocation **)tfind(
		&(struct allocation){(uintptr_t)address, 1}, &allocations, compare);

	return found ? *found : NULL;
}

size_t profi_cl_allocation_size(const void *address)
{
	const struct allocation *allocation;
	size_t size;

	profi_cl_layer_lock();
	allocation = find(address);
	size = allocation ? allocation->size : 0;
	profi_cl_layer_unlock();
	return size;
}

static void remember(const void *address, size_t size)
{
	PROFI_KEEP_ERRNO();
	struct allocation *allocation = malloc(sizeof *allocation), **kept;

	if (!allocation)
		return;
	*allocation = (struct allocation){(uintptr_t)address, size};
	profi_cl_layer_lock();
	kept = (struct allocation **)tsearch(allocation, &allocations, compare);
	if (!kept || *kept != allocation)
		free(allocation);
	profi_cl_layer_unlock();
}

/* Before it is freed, as another thread may then be given the same address. */
static void forget(const void *address)
{
	PROFI_KEEP_ERRNO();
	struct allocation *allocation;

	profi_cl_layer_lock();
	allocation = find(address);
	if (allocation)
		tdelete(allocation, &allocations, compare);
	profi_cl_layer_unlock();
	free(allocation);
}

static void *CL_API_CALL allocate(cl_context context, cl_svm_mem_flags flags, size_t size,
				  cl_uint alignment)
{
	void *address = profi_cl_next->clSVMAlloc(context, flags, size, alignment);

	if (address)
		remember(address, size);
	return address;
}

static void CL_API_CALL release(cl_context context, void *address)
{
	forget(address);
	profi_cl_next->clSVMFree(context, address);
}

/* A callback of the program's frees them itself, if at all. */
static cl_int CL_API_CALL enqueue_release(cl_command_queue queue, cl_uint count, void **addresses,
					  void(CL_CALLBACK *callback)(cl_command_queue, cl_uint,
								      void **, void *),
					  void *data, PROFI_CL_EVENTS)
{
	for (cl_uint i = 0; addresses && !callback && i < count; i++)
		forget(addresses[i]);
	return profi_cl_next->clEnqueueSVMFree(queue, count, addresses, callback, data, wait_count,
					       wait_list, event);
}

void profi_cl_wrap_allocations(cl_icd_dispatch *table)
{
	table->clSVMAlloc = allocate;
	table->clSVMFree = release;
	table->clEnqueueSVMFree = enqueue_release;
}
