/* SPDX-License-Identifier: MIT */
#include "core/process/children.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/process/streams.h"
#include "core/outputs/outputs.h"
#include "core/state/job.h"
#include "core/state/problems.h"

#define WHY                                                                                    \
	"forked children recorded and have left no report yet, so their work is missing; one " \
	"that "                                                                                \
	"ends in _exit or exec can call prof_finalize first, or use PROF_LIVE"

/* Shared by the process that loaded prof and all its descendants. NULL until it forks. */
static uint64_t *silent_children;
static pid_t first_pid;
static bool has_forked;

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

	PROF_IMPL_STORE(has_forked, true);
	if (PROFI_LOAD(silent_children))
		return;
	page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (page != MAP_FAILED && !__atomic_compare_exchange_n(&silent_children, &none, page, false,
							       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		munmap(page, sizeof *page);
}

static void load(void)
{
	first_pid = getpid();
	pthread_atfork(before_fork, NULL, NULL);
}

static void after_fork(void)
{
	has_forked = false;
	state = silent_children ? IDLE : NOT_A_CHILD;
}

static void child_starts(void)
{
	__typeof__(state) idle = IDLE;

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

	/* The first process speaks for all, unless it has gone, as it does for a daemon. */
	if (!count || (profi_registry.forked && (!has_forked || kill(first_pid, 0) == 0)))
		return 0;
	return PROFI_LOAD(*count) - (PROFI_LOAD(state) == SILENT);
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
	.child_starts = child_starts,
	.collect = collect,
	.finish = finish,
};
