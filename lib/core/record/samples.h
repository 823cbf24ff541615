/* SPDX-License-Identifier: MIT */
/* Sampling the lengths of MPI calls that may wait, for profile/waits.c. On the log's thread. */
#ifndef PROFI_SAMPLES_H
#define PROFI_SAMPLES_H

#include "core/log/log.h"

/* counts.c. For the first call of a kind, one of another kind than the last, and one that is
 * sampled. */
void profi_sample_slowly(struct profi_log *log, struct profi_counts *counts, uint32_t role,
			 uint32_t size_class, uint64_t ticks);

static inline void profi_sample_call(struct profi_log *log, struct profi_counts *counts,
				     const struct profi_charges *charges, uint64_t ticks)
{
	struct profi_wait_log *latest = counts->latest_sampling;
	uint32_t size_class = profi_size_class(charges->role_bytes);

	if (PROF_IMPL_UNLIKELY(!latest || latest->sample.role != charges->role ||
			       latest->sample.size_class != size_class ||
			       latest->sample.calls == latest->next_call)) {
		profi_sample_slowly(log, counts, charges->role, size_class, ticks);
		return;
	}
	prof_impl_add(&latest->sample.calls, 1);
	prof_impl_add(&latest->sample.time, ticks);
}

/* The numbers of the calls to sample depend on nothing else, so all ranks choose the same ones. */
static inline void profi_wait_log_restart(struct profi_wait_log *sampling)
{
	sampling->next_call = sampling->sample.calls = sampling->sample.time = 0;
	for (int i = 0; i < PROFI_SAMPLED_CALLS; i++)
		sampling->sample.lengths[i] = PROFI_NOT_SAMPLED;
}

#endif
