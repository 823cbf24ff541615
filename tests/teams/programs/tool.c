/* SPDX-License-Identifier: MIT */
/* Another OMPT tool. It prints the offset in the program of each region's call. */
#include <dlfcn.h>
#include <omp-tools.h>
#include <stdio.h>

static void parallel_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *parallel,
			   unsigned requested, int flags, const void *code)
{
	Dl_info info;

	(void)task, (void)frame, (void)parallel, (void)requested, (void)flags;
	if (dladdr(code, &info))
		printf("%#tx\n", (const char *)code - 1 - (const char *)info.dli_fbase);
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *data)
{
	(void)device, (void)data;
	((ompt_set_callback_t)lookup("ompt_set_callback"))(ompt_callback_parallel_begin,
							   (ompt_callback_t)parallel_begin);
	return 1;
}

static void finalize(ompt_data_t *data)
{
	(void)data;
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime);

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime)
{
	static ompt_start_tool_result_t tool = {initialize, finalize, {0}};

	(void)version, (void)runtime;
	return &tool;
}
