/* SPDX-License-Identifier: MIT */
/*
 * The state of the elected copy: commands that are waiting for their times.
 *
 * They are polled, since the callback of a failed command may never come. The lock is never held
 * around a call of OpenCL, whose callbacks may come back here with the runtime's own locks held.
 */
#ifndef PROFI_OPENCL_COMMAND_H
#define PROFI_OPENCL_COMMAND_H

#include <pthread.h>

#include "base/handles.h"
#include "core/state/lock.h"
#include "modules/opencl/module.h"

enum profi_cl_fate {
	PROFI_CL_PENDING,
	PROFI_CL_CHARGED,
	PROFI_CL_DROPPED,
};

struct profi_cl_command {
	struct profi_handle link;
	cl_event event; /* one reference is prof's, while the command is pending */
	cl_command_queue queue;
	prof_cl_span_t span; /* the innermost one around it, or the one that it ends */
	bool is_counted;     /* false for a span's marker, and for the kernels left to a span */

	/* Under the lock. */
	struct profi_cl_command *next;
	uint64_t serial;
	enum profi_cl_fate fate;
	prof_event_t name; /* 0 for a kernel left to a span */
	struct profi_ticket ticket;
	struct profi_device_work work;
	uint32_t program_references; /* above 0 while it is among the state's shared commands */

	/* For the thread that is collecting. */
	cl_int status;
	bool is_given_up; /* until the status changes */
	bool was_given_up;
};

struct profi_cl_state {
	pthread_mutex_t lock;
	pthread_mutex_t collecting; /* taken before the lock; only its holder removes commands */
	struct profi_cl_command *first, *last;
	size_t pending; /* with those that the collector has in hand */
	size_t polls_owed;
	uint64_t serial;
	struct profi_handles shared; /* events that the layer saw, and the program may yet track */
	prof_cl_span_t open_spans;   /* the latest first */
	pid_t pid;
	bool is_closed; /* OpenCL may be gone */
};

extern struct profi_cl_state profi_cl_state PROF_IMPL_HIDDEN;

/* For a signal handler that calls exit(), and must not wait for the thread that it interrupted. */
extern __thread volatile bool profi_cl_is_locking PROF_IMPL_HIDDEN;

static inline void profi_cl_lock(void)
{
	profi_cl_is_locking = true;
	pthread_mutex_lock(&profi_cl_state.lock);
}

static inline void profi_cl_unlock(void)
{
	pthread_mutex_unlock(&profi_cl_state.lock);
	profi_cl_is_locking = false;
}

static inline bool profi_cl_is_closed(void)
{
	return __atomic_load_n(&profi_cl_state.is_closed, __ATOMIC_ACQUIRE);
}

/* state.c. The start comes before the first use of the state for a command or a span. */
const cl_icd_dispatch *profi_cl(void);
void profi_cl_start(void);

/* track.c. A ticket that could not be opened gives -EAGAIN if nothing is to be recorded now. */
int profi_cl_open_ticket(const char *text, prof_event_t *name, struct profi_ticket *ticket);
int profi_cl_check_queue(prof_event_t name, cl_command_queue queue);
int profi_cl_track(const char *name, cl_event event, double flops, uint64_t bytes);
void profi_cl_observe(const char *name, cl_command_queue queue, cl_event event, uint64_t bytes,
		      bool is_kernel, bool is_shared);
void profi_cl_count_reference(cl_event event, int change);

/* command.c. The status of an event that cannot be asked is the error, which is below 0 too. */
int profi_cl_drop(prof_event_t name, const char *kind, int error, const char *why);
int profi_cl_drop_for_memory(prof_event_t name);
cl_int profi_cl_status(cl_event event);
bool profi_cl_time(cl_event event, cl_profiling_info which, uint64_t *ns);
void profi_cl_report_untimed(prof_event_t name, cl_int status);
void profi_cl_settle(struct profi_cl_command *command);

/* pending.c. Even if it fails, adding takes the draft's ticket and a reference to its event. */
int profi_cl_add(struct profi_cl_command *draft);
int profi_cl_drain(bool wait);
void profi_cl_collect(void);

/* span.c. A span is charged when all that entered it have left. Entering needs the lock. */
int profi_cl_span_begin(const char *name, cl_command_queue queue, prof_cl_span_t *span);
int profi_cl_span_end(prof_cl_span_t span, double flops);
bool profi_cl_has_span(cl_command_queue queue);
prof_cl_span_t profi_cl_span_enter(cl_command_queue queue);
void profi_cl_span_reach(prof_cl_span_t span, cl_event completed);
void profi_cl_span_leave(prof_cl_span_t span, const struct profi_device_work *counted);
void profi_cl_report_open_spans(void);

/* devices.c */
void profi_cl_name_device(cl_device_id device);

#endif
