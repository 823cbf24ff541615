/* SPDX-License-Identifier: MIT */
/*
 * prof: time, flops and traffic by stage and event. The manual begins at prof(7).
 *
 * Calls that return int give 0 or a negative errno value. Nothing here changes errno.
 */
#ifndef PROF_H
#define PROF_H

#include <stddef.h>
#include <stdint.h>

#define PROF_VERSION "0.2.0"
#define PROF_IMPL_RELEASE 2000 /* the same, as 1000000 * major + 1000 * minor + patch */

/* Handles are positive, and mean the same on every thread and in every shared object. */
typedef int32_t prof_event_t;
typedef int32_t prof_stage_t;
typedef int32_t prof_place_t; /* 0 is none */

/* A call that has begun, and that any thread may end. Its members are prof's own. */
typedef struct {
	uint64_t prof_impl_start;
	prof_place_t prof_impl_place;
} prof_span_t;

#define PROF_STAGE_CURRENT (-1) /* the calling thread's stage */
#define PROF_STAGE_ALL (-2)     /* the sum over stages */

/* Bits of prof_perf_info.flags. */
#define PROF_INFO_ESTIMATED 1U /* a figure is an estimate */
#define PROF_INFO_OPEN 2U      /* a call has not finished */
#define PROF_INFO_MISUSED 4U   /* the STARTs and STOPs of this name did not match */
#define PROF_INFO_TORN 8U      /* read in mid-update: the figures may disagree by a call */
#define PROF_INFO_BOUNDED 16U  /* wall_s may be over 10% more, so rates may be less */
#define PROF_INFO_PARTIAL 32U  /* it lacks the work of a parallel region that prof could not see */

/* Times are in seconds; a figure that needs a call is NaN without one. Grows at the end only. */
struct prof_perf_info {
	uint64_t flags;
	uint64_t ranks;
	uint64_t threads;
	uint64_t calls;
	uint64_t reentries;
	double time_s; /* inclusive, summed over threads */
	double self_s; /* less nested events; of a stage, the time outside any event */
	double max_thread_s;
	double min_thread_s;
	double min_s;
	double max_s;
	double stddev_s;
	double p50_s;
	double p90_s;
	double p99_s;
	double flops;
	double flops_stddev;
	uint64_t bytes;
	uint64_t messages_sent;
	uint64_t bytes_sent;
	uint64_t messages_received;
	uint64_t bytes_received;
	uint64_t reductions;
	uint64_t device_calls;
	double device_time_s;
	double device_flops;
	uint64_t collectives; /* reductions among them */
	uint64_t collective_bytes;
	uint64_t rma_calls;
	uint64_t rma_bytes;
	uint64_t io_bytes_read;
	uint64_t io_bytes_written;
	double mpi_time_s;
	double min_rank_s; /* a rank's time is its wall time */
	double mean_rank_s;
	double max_rank_s;
	double imbalance; /* max_rank_s / mean_rank_s */
	uint64_t slowest_rank;
	double device_queued_s; /* from the enqueue to the start */
	uint64_t device_bytes;
	double device_transfer_s; /* the part of device_time_s that moved device_bytes */
	double memory_peak_bytes; /* resident bytes; both are NaN without PROF_MEMORY */
	double memory_growth_bytes;
	uint64_t untimed_calls; /* under a budget; their time is an estimate */
	double time_error_s;    /* half the width of a 95% interval about time_s */
	double wall_s;     /* in which at least one thread was in it; over ranks, the longest */
	double mpi_wait_s; /* the part of mpi_time_s in which another rank was late; an estimate */
};

/* Bits for prof_mark_thread(). */
#define PROF_THREAD_WORKER 1U
#define PROF_THREAD_THROTTLED 2U

/* Gets one row of prof_walk(). Any result but 0 ends the walk, which returns it. */
typedef int (*prof_walk_fn)(const char *stage, const char *name, const struct prof_perf_info *info,
			    void *arg);

#define PROF_HOOK_VERSION 1

/* What a hook is told. It lasts for the callback; the two names last for the process. */
struct prof_hook_info {
	uint32_t size;
	uint32_t version;
	prof_event_t event; /* 0 in a stage callback */
	prof_stage_t stage; /* where the event started, or the stage now entered */
	const char *name;   /* NULL in a stage callback */
	const char *stage_name;
	uint64_t thread; /* 0 is the main thread; the others count up as they first record */
	uint64_t *slot;  /* 0 at begin; end finds what begin left. NULL in a stage callback */
};

typedef void (*prof_hook_fn)(const struct prof_hook_info *info, void *arg);

struct prof_hooks {
	size_t size; /* sizeof(struct prof_hooks) */
	void *arg;
	prof_hook_fn begin; /* each of the three may be NULL */
	prof_hook_fn end;
	prof_hook_fn stage;
};

#ifdef PROF_DISABLE
#include "prof/disabled.h"
#else
#include "prof/inline.h"

#ifdef __cplusplus
extern "C" {
#endif

/* prof_event(3), PROF_STAGE_PUSH(3): find or register. A name that is refused gives 0. */
prof_event_t prof_event(const char *name);
const char *prof_event_name(prof_event_t event);
prof_stage_t prof_stage(const char *name);

/* prof_set_place(3) */
prof_place_t prof_get_place(void);
int prof_set_place(prof_place_t place);

/* prof_span_begin(3) */
int prof_span_begin(const char *name, prof_span_t *span);
int prof_span_end(prof_span_t *span);

/* prof_init(3) */
int prof_init(int *argc, char ***argv);
int prof_finalize(void);
int prof_set(const char *name, const char *value);

/* prof_pause(3) */
int prof_pause(void);
int prof_resume(void);
int prof_reset(void);

/* prof_switch_events(3) */
int prof_set_class(prof_event_t event, const char *class_name);
int prof_switch_class(const char *pattern, int on);
int prof_switch_events(const char *pattern, int on);

/* prof_get_flops(3) */
int prof_get_flops(prof_event_t event, double *flops);
int prof_zero_flops(prof_event_t event);

/* prof_get_perf_info(3) */
PROF_IMPL_INLINE int prof_get_perf_info(prof_stage_t stage, prof_event_t event,
					struct prof_perf_info *info)
{
	return prof_get_perf_info_sized(stage, event, info, sizeof *info);
}

PROF_IMPL_INLINE int prof_get_thread_info(prof_stage_t stage, prof_event_t event,
					  struct prof_perf_info *info)
{
	return prof_get_thread_info_sized(stage, event, info, sizeof *info);
}

PROF_IMPL_INLINE int prof_get_stage_info(prof_stage_t stage, struct prof_perf_info *info)
{
	return prof_get_stage_info_sized(stage, info, sizeof *info);
}

PROF_IMPL_INLINE int prof_walk(prof_walk_fn visit, void *arg)
{
	return prof_walk_sized(visit, arg, sizeof(struct prof_perf_info));
}

int prof_get_counter(prof_stage_t stage, prof_event_t event, const char *name, int64_t *value);

/* prof_device_record(3) */
int prof_device_record(const char *name, uint64_t start_ns, uint64_t end_ns, double flops,
		       uint64_t bytes);
int prof_fence(void);

/* prof_report(3) */
int prof_report(const char *outputs);
int prof_set_metadata(const char *key, const char *value);

/* prof_subscribe(3) */
int prof_subscribe(const struct prof_hooks *hooks, uint64_t *id);
int prof_unsubscribe(uint64_t id);

/* prof_trace_objects(3) */
int prof_trace_objects(uint64_t first, uint64_t second, uint64_t third);

/* prof_set_gauge(3) */
int prof_set_gauge(const char *name, double value);
int prof_mark_thread(unsigned marks);

#ifdef __cplusplus
}
#endif

#ifdef PROF_IMPL_FOR_GPU
#include "prof/silent.h"
#else

/* PROF_START(3) */
#define PROF_START(name) PROF_IMPL_RUN((void)PROF_IMPL_AT_SITE(prof_impl_start, name))
#define PROF_STOP(name) PROF_IMPL_RUN(PROF_IMPL_AT_SITE(prof_impl_stop, name))
#define PROF_SCOPE(name) PROF_IMPL_SCOPE(PROF_IMPL_AT_SITE(prof_impl_start, name))
#define PROF_FUNCTION() PROF_IMPL_SCOPE(PROF_IMPL_AT_FIXED_SITE(prof_impl_start, __func__))

/* prof_event(3) */
#define PROF_EVENT_START(event) PROF_IMPL_RUN(prof_impl_event_start(event, __FILE__, __LINE__))
#define PROF_EVENT_STOP(event) PROF_IMPL_RUN(prof_impl_event_stop(event, __FILE__, __LINE__))

/* PROF_ATTR_BEGIN(3): an event named key=value */
#define PROF_ATTR_BEGIN(key, value)                                                              \
	PROF_IMPL_RUN(prof_impl_attr_begin(PROF_IMPL_TEXT(key), PROF_IMPL_TEXT(value), __FILE__, \
					   __LINE__))
#define PROF_ATTR_END(key) \
	PROF_IMPL_RUN(prof_impl_attr_end(PROF_IMPL_TEXT(key), __FILE__, __LINE__))

/* PROF_STAGE_PUSH(3) */
#define PROF_STAGE_PUSH(name) \
	PROF_IMPL_RUN(prof_impl_stage_push(PROF_IMPL_TEXT(name), __FILE__, __LINE__))
#define PROF_STAGE_POP() PROF_IMPL_RUN(prof_impl_stage_pop(__FILE__, __LINE__))

/* PROF_FLOPS(3) */
#define PROF_FLOPS(n) \
	PROF_IMPL_RUN(prof_impl_flops(PROF_IMPL_NUMBER(double, n), __FILE__, __LINE__))
#define PROF_BYTES(n) PROF_IMPL_RUN(prof_impl_bytes(PROF_IMPL_BYTE_COUNT(n), __FILE__, __LINE__))

#endif

/* A PETSc program may name no call of MPI, and then nothing else would draw the wrappers in. */
#if defined(PETSC_VERSION_MAJOR) && defined(MPI_VERSION)
__attribute__((used)) static int (*const prof_impl_mpi_init)(int *, char ***) = MPI_Init;
#endif

#endif /* PROF_DISABLE */
#endif /* PROF_H */
