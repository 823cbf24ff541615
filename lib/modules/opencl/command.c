/* SPDX-License-Identifier: MIT */
/* Reading the times of a command that has ended, or saying why there are none. */
#include "modules/opencl/command.h"

int profi_cl_drop(prof_event_t name, const char *kind, int error, const char *why)
{
	if (name)
		profi_core()->module_problem(kind, profi_core()->event_name(name), why);
	return error;
}

int profi_cl_drop_for_memory(prof_event_t name)
{
	return profi_cl_drop(name, PROFI_OUT_OF_MEMORY, -ENOMEM, "dropped for want of memory");
}

cl_int profi_cl_status(cl_event event)
{
	cl_int status = CL_QUEUED;
	cl_int result = profi_cl()->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
						   sizeof status, &status, NULL);

	return result == CL_SUCCESS ? status : result;
}

/* Some drivers answer 0, and no error, for a time that they never took. */
bool profi_cl_time(cl_event event, cl_profiling_info which, uint64_t *ns)
{
	cl_int result = profi_cl()->clGetEventProfilingInfo(event, which, sizeof *ns, ns, NULL);

	return result == CL_SUCCESS && *ns != 0;
}

void profi_cl_report_untimed(prof_event_t name, cl_int status)
{
	const struct profi_phrase failure =
		profi_phrase_of("the command failed with OpenCL status %d; it is dropped", status);

	if (status < CL_COMPLETE)
		profi_cl_drop(name, PROFI_DEVICE_FAILED, 0, failure.text);
	else
		profi_cl_drop(name, PROFI_DEVICE_UNTIMED, 0,
			      "OpenCL gave no times for the command; it is dropped");
}

static bool read_times(cl_event event, struct profi_device_work *work)
{
	if (!profi_cl_time(event, CL_PROFILING_COMMAND_START, &work->start_ns) ||
	    !profi_cl_time(event, CL_PROFILING_COMMAND_END, &work->end_ns))
		return false;
	if (!profi_cl_time(event, CL_PROFILING_COMMAND_QUEUED, &work->queued_ns))
		work->queued_ns = work->start_ns;
	return true;
}

void profi_cl_settle(struct profi_cl_command *command)
{
	struct profi_device_work work = {.queue = command->queue};
	cl_event event = command->event;
	prof_cl_span_t span = command->span;
	cl_int status = command->status;
	bool is_counted = command->is_counted, is_charged, is_shared;
	bool is_timed = is_counted && status == CL_COMPLETE && read_times(event, &work);
	prof_event_t name;

	profi_cl_lock();
	name = command->name;
	work.flops = command->work.flops;
	work.bytes = command->work.bytes;
	command->work = work;
	is_charged = is_timed && profi_core()->device_charge(&command->ticket, &work) == 0;
	command->fate = is_charged ? PROFI_CL_CHARGED : PROFI_CL_DROPPED;
	is_shared = command->program_references > 0;
	profi_cl_unlock();

	/* A shared command now belongs to whoever takes it from the map. */
	if (!is_shared) {
		profi_core()->ticket_close(&command->ticket);
		free(command);
	}
	if (is_counted && !is_timed)
		profi_cl_report_untimed(name, status);
	if (span && status == CL_COMPLETE)
		profi_cl_span_reach(span, event);
	profi_cl_span_leave(span, is_charged ? &work : NULL);
	profi_cl()->clReleaseEvent(event);
}
