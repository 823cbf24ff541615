/* SPDX-License-Identifier: MIT */
/*
 * Counters that only go up, read at the begin and the end of each call. This is a subscriber like
 * any other; a source that is built into the archive does the reading.
 */
#ifndef PROFI_COUNTERS_H
#define PROFI_COUNTERS_H

#include "core/snapshot/read_log.h"

/* The build gives exactly one definition. The last two calls are made on the thread concerned. */
struct profi_counter_source {
	/* Does what profi_counters_prepare() says, and may be NULL. */
	bool (*prepare)(void);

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

extern const struct profi_counter_source profi_counter_source PROF_IMPL_HIDDEN;

/* For the source: a problem, which names the counter and gives the reason. */
void profi_counter_unavailable(unsigned counter, const char *why);

/* NULL if a setting's list of counters is good, or else what is wrong with it. */
const char *profi_counters_check(const char *list);

/*
 * On each thread that is about to start prof, without the lock: for work that needs the loader,
 * under whose lock a constructor may be waiting for prof. False if called from inside that work.
 */
bool profi_counters_prepare(void);

/* At the start, with the lock. */
void profi_counters_start(void);

/* The counter that gives the flops, in place of PROF_FLOPS, or NULL. */
const char *profi_counters_flops_source(void);

/* Right after a reset, on the thread that made it: its open calls count from here. */
void profi_counters_reset(void);

/* Each on the log's own thread: after a reset, at its exit, and in the child of a fork. */
void profi_counters_restart(struct profi_log *log);
void profi_counters_finish(struct profi_log *log);
void profi_counters_forget(struct profi_log *log);

/* Takes the reading at which the calling thread's open calls are cut. The log may be NULL. */
void profi_counters_cut(struct profi_log *log);

/* The rest needs the lock. */
unsigned profi_counter_count(void);
const char *profi_counter_name(unsigned counter);

/* What a node has for one counter; with is_cut, its open call too if that could be read. */
struct profi_counter_sum profi_counter_of(const struct profi_view *view,
					  const struct profi_log *log,
					  const struct profi_node *node, unsigned counter,
					  bool is_cut);

/* The flops of a node's open call up to the cut, if they come from a counter. */
double profi_counters_open_flops(const struct profi_log *log, const struct profi_node *node);

#endif
