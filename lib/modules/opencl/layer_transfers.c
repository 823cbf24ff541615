/* SPDX-License-Identifier: MIT */
/* Transfers, each under the name of its call, with the bytes that it asks to have moved. */
#include "modules/opencl/layer.h"

#include "base/handles.h"

struct mapping {
	struct profi_handle link;
	uint64_t written_bytes;
};

static struct profi_handles mappings;

static uint64_t volume(const size_t *region)
{
	return (uint64_t)region[0] * region[1] * region[2];
}

static uint64_t image_bytes(cl_mem image, const size_t *region)
{
	size_t pixel = 0;

	profi_cl_next->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
	return pixel * volume(region);
}

static uint64_t migrated_bytes(cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags)
{
	uint64_t bytes = 0;

	for (cl_uint i = 0; i < count && !(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED); i++) {
		size_t size = 0;

		profi_cl_next->clGetMemObjectInfo(objects[i], CL_MEM_SIZE, sizeof size, &size,
						  NULL);
		bytes += size;
	}
	return bytes;
}

/* No size stands for the whole allocation. */
static uint64_t migrated_svm_bytes(cl_uint count, const void **pointers, const size_t *sizes,
				   cl_mem_migration_flags flags)
{
	uint64_t bytes = 0;

	for (cl_uint i = 0; i < count && !(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED); i++)
		bytes += sizes && sizes[i] ? sizes[i] : profi_cl_allocation_size(pointers[i]);
	return bytes;
}

/* A map fetches what it does not invalidate, and its unmap sends back what may have changed. */
static uint64_t mapped_bytes(const void *host, cl_map_flags flags, uint64_t bytes)
{
	PROFI_KEEP_ERRNO();
	struct mapping *mapping = malloc(sizeof *mapping);

	if (mapping) {
		mapping->written_bytes = flags == CL_MAP_READ ? 0 : bytes;
		profi_cl_layer_lock();
		if (!profi_handles_add(&mappings, &mapping->link, host))
			free(mapping);
		profi_cl_layer_unlock();
	}
	return flags & CL_MAP_WRITE_INVALIDATE_REGION ? 0 : bytes;
}

static uint64_t unmapped_bytes(const void *host)
{
	PROFI_KEEP_ERRNO();
	struct mapping *mapping;
	uint64_t bytes;

	profi_cl_layer_lock();
	mapping = profi_handles_take(&mappings, host);
	profi_cl_layer_unlock();
	bytes = mapping ? mapping->written_bytes : 0;
	free(mapping);
	return bytes;
}

#define LIST(...) __VA_ARGS__
#define TRANSFER(call, bytes, parameters, arguments)                                              \
	static cl_int CL_API_CALL wrap_##call(cl_command_queue queue, LIST parameters,            \
					      PROFI_CL_EVENTS)                                    \
	{                                                                                         \
		cl_event own = NULL;                                                              \
		cl_int result = profi_cl_next->call(queue, LIST arguments, PROFI_CL_PASS_EVENTS); \
                                                                                                  \
		if (result == CL_SUCCESS)                                                         \
			profi_cl_enqueued(#call, queue, event, own, bytes, false);                \
		return result;                                                                    \
	}
#include "modules/opencl/layer_transfers.def"
#undef TRANSFER

static void *CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
				    cl_map_flags flags, size_t offset, size_t size, PROFI_CL_EVENTS,
				    cl_int *error)
{
	cl_event own = NULL;
	void *host = profi_cl_next->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size,
						       PROFI_CL_PASS_EVENTS, error);

	if (host)
		profi_cl_enqueued("clEnqueueMapBuffer", queue, event, own,
				  mapped_bytes(host, flags, size), false);
	return host;
}

static void *CL_API_CALL map_image(cl_command_queue queue, cl_mem image, cl_bool blocks,
				   cl_map_flags flags, const size_t *at, const size_t *region,
				   size_t *row, size_t *slice, PROFI_CL_EVENTS, cl_int *error)
{
	cl_event own = NULL;
	void *host = profi_cl_next->clEnqueueMapImage(queue, image, blocks, flags, at, region, row,
						      slice, PROFI_CL_PASS_EVENTS, error);

	if (host)
		profi_cl_enqueued("clEnqueueMapImage", queue, event, own,
				  mapped_bytes(host, flags, image_bytes(image, region)), false);
	return host;
}

void profi_cl_wrap_transfers(cl_icd_dispatch *table)
{
#define TRANSFER(call, bytes, parameters, arguments) table->call = wrap_##call;
#include "modules/opencl/layer_transfers.def"
	table->clEnqueueMapBuffer = map_buffer;
	table->clEnqueueMapImage = map_image;
}
