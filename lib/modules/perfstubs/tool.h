/* SPDX-License-Identifier: MIT */
/* The functions that a client of PerfStubs looks up. It goes without those that are missing. */
#ifndef PROFI_PERFSTUBS_TOOL_H
#define PROFI_PERFSTUBS_TOOL_H

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(default)

void ps_tool_initialize(void);
void ps_tool_finalize(void);
void ps_tool_register_thread(void);
void ps_tool_dump_data(void);
void ps_tool_pause_measurement(void);
void ps_tool_resume_measurement(void);

void *ps_tool_timer_create(const char *name);
void ps_tool_timer_start(void *timer);
void ps_tool_timer_stop(void *timer);
void ps_tool_start_string(const char *name);
void ps_tool_stop_string(const char *name);
void ps_tool_stop_current(void);
void ps_tool_dynamic_phase_start(const char *name, int iteration);
void ps_tool_dynamic_phase_stop(const char *name, int iteration);

void *ps_tool_create_counter(const char *name);
void ps_tool_sample_counter(void *handle, double value);
void ps_tool_set_parameter(const char *name, int64_t value);
void ps_tool_set_metadata(const char *key, const char *value);

#pragma GCC visibility pop

extern bool profi_perfstubs_is_paused;

/* values.c. The call also draws that file from the archive. */
void profi_perfstubs_observe(void);

#endif
