/* SPDX-License-Identifier: MIT */
/*
 * The macros and inline calls of prof.h as real functions, for other languages: prof-ffi(7).
 * C and C++ programs use prof.h, which is faster and tells where a misuse was.
 */
#ifndef PROF_FFI_H
#define PROF_FFI_H

#include "prof.h"

#ifdef PROF_DISABLE
#define PROF_IMPL_RECORD(call) PROF_IMPL_STUB(void, call, )
#define PROF_IMPL_QUERY(call, output) PROF_IMPL_STUB(int, call, prof_impl_unsupported(output, size))
#else
/* NOLINTNEXTLINE(bugprone-macro-parentheses): this is part of a declaration */
#define PROF_IMPL_RECORD(call) void call;
#define PROF_IMPL_QUERY(call, output) /* prof.h has declared it */
#endif

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
/* NOLINTBEGIN(misc-unused-parameters) */

/* Each is the macro of the same name in capitals. */
PROF_IMPL_RECORD(prof_start(const char *name))
PROF_IMPL_RECORD(prof_stop(const char *name))
PROF_IMPL_RECORD(prof_event_start(prof_event_t event))
PROF_IMPL_RECORD(prof_event_stop(prof_event_t event))
PROF_IMPL_RECORD(prof_attr_begin(const char *key, const char *value))
PROF_IMPL_RECORD(prof_attr_end(const char *key))
PROF_IMPL_RECORD(prof_stage_push(const char *name))
PROF_IMPL_RECORD(prof_stage_pop(void))
PROF_IMPL_RECORD(prof_flops(double flops))
PROF_IMPL_RECORD(prof_bytes(int64_t bytes))

/* The size is that of struct prof_perf_info as the caller knows it. */
PROF_IMPL_QUERY(prof_get_perf_info_sized(prof_stage_t stage, prof_event_t event,
                                         struct prof_perf_info *info, size_t size), info)
PROF_IMPL_QUERY(prof_get_thread_info_sized(prof_stage_t stage, prof_event_t event,
                                           struct prof_perf_info *info, size_t size), info)
PROF_IMPL_QUERY(prof_get_stage_info_sized(prof_stage_t stage, struct prof_perf_info *info,
                                          size_t size), info)
PROF_IMPL_QUERY(prof_walk_sized(prof_walk_fn visit, void *arg, size_t size), PROF_IMPL_NULL)

/* NOLINTEND(misc-unused-parameters) */
/* clang-format on */
#pragma GCC diagnostic pop

#ifdef __cplusplus
}
#endif

#endif
