/* SPDX-License-Identifier: MIT */
/* The calls of prof.h that ask for figures, or give those of a device, while the program runs. */
#ifndef PROFI_ANSWERS_H
#define PROFI_ANSWERS_H

#include <prof.h>

int profi_get_flops(prof_event_t event, double *flops);
int profi_zero_flops(prof_event_t event);
int profi_get_counter(prof_stage_t stage, prof_event_t event, const char *name, int64_t *value);
int profi_get_perf_info_sized(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
			      size_t size);
int profi_get_thread_info_sized(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
				size_t size);
int profi_get_stage_info_sized(prof_stage_t stage, struct prof_perf_info *info, size_t size);
int profi_walk_sized(prof_walk_fn visit, void *arg, size_t size);

int profi_device_record(const char *name, uint64_t start_ns, uint64_t end_ns, double flops,
			uint64_t bytes);
int profi_fence(void);

#endif
