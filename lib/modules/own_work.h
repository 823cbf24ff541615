/* SPDX-License-Identifier: MIT */
/* Counting a block of a module's code as prof's overhead, by profi_cost_begin(). */
#ifndef PROFI_OWN_WORK_H
#define PROFI_OWN_WORK_H

#include "core/process/calls.h"

struct profi_own_work {
	struct prof_impl_log *log; /* may be NULL */
	uint64_t begun;            /* 0 unless the block is being timed */
};

/*
 * The way from the runtime to a block and back cannot be timed. In every module it takes about as
 * long as a reading of the clock, so one is timed in its place.
 */
static inline struct profi_own_work *profi_own_work_begin(struct profi_own_work *work)
{
	if (!work)
		return NULL;
	work->begun = profi_cost_begin(work->log);
	if (PROF_IMPL_UNLIKELY(work->begun))
		profi_core()->read_clock();
	return work;
}

static inline void profi_own_work_end(struct profi_own_work *const *work)
{
	if (*work && PROF_IMPL_UNLIKELY((*work)->begun)) {
		profi_cost_end((*work)->log, (*work)->begun);
		(*work)->begun = 0;
	}
}

/* Counts the rest of the block. The second is for one whose callees use PROFI_APART, or NULL. */
#define PROFI_OWN_WORK(log) PROFI_OWN_WORK_IN((&(struct profi_own_work){log, 0}))
#define PROFI_OWN_WORK_IN(work)                     \
	__attribute__((cleanup(profi_own_work_end), \
		       unused)) struct profi_own_work *const own_work = profi_own_work_begin(work)

/* Only inside such a block: leaves out a START, STOP or change of place, which the core counts. */
#define PROFI_APART(work, ...)                                \
	do {                                                  \
		struct profi_own_work *const around = (work); \
                                                              \
		profi_own_work_end(&around);                  \
		__VA_ARGS__;                                  \
		profi_own_work_begin(around);                 \
	} while (0)

#endif
