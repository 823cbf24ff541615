/* SPDX-License-Identifier: MIT */
/* A scenario's OpenCL: PoCL's first device, one kernel and one buffer. */
#ifndef TESTS_OPENCL_DEVICE_H
#define TESTS_OPENCL_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <prof_opencl.h>
#include <time.h>

#include "support/process.h"
#include "support/record.h"

#define LAYER BUILD_DIR "/prof/libprof-opencl.so"
#define WITH_LAYER "OPENCL_LAYERS=" LAYER
#define assert_cl(call) assert_int_equal(call, CL_SUCCESS)
#define assert_ok(call) assert_int_equal(call, 0)

enum {
	BUFFER_BYTES = 4096,
	TIMED = CL_QUEUE_PROFILING_ENABLE,
	UNORDERED = CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
};

static cl_device_id device;
static cl_context context;
static cl_mem buffer;
static cl_kernel kernel;

/* PoCL alone, whatever else is installed, and one cache of compiled kernels for all tests. */
__attribute__((constructor)) static void choose_pocl(void)
{
	setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
	setenv("POCL_CACHE_DIR", BUILD_DIR "/tests/opencl/cache", 1);
	setenv("HWLOC_PLUGINS_PATH", "/dev/null", 1);
}

static inline void require_pocl(void)
{
	if (!file_exists("/etc/OpenCL/vendors/pocl.icd"))
		skip_for_lack_of("PoCL");
}

/* An ISOLATED_TEST with an open device. */
#define DEVICE_TEST(name, ...)                                                                     \
	static void name##_body(void);                                                             \
	SCENARIO(name##_main)                                                                      \
	{                                                                                          \
		open_device();                                                                     \
		name##_body();                                                                     \
	}                                                                                          \
	TEST(name)                                                                                 \
	{                                                                                          \
		require_pocl();                                                                    \
		assert_quiet(run_scenario(name##_main, .env = {"PROF_OUTPUT=none", __VA_ARGS__})); \
	}                                                                                          \
	static void name##_body(void)

static inline void open_device(void)
{
	assert_cl(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BUFFER_BYTES, NULL, NULL);
	assert_non_null(buffer);
}

static inline void build_kernel(const char *name)
{
	const char *source =
		format("kernel void %s(global int *a) { a[get_global_id(0)] = 7; }", name);
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

	assert_cl(clBuildProgram(program, 1, &device, "", NULL, NULL));
	kernel = clCreateKernel(program, name, NULL);
	assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
}

static inline cl_command_queue new_queue(cl_command_queue_properties properties)
{
	cl_command_queue queue = clCreateCommandQueue(context, device, properties, NULL);

	assert_non_null(queue);
	return queue;
}

static inline cl_event launch(cl_command_queue queue)
{
	cl_event event;

	assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, 0, NULL,
					 &event));
	return event;
}

/* A transfer of the whole buffer, behind a gate if that is not NULL. It needs no compiler. */
static inline cl_event fill(cl_command_queue queue, cl_event gate)
{
	cl_event event;

	assert_cl(clEnqueueFillBuffer(queue, buffer, &(int){1}, sizeof(int), 0, BUFFER_BYTES,
				      gate != NULL, gate ? &gate : NULL, &event));
	return event;
}

static inline cl_event new_gate(void)
{
	cl_event gate = clCreateUserEvent(context, NULL);

	assert_non_null(gate);
	return gate;
}

static inline void CL_CALLBACK sleep_ms(void *argument)
{
	long ms = *(long *)argument;

	nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

/* A kernel that runs for at least this long. */
static inline cl_event busy(cl_command_queue queue, long ms, cl_event gate)
{
	cl_event event;

	assert_cl(clEnqueueNativeKernel(queue, sleep_ms, &ms, sizeof ms, 0, NULL, NULL,
					gate != NULL, gate ? &gate : NULL, &event));
	return event;
}

static inline uint64_t time_of(cl_event event, cl_profiling_info which)
{
	cl_ulong ns;

	assert_cl(clWaitForEvents(1, &event));
	assert_cl(clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL));
	return ns;
}

static inline uint64_t ns_of(cl_event event)
{
	return time_of(event, CL_PROFILING_COMMAND_END) -
	       time_of(event, CL_PROFILING_COMMAND_START);
}

static inline uint64_t to_ns(double seconds)
{
	return (uint64_t)(seconds * 1e9 + 0.5);
}

static inline cl_uint references_to(cl_event event)
{
	cl_uint count;

	assert_cl(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, NULL));
	return count;
}

/* The runtime lets go of its own references some time after a command has completed. */
static inline void await_references(cl_event event, cl_uint count)
{
	for (int tries = 0; tries < 10000 && references_to(event) > count; tries++)
		sleep_ms(&(long){1});
	assert_int_equal(references_to(event), count);
}

#define assert_device(info, calls, ns)                                   \
	do {                                                             \
		uint64_t expected_ns = (ns);                             \
		struct prof_perf_info got = (info);                      \
                                                                         \
		assert_int_equal(got.device_calls, calls);               \
		assert_int_equal(to_ns(got.device_time_s), expected_ns); \
	} while (0)

#endif
