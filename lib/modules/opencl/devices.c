/* SPDX-License-Identifier: MIT */
/*
 * Naming the devices in the metadata. A merge keeps one value for each key, so the key itself says
 * which device it is.
 */
#include "modules/opencl/command.h"

#include <stdio.h>

enum {
	REMEMBERED = 32,
	TEXT_SIZE = 256,
};

/* A part of a device goes by the whole. */
static cl_device_id root_of(cl_device_id device)
{
	cl_device_id parent = NULL;
	cl_int result = profi_cl()->clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE,
						    sizeof(cl_device_id), &parent, NULL);

	return result == CL_SUCCESS && parent && parent != device ? root_of(parent) : device;
}

static cl_uint index_in(cl_platform_id platform, cl_device_id device)
{
	cl_uint count = 0, index = 0;
	cl_device_id *all;

	profi_cl()->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
	all = count ? calloc(count, sizeof(cl_device_id)) : NULL;
	if (all && profi_cl()->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, all, NULL) == 0)
		while (index < count && all[index] != device)
			index++;
	free(all);
	return index;
}

static void describe(cl_device_id device)
{
	char name[TEXT_SIZE] = "unknown", driver[TEXT_SIZE] = "unknown",
	     maker[TEXT_SIZE] = "unknown";
	char key[2 * TEXT_SIZE], value[4 * TEXT_SIZE];
	const cl_icd_dispatch *cl = profi_cl();
	cl_platform_id platform = NULL;

	cl->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
	cl->clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof driver - 1, driver, NULL);
	cl->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
	cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof maker - 1, maker, NULL);
	(void)snprintf(key, sizeof key, "opencl_device.%u.%s", index_in(platform, device), name);
	(void)snprintf(value, sizeof value, "%s (%s, driver %s)", name, maker, driver);
	profi_core()->set_metadata(key, value);
}

/* To describe a device twice does no harm, so this needs no lock. */
void profi_cl_name_device(cl_device_id device)
{
	static cl_device_id named[REMEMBERED];
	static unsigned count;

	for (size_t i = 0; i < REMEMBERED; i++)
		if (__atomic_load_n(&named[i], __ATOMIC_ACQUIRE) == device)
			return;
	describe(root_of(device));
	__atomic_store_n(&named[__atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) % REMEMBERED],
			 device, __ATOMIC_RELEASE);
}
