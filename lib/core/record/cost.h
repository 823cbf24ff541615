/* SPDX-License-Identifier: MIT */
/*
 * What prof's work on a thread costs beyond the usual START and STOP. A random few of the stretches
 * of such work are timed, and each stands for those that were passed over before it.
 */
#ifndef PROFI_COST_H
#define PROFI_COST_H

#include "core/record/log.h"

/* The rare halves of the next two. Modules reach them through the table of calls. */
uint64_t profi_cost_start_timing(struct prof_impl_log *self);
void profi_cost_stop_timing(struct prof_impl_log *self, uint64_t start);

/* Whether the stretch that begins now is one to time. */
static inline bool profi_cost_is_due(struct prof_impl_log *self)
{
	return PROF_IMPL_UNLIKELY(profi_log_of(self)->cost.to_pass-- == 0);
}

#endif
