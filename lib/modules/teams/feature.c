/* SPDX-License-Identifier: MIT */
/* When the module looks for regions, and saying so when a worker is in one that it has not seen. */
#include "base/guard.h"
#include "core/record/guests.h"
#include "modules/teams/module.h"
#include "modules/teams/runtimes.h"

enum {
	MAX_THREADS_LOOKED_UP = 256
};

static bool is_left_to_tool, has_said_so;

static void leave_to_tool(void)
{
	PROF_IMPL_STORE(is_left_to_tool, true);
}

/* An outermost event that the worker times too is inside the region, and lacks nothing. */
static bool is_main_thread_in_event_around(const struct profi_log *worker)
{
	const struct profi_node *node = profi_top(profi_registry.main_log);

	if (!node->event)
		return false;
	while (profi_caller(node)->event)
		node = profi_caller(node);
	return !profi_newest_node_of(worker, node->event);
}

/*
 * The list of objects has a lock, which the child of a fork may find held for good. So it is taken
 * once for a thread, by only so many threads, and never in a child.
 */
static bool is_worker(const struct profi_log *log)
{
	static __thread bool has_looked, is_in_pool;

	if (profi_is_worker_of_linked_runtime())
		return true;
	if (!has_looked && !profi_registry.forked && log->thread_number <= MAX_THREADS_LOOKED_UP)
		is_in_pool = profi_is_worker_of_loaded_runtime();
	has_looked = true;
	return is_in_pool;
}

static void check_thread(struct profi_log *log)
{
	PROFI_KEEP_ERRNO();

	if (PROFI_LOAD(is_left_to_tool) || profi_teams_sees_thread() || log->place ||
	    log == profi_registry.main_log || !is_main_thread_in_event_around(log) ||
	    !is_worker(log))
		return;
	profi_mark_partial();
	if (!PROFI_LOAD(has_said_so) && !__atomic_exchange_n(&has_said_so, true, __ATOMIC_RELAXED))
		profi_uncounted(
			"omp parallel",
			"prof cannot see where a region begins, so the events around it lack "
			"its workers' work; link the OpenMP runtime dynamically and a plug-in "
			"with -lprof-core, or call prof_set_place in the region");
}

/* A child's report starts with no problems. */
static void after_fork(void)
{
	has_said_so = false;
}

static const struct profi_observer observer = {.after_fork = after_fork,
					       .works_alone = check_thread};

static const struct profi_teams_calls calls = {
	.scan = profi_teams_scan,
	.add_rows = profi_teams_add_rows,
	.body_passed_at = profi_teams_body_passed_at,
	.is_body_caller = profi_is_body_caller,
	.leave_to_tool = leave_to_tool,
};

const struct profi_feature profi_teams_feature = {.observer = &observer, .calls = &calls};

/* In every copy, so a plug-in that links prof is followed too. Its constructors may have regions.
 */
__attribute__((constructor(102))) static void loaded(void)
{
	profi_teams()->scan();
}
