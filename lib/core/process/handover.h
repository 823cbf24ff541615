/* SPDX-License-Identifier: MIT */
/* The calls of prof.h with which threads hand work, or a call, to each other. */
#ifndef PROFI_HANDOVER_H
#define PROFI_HANDOVER_H

#include <prof.h>

/* Neither starts prof, unless there is a place to go to. */
prof_place_t profi_get_place(void);
int profi_set_place(prof_place_t id);

int profi_span_begin(const char *name, prof_span_t *span);
int profi_span_end(prof_span_t *span);

/* What a module has seen a span do. The events that were open meanwhile have the work already. */
struct profi_span_work {
	double flops;
	uint64_t bytes;
	uint64_t reentries;
};

int profi_span_end_with(prof_span_t *span, const struct profi_span_work *work);

#endif
