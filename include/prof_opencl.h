/* SPDX-License-Identifier: MIT */
/*
 * Device time from OpenCL 1.2 or later; link with -lprof -lOpenCL. See prof_cl_track(3).
 *
 * Any thread may make these calls. None waits for the device or changes errno. Work goes to a row
 * of the given name, and to the stage and the open events of the calling thread at the time of the
 * call, however late it completes. Queries and reports hold the work that has completed by then.
 *
 * prof_fence and the final report flush the queues and wait for the rest, for as long as any of it
 * is running. After 5 s in which nothing ran or changed (60 s if the device has been handed a
 * command) they give up, with a device_unfinished problem, and prof_fence gives -ETIMEDOUT. Such a
 * command is not waited for again, but still counts if it completes before the report. One that
 * fails is dropped as device_failed, and one whose times cannot be right as device_bad_time.
 * Work that prof has not seen does not count as running: after a long stretch of it, such as the
 * inside of a span, call clFinish first.
 *
 * Each device used has a metadata key "opencl_device.INDEX.NAME", with its index in its platform.
 *
 * OPENCL_LAYERS=PREFIX/lib/prof/libprof-opencl.so times an unmodified program: each kernel under
 * its name, and each transfer under that of its call, such as clEnqueueReadBuffer. Queues then need
 * no CL_QUEUE_PROFILING_ENABLE. A command that is also tracked counts once, as it was tracked.
 */
#ifndef PROF_OPENCL_H
#define PROF_OPENCL_H

#include <CL/cl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "prof.h"

typedef struct prof_impl_cl_span *prof_cl_span_t;

/* Picking a device is inline, because a program depends on it even under PROF_DISABLE. */

/* Reads a number of up to six digits, and gives -1 if there is none. */
static inline long prof_impl_cl_number(const char **text)
{
	size_t digits = *text ? strspn(*text, "0123456789") : 0;
	long number = digits && digits <= 6 ? strtol(*text, PROF_IMPL_NULL, 10) : -1;

	if (digits)
		*text += digits;
	return number;
}

/* For PROF_DISABLE, which has no library to ask. In the order of its table of launchers. */
static inline long prof_impl_cl_local_rank(void)
{
	const char *const variables[] = {"JSM_NAMESPACE_LOCAL_RANK",
					 "OMPI_COMM_WORLD_LOCAL_RANK",
					 "MV2_COMM_WORLD_LOCAL_RANK",
					 "MPI_LOCALRANKID",
					 "PALS_LOCAL_RANKID",
					 "FLUX_TASK_LOCAL_ID",
					 "PMI_LOCAL_RANK",
					 "SLURM_LOCALID"};
	size_t i;

	for (i = 0; i < sizeof variables / sizeof *variables; i++) {
		const char *text = getenv(variables[i]);
		long rank = prof_impl_cl_number(&text);

		if (rank >= 0 && !*text)
			return rank;
	}
	return 0;
}

/* From the values of the two settings. One that is NULL or malformed counts as not given. */
static inline cl_uint prof_impl_cl_index(const char *device, const char *ndevices, long local_rank)
{
	long index = prof_impl_cl_number(&device), count = prof_impl_cl_number(&ndevices);
	long skipped = count;

	if (index >= 0 && !*device)
		return PROF_IMPL_CAST(cl_uint, index);
	if (count > 0 && *ndevices == ',') {
		ndevices++;
		skipped = prof_impl_cl_number(&ndevices);
	}
	if (count <= 0 || skipped < 0 || *ndevices)
		return 0;
	index = local_rank % count;
	return PROF_IMPL_CAST(cl_uint, index < skipped ? index : index + 1);
}

/* With -ENODEV, the index has gone down by the number of devices that the platform has. */
static inline int prof_impl_cl_find_in(cl_platform_id platform, cl_device_type type, cl_uint *index,
				       cl_device_id *device)
{
	cl_device_id *devices;
	cl_uint count = 0;
	cl_int result = clGetDeviceIDs(platform, type, 0, PROF_IMPL_NULL, &count);

	if (result != CL_SUCCESS)
		return result == CL_INVALID_DEVICE_TYPE ? -EINVAL : -ENODEV;
	if (*index >= count) {
		*index -= count;
		return -ENODEV;
	}
	devices = PROF_IMPL_CAST(cl_device_id *, calloc(count, sizeof(cl_device_id)));
	if (!devices)
		return -ENOMEM;
	result = clGetDeviceIDs(platform, type, count, devices, PROF_IMPL_NULL);
	*device = devices[*index];
	free(devices);
	return result == CL_SUCCESS ? 0 : -EIO;
}

static inline int prof_impl_cl_find(cl_platform_id platform, cl_device_type type, cl_uint *index,
				    cl_device_id *device)
{
	cl_platform_id platforms[64];
	const cl_uint room = sizeof platforms / sizeof(cl_platform_id);
	cl_uint count = 1, i;
	int error = -ENODEV;

	if (!device)
		return -EINVAL;
	*device = PROF_IMPL_NULL;
	platforms[0] = platform;
	if (!platform && clGetPlatformIDs(room, platforms, &count) != CL_SUCCESS)
		return -ENODEV;
	for (i = 0; i < count && i < room && error == -ENODEV; i++)
		error = prof_impl_cl_find_in(platforms[i], type, index, device);
	return error;
}

#ifdef PROF_DISABLE

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
/* NOLINTBEGIN(misc-unused-parameters) */
PROF_IMPL_STUB(int, prof_cl_track(const char *name, cl_event event, double flops), 0)
PROF_IMPL_STUB(int, prof_cl_track_transfer(const char *name, cl_event event, uint64_t bytes), 0)
PROF_IMPL_STUB(int, prof_cl_span_begin(const char *name, cl_command_queue queue,
                                       prof_cl_span_t *span),
               (prof_impl_unsupported(span, sizeof(prof_cl_span_t)), 0))
PROF_IMPL_STUB(int, prof_cl_span_end(prof_cl_span_t span, double flops), 0)
/* NOLINTEND(misc-unused-parameters) */
/* clang-format on */
#pragma GCC diagnostic pop

static inline int prof_cl_pick_device(cl_platform_id platform, cl_device_type type,
				      cl_device_id *device)
{
	int saved_errno = errno;
	cl_uint index = prof_impl_cl_index(getenv("PROF_DEVICE"), getenv("PROF_NDEVICES"),
					   prof_impl_cl_local_rank());
	int error = prof_impl_cl_find(platform, type, &index, device);

	errno = saved_errno;
	return error;
}

#else

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Counts the event's command as one device call, of END minus START. prof holds a reference until
 * it has the times, so the caller may release its own at once. A NULL event is a call of no time.
 *
 * Gives 0, also in a pause and with prof off. Otherwise the command is dropped, with a problem:
 *   -EINVAL     the name is refused (bad_name), or the event is not one (device_untimed)
 *   -ENODATA    a user event, or a queue without CL_QUEUE_PROFILING_ENABLE (device_untimed)
 *   -ENOBUFS    262,144 commands are outstanding already (device_limit)
 *   -ESHUTDOWN  the process is exiting, and prof has collected for the last time (device_untimed)
 *   -ENOMEM
 */
int prof_cl_track(const char *name, cl_event event, double flops);

/* The same for a command that moves bytes. */
int prof_cl_track_transfer(const char *name, cl_event event, uint64_t bytes);

/*
 * A span is for work whose events are out of reach, such as a library's. Each call enqueues a
 * marker, and the span is one device call of the time between the two, idle time included. It is
 * charged to where the thread was at its beginning. Spans on one queue may nest.
 *
 * Commands and spans of the same queue that are tracked between the two calls keep their own rows,
 * and their time is left out of the span's. So do the transfers that the layer sees there; the
 * kernels that it sees there belong to the span, and have no rows.
 *
 * Errors are those of prof_cl_track, and -EIO if the marker is refused (device_failed). After an
 * error, in a pause and with prof off, *span is NULL, and to end that does nothing. End each span
 * once, before its queue is released; one that is never ended is a device_unfinished problem.
 */
int prof_cl_span_begin(const char *name, cl_command_queue queue, prof_cl_span_t *span);
int prof_cl_span_end(prof_cl_span_t span, double flops);

/*
 * Picks this rank's device among those of a type, numbered from 0 in one platform, or through all
 * platforms if that is NULL. The number is the setting device; or else, with ndevices=N[,SKIP], the
 * node-local rank modulo N, plus 1 if that is SKIP or more; or else 0. The rank is the launcher's;
 * see prof-jobs(7). Call prof_init first, for --prof-device and --prof-ndevices to be read.
 *
 * Gives -ENODEV if there is no such device (bad_setting), -EINVAL for a bad type or a NULL device,
 * -ENOMEM or -EIO. It works with prof off; under PROF_DISABLE it reads only PROF_DEVICE and
 * PROF_NDEVICES.
 */
int prof_cl_pick_device(cl_platform_id platform, cl_device_type type, cl_device_id *device);

#ifdef __cplusplus
}
#endif

#endif /* PROF_DISABLE */
#endif /* PROF_OPENCL_H */
