/* SPDX-License-Identifier: MIT */
/* The figures of one event or stage. prof has started, and the caller holds a guard. */
#ifndef PROFI_QUERY_H
#define PROFI_QUERY_H

#include <prof.h>

#include "profile/profile.h"

enum profi_subject {
	PROFI_ASK_EVENT,
	PROFI_ASK_EVENT_ON_THIS_THREAD,
	PROFI_ASK_STAGE,
};

/* Fills a row, which the caller frees whatever the result. */
int profi_query(enum profi_subject subject, prof_stage_t stage, prof_event_t event,
		struct profi_row *answer);

/* NULL for all stages, or a handle that is none. */
const char *profi_query_stage_name(prof_stage_t stage);

/* A counter, or a metric that is a count, by its name. */
int profi_query_count(prof_stage_t stage, prof_event_t event, const char *name, uint64_t *count);

int profi_query_zero_flops(prof_event_t event);

#endif
