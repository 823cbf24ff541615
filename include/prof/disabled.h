/* SPDX-License-Identifier: MIT */
/* prof.h under PROF_DISABLE: everything compiles away, and no library is needed. */
#ifndef PROF_DISABLED_H
#define PROF_DISABLED_H

#include <errno.h>

#include "compiler.h"
#include "silent.h"

PROF_IMPL_INLINE int prof_impl_unsupported(void *output, size_t size)
{
	if (output)
		__builtin_memset(output, 0, size);
	return -ENOTSUP;
}

/* Defines a call that ignores its arguments. */
#define PROF_IMPL_STUB(type, call, result) \
	PROF_IMPL_INLINE type call         \
	{                                  \
		return result;             \
	}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */
PROF_IMPL_STUB(prof_event_t, prof_event(const char *name), 0)
PROF_IMPL_STUB(const char *, prof_event_name(prof_event_t event), "")
PROF_IMPL_STUB(prof_stage_t, prof_stage(const char *name), 0)
PROF_IMPL_STUB(prof_place_t, prof_get_place(void), 0)
PROF_IMPL_STUB(int, prof_set_place(prof_place_t place), 0)
PROF_IMPL_STUB(int, prof_span_begin(const char *name, prof_span_t *span),
               (prof_impl_unsupported(span, sizeof *span), 0))
PROF_IMPL_STUB(int, prof_span_end(prof_span_t *span), 0)
PROF_IMPL_STUB(int, prof_init(int *argc, char ***argv), 0)
PROF_IMPL_STUB(int, prof_finalize(void), 0)
PROF_IMPL_STUB(int, prof_set(const char *name, const char *value), 0)
PROF_IMPL_STUB(int, prof_pause(void), 0)
PROF_IMPL_STUB(int, prof_resume(void), 0)
PROF_IMPL_STUB(int, prof_reset(void), 0)
PROF_IMPL_STUB(int, prof_set_class(prof_event_t event, const char *class_name), 0)
PROF_IMPL_STUB(int, prof_switch_class(const char *pattern, int on), 0)
PROF_IMPL_STUB(int, prof_switch_events(const char *pattern, int on), 0)
PROF_IMPL_STUB(int, prof_zero_flops(prof_event_t event), 0)
PROF_IMPL_STUB(int, prof_device_record(const char *name, uint64_t start_ns, uint64_t end_ns,
                                       double flops, uint64_t bytes), 0)
PROF_IMPL_STUB(int, prof_fence(void), 0)
PROF_IMPL_STUB(int, prof_report(const char *outputs), 0)
PROF_IMPL_STUB(int, prof_set_metadata(const char *key, const char *value), 0)
PROF_IMPL_STUB(int, prof_trace_objects(uint64_t first, uint64_t second, uint64_t third), 0)
PROF_IMPL_STUB(int, prof_set_gauge(const char *name, double value), 0)
PROF_IMPL_STUB(int, prof_mark_thread(unsigned marks), 0)
PROF_IMPL_STUB(int, prof_unsubscribe(uint64_t id), 0)
PROF_IMPL_STUB(int, prof_subscribe(const struct prof_hooks *hooks, uint64_t *id),
               (prof_impl_unsupported(id, sizeof *id), 0))
PROF_IMPL_STUB(int, prof_walk(prof_walk_fn visit, void *arg), -ENOTSUP)
PROF_IMPL_STUB(int, prof_get_flops(prof_event_t event, double *flops),
               prof_impl_unsupported(flops, sizeof *flops))
PROF_IMPL_STUB(int, prof_get_perf_info(prof_stage_t stage, prof_event_t event,
                                       struct prof_perf_info *info),
               prof_impl_unsupported(info, sizeof *info))
PROF_IMPL_STUB(int, prof_get_thread_info(prof_stage_t stage, prof_event_t event,
                                         struct prof_perf_info *info),
               prof_impl_unsupported(info, sizeof *info))
PROF_IMPL_STUB(int, prof_get_stage_info(prof_stage_t stage, struct prof_perf_info *info),
               prof_impl_unsupported(info, sizeof *info))
PROF_IMPL_STUB(int, prof_get_counter(prof_stage_t stage, prof_event_t event, const char *name,
                                     int64_t *value),
               prof_impl_unsupported(value, sizeof *value))
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
/* clang-format on */
#pragma GCC diagnostic pop

#endif
