/* SPDX-License-Identifier: MIT */
/* Keeping the child of a fork out of its parent's live file. */
#include <pthread.h>
#include <time.h>

#include "base/guard.h"
#include "services/live/writer.h"

enum {
	FORK_PATIENCE_MS = 20,
	CHILD_NAPS = 10000,
};

/* Another library's fork handlers may record during a fork. */
static _Thread_local struct {
	bool is_forking;
	bool is_prepared;
	uint64_t children;
} fork_state;

bool profi_live_is_forking(void)
{
	return fork_state.is_forking;
}

/*
 * A shared mapping would stay shared with the child, and change under it. So for the length of a
 * fork, all that the child will use is ordinary memory: the registry's arena and this thread's log.
 *
 * The program's own handlers may by now hold a lock, such as its malloc's, for which the holder of
 * prof's is waiting. Then the child makes its own copies, while this thread keeps both waiting.
 */
static void before_fork(void)
{
	PROFI_GUARDED();
	struct profi_log *log = profi_own_log();

	if (!PROFI_LOAD(profi_live.is_on))
		return;
	fork_state.is_forking = true;
	fork_state.is_prepared = profi_lock_within(FORK_PATIENCE_MS);
	if (!fork_state.is_prepared) {
		const struct profi_live_root *root = PROFI_LOAD(profi_live.file.root);

		fork_state.children = root ? PROFI_LOAD(root->children) : 0;
		return;
	}
	if (profi_live.forks++ == 0) {
		profi_live_set_flag(PROFI_LIVE_IS_FORKING, true);
		profi_live_unshare(&profi_registry.arena, false);
	}
	if (log)
		profi_live_unshare(&log->arena, false);
	profi_unlock();
}

/* Bounded, since the fork may have failed. */
static void await_child(void)
{
	const struct profi_live_root *root = PROFI_LOAD(profi_live.file.root);
	const struct timespec nap = {.tv_nsec = 100000};

	for (int i = 0; root && i < CHILD_NAPS && PROFI_LOAD(root->children) == fork_state.children;
	     i++)
		nanosleep(&nap, NULL);
}

static void after_fork_in_parent(void)
{
	PROFI_GUARDED();
	struct profi_log *log = profi_own_log();

	if (!PROFI_LOAD(profi_live.is_on) || !fork_state.is_forking)
		return;
	fork_state.is_forking = false;
	if (!fork_state.is_prepared) {
		await_child();
		return;
	}
	/* Without the lock, its holder ends the fork, and the log returns when it catches up. */
	__atomic_fetch_add(&profi_live.ended_forks, 1, __ATOMIC_RELEASE);
	if (profi_lock_within(1)) {
		if (log && profi_live.file.root)
			profi_live_share(&log->arena);
		profi_unlock();
	}
	/* Also since another thread may have closed the gate in a copy that has just gone. */
	if (log)
		profi_log_fall_behind(log);
}

/* The child gets a file only when it records, since most go straight on to exec. */
void profi_live_leave_parent(void)
{
	struct profi_log *log = profi_own_log();

	if (!profi_live.folder)
		return;
	profi_live_unshare(&profi_registry.arena, true);
	profi_live_unshare(&profi_registry.wall_arena, true);
	/* The parent has gone on filling the room that was left, which must be all zero. */
	profi_registry.wall_arena.left = 0;
	if (!fork_state.is_prepared)
		profi_registry.arena.left = 0;
	if (log)
		profi_live_unshare(&log->arena, true);
	if (profi_live.file.root && !fork_state.is_prepared)
		__atomic_fetch_add(&profi_live.file.root->children, 1, __ATOMIC_RELEASE);
	profi_live_forget(&profi_live.file);
	profi_live.is_due = profi_live.is_error_told = fork_state.is_forking = false;
	profi_live.error = 0;
	profi_live.forks = profi_live.ended_forks = 0;
	profi_live.shown_edits = UINT64_MAX;
	profi_live.spare_chunks = NULL;
	profi_live.retired = NULL;
}

bool profi_live_end_forks(void)
{
	if (!PROFI_LOAD(profi_live.ended_forks))
		return false;
	profi_live.forks -= __atomic_exchange_n(&profi_live.ended_forks, 0, __ATOMIC_ACQUIRE);
	if (!profi_live.forks && profi_live.file.root)
		profi_live_share(&profi_registry.arena);
	return !profi_live.forks;
}

/* Early, so that the program's handlers run before the first and after the second. */
void profi_live_watch_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, NULL);
}
