/* SPDX-License-Identifier: MIT */
/*
 * For modules: a call that may overlap any other, and end on another thread. It is never open, so
 * nothing nests in it, it has no self time, and it takes none from the event that it began in.
 */
#ifndef PROFI_INTERVALS_H
#define PROFI_INTERVALS_H

#include <prof.h>

/* A module keeps it, and never looks inside. It is ABI. */
struct profi_interval {
	struct profi_log *log; /* NULL if the call is not recorded */
	struct profi_node *node;
	uint64_t start_ticks;
};

/* Each begin needs an end, until which the memory of the thread that began is kept. */
void profi_interval_begin(struct prof_impl_log *self, prof_event_t event,
			  struct profi_interval *interval);
void profi_interval_end(struct prof_impl_log *self, struct profi_interval *interval);

#endif
