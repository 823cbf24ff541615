/* SPDX-License-Identifier: MIT */
/* The layer. It and this program each hold a copy of the module, and must share one state. */
#include <dlfcn.h>
#include <malloc.h>

#include "device.h"

#include <CL/cl_layer.h>

/* clpeak has no sanitizer's runtime for the layer to use. */
#if !SANITIZED
HEAVY_TEST(unmodified_clpeak_shows_its_kernels)
{
	json_t *profile;

	require_pocl();
	if (run_shell("command -v clpeak")->status != 0)
		skip_for_lack_of("clpeak");
	assert_success(run_shell("OPENCL_LAYERS='" LAYER
				 "' PROF_OUTPUT=run.json clpeak --kernel-latency"));
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_int_equal(count_of(event_row(profile, "main", "global_bandwidth_v1_local_offset"),
				  "device_calls"),
			 20002);
}
#endif

DEVICE_TEST(kernels_count_by_name_and_once_even_if_the_layer_is_listed_twice, WITH_LAYER ":" LAYER)
{
	cl_command_queue queue = new_queue(TIMED);
	uint64_t ns;
	int first;

	build_kernel("seven");
	AROUND("host", ns = ns_of(launch(queue)));
	assert_device(info_of("seven"), 1, ns);
	assert_device(info_of("host"), 1, ns);
	assert_cl(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof first, &first, 0, NULL,
				      NULL));
	assert_int_equal(first, 7);
	assert_int_equal(info_of("seven").device_calls, 2);
}

TEST(a_program_may_close_the_loader_while_prof_holds_its_events)
{
	require_pocl();
	assert_quiet(run_shell("cc " SANITIZER_FLAGS " '" SOURCE_DIR
			       "/tests/opencl/programs/unloading.c' -o app -ldl"));
	assert_quiet(run_shell("OPENCL_LAYERS='" LAYER "' PROF_OUTPUT=run.json ./app"));
	assert_int_equal(count_of(totals(load_profile("run.json")), "device_calls"), 1);
}

static cl_platform_id platform_of_device(void)
{
	cl_platform_id platform;

	assert_cl(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
				  NULL));
	return platform;
}

#define EXTENSION(name) \
	((name##_fn)clGetExtensionFunctionAddressForPlatform(platform_of_device(), #name))

SCENARIO(replay_commands)
{
	cl_command_buffer_khr commands;
	cl_command_queue queue;
	prof_cl_span_t span;
	int value = 7;

	open_device();
	queue = new_queue(0);
	commands = EXTENSION(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
	assert_cl(EXTENSION(clCommandFillBufferKHR)(commands, NULL, buffer, &(int){9}, sizeof(int),
						    0, BUFFER_BYTES, 0, NULL, NULL, NULL));
	assert_int_equal(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL),
			 CL_INVALID_OPERATION);
	assert_cl(EXTENSION(clFinalizeCommandBufferKHR)(commands));
	REPEAT (40) {
		assert_cl(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
		assert_cl(clFinish(queue));
	}
	assert_ok(prof_cl_span_begin("replay", queue, &span));
	assert_cl(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
	assert_ok(prof_cl_span_end(span, 0));
	assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL,
				      NULL));
	assert_int_equal(value, 9);
}

TEST(each_run_of_a_command_buffer_is_a_problem_unless_a_span_times_it)
{
	json_t *profile;

	require_pocl();
	profile = run_profiled(replay_commands, .env = {WITH_LAYER}).profile;
	assert_problems(profile, "uncounted:clEnqueueCommandBufferKHR=40");
	assert_int_equal(count_of(event_row(profile, "main", "replay"), "device_calls"), 1);
}

/* PoCL has none of these extensions, but the core has calls of the same form. */
static void *CL_API_CALL find_extension(const char *name)
{
	if (strcmp(name, "clEnqueueMemcpyINTEL") == 0)
		return (void *)(uintptr_t)clEnqueueSVMMemcpy;
	if (strcmp(name, "clEnqueueOfTomorrowEXT") == 0)
		return (void *)(uintptr_t)clEnqueueReadBufferRect;
	return strcmp(name, "clEnqueueWaitSemaphoresKHR") == 0 ? &device : NULL;
}

static const cl_icd_dispatch below = {.clEnqueueFillBuffer = clEnqueueFillBuffer,
				      .clFlush = clFlush,
				      .clGetCommandQueueInfo = clGetCommandQueueInfo,
				      .clGetDeviceIDs = clGetDeviceIDs,
				      .clGetDeviceInfo = clGetDeviceInfo,
				      .clGetEventInfo = clGetEventInfo,
				      .clGetEventProfilingInfo = clGetEventProfilingInfo,
				      .clGetExtensionFunctionAddress = find_extension,
				      .clGetPlatformInfo = clGetPlatformInfo,
				      .clReleaseEvent = clReleaseEvent,
				      .clRetainEvent = clRetainEvent};

/* The installed loader knows neither call, so the test stands in for a newer one. */
DEVICE_TEST(a_loader_may_start_the_layer_with_properties_and_stop_it)
{
	const cl_uint known = sizeof below / sizeof(void *);
	void *layer = dlopen(LAYER, RTLD_NOW);
	cl_int (*start)(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **,
			const cl_properties *);
	cl_command_queue queue = new_queue(TIMED);
	const cl_icd_dispatch *table;
	cl_int (*stop)(void);
	cl_uint count;

	*(void **)&start = dlsym(layer, "clInitLayerWithProperties");
	*(void **)&stop = dlsym(layer, "clDeinitLayer");
	assert_int_equal(start(10, &below, &count, &table, NULL), CL_INVALID_VALUE);
	assert_cl(start(known + 10, &below, &count, &table, NULL));
	assert_int_equal(count, known);
	busy(queue, 20, NULL);
	assert_cl(table->clEnqueueFillBuffer(queue, buffer, &count, 1, 0, 8, 0, NULL, NULL));
	assert_cl(stop());
	assert_int_equal(info_of("clEnqueueFillBuffer").device_bytes, 8);
}

#define NO_EVENTS 0, NULL, NULL

static void assert_moved(const char *call, uint64_t calls, uint64_t bytes)
{
	struct prof_perf_info info;

	assert_ok(prof_fence());
	info = info_of(format("clEnqueue%s", call));
	assert_string_equal(format("%s %ju %ju", call, (uintmax_t)info.device_calls,
				   (uintmax_t)info.device_bytes),
			    format("%s %ju %ju", call, (uintmax_t)calls, (uintmax_t)bytes));
}

static const size_t origin[3] = {0}, region[3] = {8, 4, 1};
static char host[BUFFER_BYTES];

SCENARIO(call_extensions)
{
	__typeof__(&clEnqueueReadBufferRect) unknown;
	clEnqueueMemcpyINTEL_fn copy;
	__typeof__(&clInitLayer) start;
	const cl_icd_dispatch *table;
	cl_command_queue queue;
	char sent[100] = "sent";
	cl_event event;

	open_device();
	queue = new_queue(TIMED);
	*(void **)&start = dlsym(dlopen(LAYER, RTLD_NOW), "clInitLayer");
	assert_cl(start(sizeof below / sizeof(void *), &below, &(cl_uint){0}, &table));
	*(void **)&copy = table->clGetExtensionFunctionAddress("clEnqueueMemcpyINTEL");
	*(void **)&unknown = table->clGetExtensionFunctionAddress("clEnqueueOfTomorrowEXT");
	assert_null(table->clGetExtensionFunctionAddress("clEnqueueMemsetINTEL"));
	assert_ptr_equal(table->clGetExtensionFunctionAddress("clEnqueueWaitSemaphoresKHR"),
			 &device);
	assert_cl(copy(queue, CL_TRUE, host, sent, 100, NO_EVENTS));
	assert_cl(copy(queue, CL_FALSE, host, sent, 23, 0, NULL, &event));
	assert_cl(clWaitForEvents(1, &event));
	assert_string_equal(host, "sent");
	assert_moved("MemcpyINTEL", 2, 123);
	fill(queue, NULL);
	assert_cl(unknown(queue, buffer, CL_FALSE, origin, origin, region, 16, 0, 0, 0, host, 0,
			  NULL, &event));
	assert_cl(clWaitForEvents(1, &event));
	assert_memory_equal(host, &(int){1}, sizeof(int));
}

TEST(an_extensions_transfer_counts_and_an_unknown_call_is_a_problem)
{
	require_pocl();
	assert_problems(run_profiled(call_extensions).profile,
			"uncounted:clEnqueueOfTomorrowEXT=1");
}

static void move_buffers(cl_command_queue queue)
{
	cl_mem other = clCreateBuffer(context, CL_MEM_READ_WRITE, BUFFER_BYTES, NULL, NULL);
	const cl_map_flags flags[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};

	assert_cl(clEnqueueFillBuffer(queue, buffer, host, 1, 0, 100, NO_EVENTS));
	assert_moved("FillBuffer", 1, 100);
	assert_cl(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 1, 200, host, NO_EVENTS));
	assert_moved("WriteBuffer", 1, 200);
	assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 2, 300, host, NO_EVENTS));
	assert_moved("ReadBuffer", 1, 300);
	assert_cl(clEnqueueCopyBuffer(queue, buffer, other, 3, 4, 400, NO_EVENTS));
	assert_moved("CopyBuffer", 1, 400);
	assert_cl(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 16, 0, 0,
					   0, host, NO_EVENTS));
	assert_moved("WriteBufferRect", 1, 32);
	assert_cl(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 16, 0, 0,
					  0, host, NO_EVENTS));
	assert_moved("ReadBufferRect", 1, 32);
	assert_cl(clEnqueueCopyBufferRect(queue, buffer, other, origin, origin, region, 16, 0, 0, 0,
					  NO_EVENTS));
	assert_moved("CopyBufferRect", 1, 32);
	assert_cl(clEnqueueMigrateMemObjects(queue, 2, (cl_mem[]){buffer, other}, 0, NO_EVENTS));
	assert_moved("MigrateMemObjects", 1, 2 * BUFFER_BYTES);
	for (size_t i = 0; i < LENGTH(flags); i++) {
		void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags[i], 0, 100U << i,
						  NO_EVENTS, NULL);

		assert_cl(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
	}
	assert_moved("MapBuffer", 3, 100 + 200);
	assert_moved("UnmapMemObject", 3, 200 + 400);
}

static void move_images(cl_command_queue queue)
{
	const cl_image_format pixel = {CL_RGBA, CL_UNSIGNED_INT8};
	const cl_image_desc shape = {
		.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
	cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &pixel, &shape, NULL, NULL);
	cl_mem other = clCreateImage(context, CL_MEM_READ_WRITE, &pixel, &shape, NULL, NULL);
	const char *calls[] = {"FillImage",         "WriteImage",        "ReadImage", "CopyImage",
			       "CopyImageToBuffer", "CopyBufferToImage", "MapImage"};
	size_t row;

	assert_cl(clEnqueueFillImage(queue, image, (cl_uint[4]){0}, origin, region, NO_EVENTS));
	assert_cl(
		clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, host, NO_EVENTS));
	assert_cl(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, host, NO_EVENTS));
	assert_cl(clEnqueueCopyImage(queue, image, other, origin, origin, region, NO_EVENTS));
	assert_cl(clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 0, NO_EVENTS));
	assert_cl(clEnqueueCopyBufferToImage(queue, buffer, image, 0, origin, region, NO_EVENTS));
	assert_non_null(clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, origin, region, &row,
					  NULL, NO_EVENTS, NULL));
	for (size_t i = 0; i < LENGTH(calls); i++)
		assert_moved(calls[i], 1, 4 * 32);
}

static void move_shared_memory(cl_command_queue queue)
{
	void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, BUFFER_BYTES, 0);

	assert_cl(clEnqueueSVMMemFill(queue, shared, host, 1, 128, NO_EVENTS));
	assert_moved("SVMMemFill", 1, 128);
	assert_cl(clEnqueueSVMMemcpy(queue, CL_FALSE, host, shared, 64, NO_EVENTS));
	assert_moved("SVMMemcpy", 1, 64);
	assert_cl(clEnqueueSVMMap(queue, CL_FALSE, CL_MAP_WRITE, shared, 256, NO_EVENTS));
	assert_moved("SVMMap", 1, 256);
	assert_cl(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
	assert_moved("SVMUnmap", 1, 256);
	assert_cl(clEnqueueSVMMigrateMem(queue, 1, (const void *[]){shared}, &(size_t){512}, 0,
					 NO_EVENTS));
	assert_moved("SVMMigrateMem", 1, 512);
	clSVMFree(context, shared);
	shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 1000, 0);
	assert_cl(clEnqueueSVMMigrateMem(queue, 2, (const void *[]){shared, (char *)shared + 128},
					 NULL, 0, NO_EVENTS));
	assert_moved("SVMMigrateMem", 2, 512 + 2 * 1000);
	assert_cl(clEnqueueSVMFree(queue, 1, &shared, NULL, NULL, NO_EVENTS));
}

DEVICE_TEST(every_kind_of_transfer_has_its_bytes, WITH_LAYER)
{
	cl_command_queue queue = new_queue(0);

	move_buffers(queue);
	move_images(queue);
	move_shared_memory(queue);
}

static void print_answers(cl_command_queue queue)
{
	cl_event event = fill(queue, NULL), refused = NULL;
	cl_queue_properties list[8] = {0};
	cl_ulong bits = 0, ns;
	size_t size = 0;

	assert_cl(clRetainCommandQueue(queue));
	assert_cl(clReleaseCommandQueue(queue));
	assert_cl(clFinish(queue));
	assert_cl(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL));
	assert_cl(
		clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size));
	printf("bits %d, list %zu %d %d, times %d, refusal %d\n", (int)bits, size, (int)list[0],
	       (int)list[1],
	       clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ns, &ns, NULL),
	       clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, NULL, 0, 0, 0, 0,
				       host, 0, NULL, &refused));
	assert_null(refused);
}

SCENARIO(ask_about_queues)
{
	const cl_queue_properties lists[][3] = {
		{0},
		{CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
		{CL_QUEUE_PROPERTIES, TIMED}};
	cl_int error;

	open_device();
	print_answers(new_queue(0));
	print_answers(clCreateCommandQueueWithProperties(context, device, NULL, NULL));
	for (size_t i = 0; i < LENGTH(lists); i++)
		print_answers(clCreateCommandQueueWithProperties(context, device, lists[i], NULL));
	assert_null(clCreateCommandQueue(context, NULL, 0, &error));
	printf("error %d\n", error);
}

TEST(the_program_gets_the_answers_that_it_would_without_the_layer)
{
	struct profiled layered;

	require_pocl();
	layered = run_profiled(ask_about_queues, .env = {WITH_LAYER});
	assert_string_equal(layered.run->out, assert_success(run_scenario(ask_about_queues))->out);
	assert_int_equal(count_of(totals(layered.profile), "device_calls"), 5);
	assert_problems(layered.profile, "");
}

DEVICE_TEST(tracked_work_counts_once_under_the_users_name, WITH_LAYER)
{
	cl_command_queue queue = new_queue(TIMED);
	cl_event gate = new_gate(), charged = busy(queue, 1, NULL), pending = fill(queue, gate);

	assert_device(info_of("clEnqueueNativeKernel"), 1, ns_of(charged));
	assert_cl(clRetainEvent(charged));
	assert_cl(clReleaseEvent(charged));
	AROUND("host", assert_ok(prof_cl_track("charged", charged, 3)));
	assert_ok(prof_cl_track("pending", pending, 4));
	assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
	assert_ok(prof_fence());
	assert_device(info_of("charged"), 1, ns_of(charged));
	assert_device(info_of("host"), 1, ns_of(charged));
	assert_device(info_of("pending"), 1, ns_of(pending));
	assert_int_equal(info_of("pending").device_bytes, BUFFER_BYTES);
	assert_device(run_info(), 2, ns_of(charged) + ns_of(pending));
	assert_real_equal(run_info().device_flops, 7);
	assert_null(find_event_row(profile_now(), "main", "clEnqueueNativeKernel"));
	await_references(charged, 1);
}

static uint64_t total_ns;

static void track_every_other(void)
{
	cl_command_queue queue = new_queue(TIMED);

	for (int i = 0; i < 500; i++) {
		cl_event event = busy(queue, 0, NULL);

		if (i % 4 == 0)
			assert_ok(prof_cl_track("mine", event, 1));
		__atomic_fetch_add(&total_ns, ns_of(event), __ATOMIC_RELAXED);
		if (i % 4 == 2)
			assert_ok(prof_cl_track("mine", event, 1));
		assert_cl(clReleaseEvent(event));
	}
}

DEVICE_TEST(work_counts_once_while_other_threads_collect_and_handles_are_reused, WITH_LAYER)
{
	on_threads(4, track_every_other);
	assert_device(run_info(), 2000, total_ns);
	assert_int_equal(info_of("mine").device_calls, 1000);
}

DEVICE_TEST(a_span_takes_the_layers_kernels_and_leaves_its_transfers, WITH_LAYER)
{
	cl_command_queue queue = new_queue(TIMED);
	cl_event hidden, transfer;
	prof_cl_span_t span;

	assert_ok(prof_cl_span_begin("library", queue, &span));
	hidden = busy(queue, 10, NULL);
	transfer = fill(queue, NULL);
	assert_ok(prof_cl_span_end(span, 9));
	assert_ok(prof_fence());
	assert_int_equal(run_info().device_calls, 2);
	assert_true(to_ns(info_of("library").device_time_s) >= ns_of(hidden));
	assert_device(info_of("clEnqueueFillBuffer"), 1, ns_of(transfer));
}

static void fill_in_rounds(cl_command_queue queue, int rounds)
{
	for (int round = 0; round < rounds; round++) {
		REPEAT (100) {
			assert_cl(clReleaseEvent(fill(queue, NULL)));
			assert_cl(clEnqueueFillBuffer(queue, buffer, host, 1, 0, 1, NO_EVENTS));
		}
		assert_cl(clFinish(queue));
	}
}

DEVICE_TEST(the_layer_keeps_nothing_of_events_that_the_program_does_not_hold, WITH_LAYER)
{
	cl_command_queue queue = new_queue(0);
	size_t before;

	fill_in_rounds(queue, 10);
	before = mallinfo2().uordblks;
	fill_in_rounds(queue, 190);
	assert_true(mallinfo2().uordblks < before + 512 * 1024);
	assert_int_equal(run_info().device_calls, 200 * 200);
}
