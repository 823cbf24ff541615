/* SPDX-License-Identifier: MIT */
/* The time between two markers, less that of the work which is counted inside it. */
#include "modules/opencl/command.h"

#include <stdio.h>
#include <unistd.h>

struct prof_impl_cl_span {
	cl_command_queue queue;
	cl_event begin;
	prof_cl_span_t outer;
	prof_event_t name;
	struct profi_ticket ticket;

	/* Under the lock. */
	prof_cl_span_t next_open;
	cl_event end;
	double flops;
	uint64_t inner_ns;
	uint64_t reached_ns; /* the latest end of a command that entered it */
	size_t entered;      /* the work inside it, and one for its own end */
	bool is_dropped;
};

static prof_cl_span_t innermost(cl_command_queue queue)
{
	prof_cl_span_t span = profi_cl_state.open_spans;

	while (span && span->queue != queue)
		span = span->next_open;
	return span;
}

bool profi_cl_has_span(cl_command_queue queue)
{
	bool has_span;

	profi_cl_lock();
	has_span = (queue ? innermost(queue) : profi_cl_state.open_spans) != NULL;
	profi_cl_unlock();
	return has_span;
}

prof_cl_span_t profi_cl_span_enter(cl_command_queue queue)
{
	prof_cl_span_t span = innermost(queue);

	if (span)
		span->entered++;
	return span;
}

void profi_cl_span_reach(prof_cl_span_t span, cl_event completed)
{
	uint64_t ns;

	if (!profi_cl_time(completed, CL_PROFILING_COMMAND_END, &ns))
		return;
	profi_cl_lock();
	span->reached_ns = profi_max(span->reached_ns, ns);
	profi_cl_unlock();
}

/* Intel's GPU driver may stamp a marker before the commands in front of it have ended. */
static bool read_end(prof_cl_span_t span, uint64_t *ns)
{
	uint64_t reached_ns;
	cl_event end;

	profi_cl_lock();
	end = span->end;
	reached_ns = span->reached_ns;
	profi_cl_unlock();
	if (!end || !profi_cl_time(end, CL_PROFILING_COMMAND_END, ns))
		return false;
	*ns = profi_max(*ns, reached_ns);
	return true;
}

/* Work may be tracked inside a span, and yet have run before or after it. It has ended by now. */
static uint64_t overlap_ns(prof_cl_span_t span, const struct profi_device_work *work)
{
	uint64_t from, to;

	if (!profi_cl_time(span->begin, CL_PROFILING_COMMAND_END, &from))
		return 0;
	if (!read_end(span, &to) || to > work->end_ns)
		to = work->end_ns;
	return profi_since(to, profi_max(from, work->start_ns));
}

/* Gives the whole of the span, which is what the one around it must leave out. */
static bool charge(prof_cl_span_t span, struct profi_device_work *whole)
{
	struct profi_device_work own;

	if (!profi_cl_time(span->begin, CL_PROFILING_COMMAND_END, &whole->start_ns) ||
	    !read_end(span, &whole->end_ns)) {
		cl_int status = profi_cl_status(span->begin);

		profi_cl_report_untimed(span->name,
					status < 0 ? status : profi_cl_status(span->end));
		return false;
	}
	own = *whole;
	own.flops = span->flops;
	own.queue = span->queue;
	if (!profi_cl_time(span->begin, CL_PROFILING_COMMAND_QUEUED, &own.queued_ns))
		own.queued_ns = own.start_ns;
	/* Commands that ran side by side may add up to more than the span. */
	if (own.end_ns >= own.start_ns)
		own.end_ns -= profi_min(span->inner_ns, own.end_ns - own.start_ns);
	return profi_core()->device_charge(&span->ticket, &own) == 0;
}

static void finish(prof_cl_span_t span)
{
	struct profi_device_work whole = {0};
	bool is_charged = !span->is_dropped && charge(span, &whole);

	if (!is_charged && span->outer) {
		/* What was inside it has been counted all the same. */
		profi_cl_lock();
		span->outer->inner_ns += span->inner_ns;
		profi_cl_unlock();
	}
	profi_cl_span_leave(span->outer, is_charged ? &whole : NULL);
	profi_cl()->clReleaseEvent(span->begin);
	if (span->end)
		profi_cl()->clReleaseEvent(span->end);
	profi_core()->ticket_close(&span->ticket);
	free(span);
}

void profi_cl_span_leave(prof_cl_span_t span, const struct profi_device_work *counted)
{
	uint64_t ns;
	bool is_last;

	if (!span)
		return;
	ns = counted ? overlap_ns(span, counted) : 0;
	profi_cl_lock();
	span->inner_ns += ns;
	is_last = --span->entered == 0;
	profi_cl_unlock();
	if (is_last)
		finish(span);
}

static int enqueue_marker(prof_cl_span_t span, cl_event *marker)
{
	cl_int result = profi_cl()->clEnqueueMarkerWithWaitList(span->queue, 0, NULL, marker);
	char why[96];

	if (result == CL_SUCCESS)
		return 0;
	(void)snprintf(why, sizeof why,
		       "OpenCL refused a marker with error %d; the span is dropped", result);
	return profi_cl_drop(span->name, PROFI_DEVICE_FAILED, -EIO, why);
}

static int open_span(const struct prof_impl_cl_span *draft, prof_cl_span_t *result)
{
	prof_cl_span_t span = malloc(sizeof *span);
	int error;

	if (!span)
		return profi_cl_drop_for_memory(draft->name);
	*span = *draft;
	error = enqueue_marker(span, &span->begin);
	if (error) {
		free(span);
		return error;
	}
	/* The timeline sets a queue's clock by tickets that are younger than their commands. */
	profi_core()->ticket_close(&span->ticket);
	profi_core()->device_open(profi_self(), span->name, &span->ticket);
	profi_cl_lock();
	span->outer = profi_cl_span_enter(span->queue);
	span->next_open = profi_cl_state.open_spans;
	profi_cl_state.open_spans = span;
	profi_cl_unlock();
	*result = span;
	return 0;
}

int profi_cl_span_begin(const char *name, cl_command_queue queue, prof_cl_span_t *span)
{
	PROFI_OWN_WORK(profi_self());
	struct prof_impl_cl_span draft = {.queue = queue, .entered = 1};
	int error;

	if (span)
		*span = NULL;
	error = profi_cl_open_ticket(name, &draft.name, &draft.ticket);
	if (error)
		return error == -EAGAIN ? 0 : error;
	if (span)
		error = profi_cl_check_queue(draft.name, queue);
	else
		error = profi_cl_drop(draft.name, PROFI_DEVICE_UNTIMED, -EINVAL,
				      "the place for the span is NULL; it is dropped");
	if (span && !error)
		error = open_span(&draft, span);
	if (error)
		profi_core()->ticket_close(&draft.ticket);
	return error;
}

/* False if it is not open. The span is not read, as one that was ended before may be gone. */
static bool take_from_open(prof_cl_span_t span)
{
	prof_cl_span_t *place = &profi_cl_state.open_spans;
	bool is_open;

	profi_cl_lock();
	while (*place && *place != span)
		place = &(*place)->next_open;
	is_open = *place != NULL;
	if (is_open)
		*place = (*place)->next_open;
	profi_cl_unlock();
	return is_open;
}

int profi_cl_span_end(prof_cl_span_t span, double flops)
{
	PROFI_OWN_WORK(profi_self());
	struct profi_cl_command marker = {.span = span};
	int error;

	if (profi_cl_is_closed())
		return -ESHUTDOWN;
	/* In the child of a fork, the parent's spans are not open. */
	if (profi_cl_state.pid != getpid() || !take_from_open(span))
		return -EINVAL;
	marker.name = span->name;
	marker.queue = span->queue;
	error = enqueue_marker(span, &marker.event);
	if (!error) {
		profi_cl_lock();
		span->end = marker.event;
		span->flops = flops;
		profi_cl_unlock();
		profi_cl()->clRetainEvent(marker.event);
		error = profi_cl_add(&marker);
	}
	if (error) {
		span->is_dropped = true;
		profi_cl_span_leave(span, NULL);
	}
	return error;
}

void profi_cl_report_open_spans(void)
{
	profi_cl_lock();
	for (prof_cl_span_t span = profi_cl_state.open_spans; span; span = span->next_open)
		profi_cl_drop(span->name, PROFI_DEVICE_UNFINISHED, 0,
			      "the span was never ended; it is dropped");
	profi_cl_unlock();
}
