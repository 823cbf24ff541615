/* SPDX-License-Identifier: MIT */
/* Answers while the program runs. */
#ifndef PROFI_QUERY_H
#define PROFI_QUERY_H

#include <prof.h>

#include "profile/profile.h"

/* Fills a row, which the caller frees whatever the result. The caller holds a guard. */
int profi_ask_event(prof_stage_t stage, prof_event_t event, struct profi_row *answer);

int profi_get_flops(prof_event_t event, double *flops);
int profi_zero_flops(prof_event_t event);
int profi_get_counter(prof_stage_t stage, prof_event_t event, const char *name, int64_t *value);
int profi_get_perf_info(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
			size_t size);
int profi_get_thread_info(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
			  size_t size);
int profi_get_stage_info(prof_stage_t stage, struct prof_perf_info *info, size_t size);
int profi_walk(prof_walk_fn visit, void *arg, size_t size);

#endif
