/* SPDX-License-Identifier: MIT */
#include "core/process/children.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/mman.h>

#include "base/guard.h"
#include "base/streams.h"
#include "core/outputs/outputs.h"
#include "core/state/job.h"
#include "core/state/problems.h"

#define WHY                                                                                     \
	"forked children recorded and have left no report, so their work is missing; one that " \
	"ends in _exit or exec can call prof_finalize first, or use PROF_LIVE"

/* Shared by the process that loaded prof and all its descendants. NULL until it forks. */
static uint64_t *silent_children;

static enum {
	NOT_A_CHILD,
	IDLE,
	SILENT,
	REPORTED,
} state;

static void before_fork(void)
{
	PROFI_KEEP_ERRNO();
	uint64_t *page, *none = NULL;

	if (PROFI_LOAD(silent_children))
		return;
	page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (page != MAP_FAILED && !__atomic_compare_exchange_n(&silent_children, &none, page, false,
							       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		munmap(page, sizeof *page);
}

static void load(void)
{
	pthread_atfork(before_fork, NULL, NULL);
}

static void after_fork(void)
{
	state = silent_children ? IDLE : NOT_A_CHILD;
}

static void catch_up(struct profi_log *log)
{
	__typeof__(state) idle = IDLE;

	(void)log;
	if (PROFI_LOAD(state) == IDLE &&
	    __atomic_compare_exchange_n(&state, &idle, SILENT, false, __ATOMIC_ACQ_REL,
					__ATOMIC_ACQUIRE))
		__atomic_fetch_add(silent_children, 1, __ATOMIC_RELAXED);
}

void profi_children_note_report(void)
{
	if (PROFI_LOAD(state) != NOT_A_CHILD &&
	    __atomic_exchange_n(&state, REPORTED, __ATOMIC_ACQ_REL) == SILENT)
		__atomic_fetch_sub(silent_children, 1, __ATOMIC_RELAXED);
}

static uint64_t count_silent(void)
{
	const uint64_t *count = PROFI_LOAD(silent_children);

	return count && !profi_registry.forked ? PROFI_LOAD(*count) : 0;
}

static int collect(struct profi_profile *profile)
{
	uint64_t count = count_silent();

	return count ? profi_profile_add_problem(profile, PROFI_UNCOUNTED, "fork", WHY, count) : 0;
}

/* After a merge, rank 0 has said so. */
static void finish(void)
{
	uint64_t count = count_silent();

	if (count && profi_job.phase != PROFI_JOB_MERGED && profi_outputs_targets(NULL))
		profi_warn(PROFI_UNCOUNTED " \"fork\": %" PRIu64 " " WHY, count);
}

const struct profi_observer profi_children_observer = {
	.load = load,
	.after_fork = after_fork,
	.catch_up = catch_up,
	.collect = collect,
	.finish = finish,
};
