/* SPDX-License-Identifier: MIT */
/*
 * Counters that only go up, read at the begin and the end of each call. This is a subscriber like
 * any other; a module's source does the reading.
 */
#ifndef PROFI_COUNTERS_H
#define PROFI_COUNTERS_H

#include "core/state/problems.h"

#define PROFI_COUNTER_BACKWARDS PROFI_PROBLEM_KIND("counter_backwards")

/* The last two calls are made on the thread concerned. */
struct profi_counter_source {
	/* As an observer's, and may be NULL. The lists are those of profi_counters_start(). */
	bool (*prepare)(const char *list, const char *flops);

	/*
	 * Once, at the start of prof, and only if counters were asked for. It is given their names,
	 * which last. prof's lock is held, and prof cannot record yet.
	 */
	void (*start)(const char *const *names, unsigned count);

	/*
	 * Gives a bit for each value that it read. *state is the thread's own, NULL at first. It
	 * says why a bit is missing with profi_counter_unavailable(). Its callers restore errno.
	 */
	uint32_t (*read)(void **state, int64_t *values);

	/* When a thread that has a state exits. In the child of a fork, states are only forgotten.
	 */
	void (*finish)(void *state);
};

/* The build gives exactly one, which PAPI's feature starts. */
extern const struct profi_counter_source profi_counter_source PROF_IMPL_HIDDEN;

/* For the source: a problem, which names the counter and gives the reason. */
void profi_counter_unavailable(unsigned counter, const char *why);

/* NULL if a setting's list of counters is good, or else what is wrong with it. */
const char *profi_counters_check(const char *list);

/* As an observer is configured. The second list is empty, or names the counter of flops. */
void profi_counters_start(const char *list, const char *flops);

#endif
