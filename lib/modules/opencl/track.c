/* SPDX-License-Identifier: MIT */
/* Taking commands in, from the program and from the layer, so that each counts once. */
#include "modules/opencl/command.h"

int profi_cl_open_ticket(const char *text, prof_event_t *name, struct profi_ticket *ticket)
{
	struct prof_impl_log *self = profi_self();

	if (!self)
		return -EAGAIN;
	*name = profi_core()->event(text);
	return *name ? profi_core()->device_open(self, *name, ticket) : -EINVAL;
}

static int refuse_after_exit(prof_event_t name)
{
	return profi_cl_drop(name, PROFI_DEVICE_UNTIMED, -ESHUTDOWN,
			     "the command came after the last collection at exit; it is dropped");
}

int profi_cl_check_queue(prof_event_t name, cl_command_queue queue)
{
	cl_command_queue_properties properties;
	cl_device_id device;

	if (profi_cl_is_closed())
		return refuse_after_exit(name);
	if (profi_cl()->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties,
					      &properties, NULL) != CL_SUCCESS)
		return profi_cl_drop(name, PROFI_DEVICE_UNTIMED, -EINVAL,
				     "that is not an OpenCL queue; the work is dropped");
	if (!(properties & CL_QUEUE_PROFILING_ENABLE))
		return profi_cl_drop(
			name, PROFI_DEVICE_UNTIMED, -ENODATA,
			"the queue lacks CL_QUEUE_PROFILING_ENABLE; the command is dropped");
	if (profi_cl()->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
					      NULL) == CL_SUCCESS)
		profi_cl_name_device(device);
	profi_cl_start();
	return 0;
}

static int find_queue(struct profi_cl_command *draft)
{
	if (profi_cl_is_closed())
		return refuse_after_exit(draft->name);
	if (profi_cl()->clGetEventInfo(draft->event, CL_EVENT_COMMAND_QUEUE,
				       sizeof(cl_command_queue), &draft->queue, NULL) != CL_SUCCESS)
		return profi_cl_drop(draft->name, PROFI_DEVICE_UNTIMED, -EINVAL,
				     "that is not an OpenCL event; it is dropped");
	if (!draft->queue)
		return profi_cl_drop(draft->name, PROFI_DEVICE_UNTIMED, -ENODATA,
				     "a user event has no times; it is dropped");
	return profi_cl_check_queue(draft->name, draft->queue);
}

/* Under the lock, for a command that has left the map. A pending one is the collector's to free. */
static void stop_sharing(struct profi_cl_command *command)
{
	command->program_references = 0;
	if (command->fate == PROFI_CL_PENDING)
		return;
	profi_core()->ticket_close(&command->ticket);
	free(command);
}

/* If the layer has seen the event, its record gets the draft's name, figures and ticket. */
static bool take_over(const struct profi_cl_command *draft)
{
	const struct profi_calls *core = profi_core();
	struct profi_cl_command *seen;

	profi_cl_lock();
	seen = profi_handles_take(&profi_cl_state.shared, draft->event);
	if (seen) {
		if (seen->fate == PROFI_CL_CHARGED)
			core->device_refund(&seen->ticket, &seen->work);
		core->ticket_close(&seen->ticket);
		seen->ticket = draft->ticket;
		seen->name = draft->name;
		seen->work.flops = draft->work.flops;
		if (draft->work.bytes)
			seen->work.bytes = draft->work.bytes;
		if (seen->fate == PROFI_CL_CHARGED)
			core->device_charge(&seen->ticket, &seen->work);
		stop_sharing(seen);
	}
	profi_cl_unlock();
	return seen != NULL;
}

int profi_cl_track(const char *name, cl_event event, double flops, uint64_t bytes)
{
	PROFI_OWN_WORK(profi_self());
	struct profi_cl_command draft = {
		.event = event, .is_counted = true, .work = {.flops = flops, .bytes = bytes}};
	int error = profi_cl_open_ticket(name, &draft.name, &draft.ticket);

	if (error)
		return error == -EAGAIN ? 0 : error;
	error = event ? find_queue(&draft)
		      : profi_core()->device_charge(&draft.ticket, &draft.work);
	if (error || !event) {
		profi_core()->ticket_close(&draft.ticket);
		return error;
	}
	if (take_over(&draft))
		return 0;
	profi_cl()->clRetainEvent(event);
	return profi_cl_add(&draft);
}

void profi_cl_observe(const char *name, cl_command_queue queue, cl_event event, uint64_t bytes,
		      bool is_kernel, bool is_shared)
{
	PROFI_OWN_WORK(profi_self());
	struct profi_cl_command draft = {.event = event, .queue = queue, .work = {.bytes = bytes}};

	/* A span's kernel is followed all the same: it tells a fence that the span is running. */
	draft.is_counted = !is_kernel || !profi_cl_has_span(queue);
	draft.program_references = is_shared && draft.is_counted;
	if ((draft.is_counted && profi_cl_open_ticket(name, &draft.name, &draft.ticket)) ||
	    profi_cl_check_queue(draft.name, queue)) {
		profi_core()->ticket_close(&draft.ticket);
		if (!is_shared)
			profi_cl()->clReleaseEvent(event);
		return;
	}
	if (is_shared)
		profi_cl()->clRetainEvent(event);
	profi_cl_add(&draft);
}

/* The program can track an event for as long as it holds it, and no longer. */
void profi_cl_count_reference(cl_event event, int change)
{
	PROFI_KEEP_ERRNO();
	struct profi_cl_command *seen;

	if (profi_cl_is_closed())
		return;
	profi_cl_lock();
	seen = profi_handles_find(&profi_cl_state.shared, event);
	if (seen)
		seen->program_references += (uint32_t)change;
	if (seen && !seen->program_references)
		stop_sharing(profi_handles_take(&profi_cl_state.shared, event));
	profi_cl_unlock();
}
