/* SPDX-License-Identifier: MIT */
#include "core/process/threads.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/system.h"
#include "core/record/cost.h"
#include "core/record/guests.h"
#include "core/record/hooks.h"
#include "core/record/misuse.h"
#include "core/record/stacks.h"
#include "core/record/stop.h"
#include "core/record/sync.h"
#include "core/record/visits.h"
#include "core/record/wall.h"
#include "core/snapshot/retired.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

enum {
	REUSE_TRIES = 8
};

static bool adopting;
static pid_t excluded_thread;

/* The last in the ring of logs whose threads have ended, or NULL. Under the lock. */
static struct profi_log *last_exited;

/*
 * The most overhead that a series of threads has had, each of which ended before the next began.
 * A new thread starts from there. Under the lock.
 */
static struct {
	uint64_t ticks, resets;
} past;

/* Held while a log changes hands, and by a visitor. No thread takes it in order to record. */
static pthread_mutex_t reuse_mutex = PTHREAD_MUTEX_INITIALIZER;

void profi_threads_claim(void)
{
	pthread_mutex_init(&reuse_mutex, NULL);
}

void profi_threads_visit(void (*visit)(const struct profi_log *log, void *arg), void *arg)
{
	pthread_mutex_lock(&reuse_mutex);
	for (const struct profi_log *log = PROFI_LOAD(profi_registry.logs); log; log = log->next)
		if (!PROFI_LOAD(log->exited))
			visit(log, arg);
	pthread_mutex_unlock(&reuse_mutex);
}

void profi_threads_exclude(pid_t thread_id)
{
	PROF_IMPL_STORE(excluded_thread, thread_id);
}

static void add_exited(struct profi_log *log)
{
	if (log->next_exited)
		return;
	log->next_exited = last_exited ? last_exited->next_exited : log;
	if (last_exited)
		last_exited->next_exited = log;
	last_exited = log;
}

static struct profi_log *take_exited(void)
{
	struct profi_log *first = last_exited->next_exited;

	last_exited->next_exited = first->next_exited;
	first->next_exited = NULL;
	if (first == last_exited)
		last_exited = NULL;
	return first;
}

/*
 * A thread that records after its last destructor leaves its log under the key, and glibc hands
 * that on with the thread's stack. In a child whose fork handler has yet to run, all ids are old.
 */
static bool is_left_over(const struct profi_log *log)
{
	return PROFI_LOAD(log->thread_id) != profi_thread_id() && profi_registry.pid == getpid();
}

static uint64_t past_overhead_ticks(void)
{
	return past.resets == profi_registry.resets ? past.ticks : 0;
}

static void thread_exits(void *value)
{
	PROFI_GUARDED();
	struct profi_log *log = value;
	uint64_t begun;

	if (is_left_over(log))
		return;
	/* It may be leaving from inside a callback. */
	profi_hooks_abandon_callbacks(&log->hooks);
	/* The end callbacks may call prof, and must find this log. It also asks for another round.
	 */
	profi_set_own_log(log);
	/* The program's destructors come after this one, and may yet stop what is open. */
	if (profi_top(log)->event && !log->has_waited) {
		log->has_waited = true;
		return;
	}
	profi_log_sync(log);
	begun = profi_rare_begin(log);
	profi_stop_orphans(log);
	profi_report_left_open(log, "its thread", false);
	profi_stop_all(log);
	profi_place_go(log, NULL);
	profi_wall_settle(log, true);
	PROFI_TELL(thread_ends, (log));
	profi_set_own_log(NULL);
	if (log == profi_registry.main_log)
		return;
	log->stage_stack.depth = 0;
	profi_stage_settle(log);
	profi_log_fall_behind(log);
	profi_rare_end(log, begun);
	profi_lock();
	past.ticks = profi_max(past_overhead_ticks(), profi_overhead_ticks(&profi_registry, log));
	past.resets = profi_registry.resets;
	if (!log->next_exited)
		profi_registry.other_threads.alive =
			profi_since(profi_registry.other_threads.alive, 1);
	PROF_IMPL_STORE(log->exited, true);
	add_exited(log);
	profi_unlock();
}

static bool create_main_log(void)
{
	struct profi_log *log = profi_log_create();

	profi_registry.main_log = log;
	return log && profi_stage_settle(log);
}

int profi_threads_start(void)
{
	int error = profi_own_log_start(thread_exits);

	if (error)
		return error;
	if (!create_main_log())
		return -ENOMEM;
	profi_log_clear(profi_registry.main_log, profi_registry.begin_ticks);
	return 0;
}

/*
 * Other copies of prof keep their own pointers to a thread's log, and a destructor may use one up
 * to the thread's last instruction. So a log changes hands only once its thread is gone.
 * One that was revived after the last destructor, as by a free() that is timed, never exits again.
 */
static bool is_unused(const struct profi_log *log)
{
	return !PROFI_LOAD(log->tickets) && profi_thread_is_gone(log->thread_id) &&
	       !profi_top(log)->event;
}

/* Those that are still in use go to the back, so a few tries serve any number of threads. */
static struct profi_log *reuse_log(void)
{
	const struct profi_log *last = last_exited;
	struct profi_log *log = NULL;

	for (int tries = 0; tries < REUSE_TRIES && log != last && last_exited; tries++) {
		log = take_exited();
		if (is_unused(log) && profi_retire(log)) {
			pthread_mutex_lock(&reuse_mutex);
			profi_log_renew(log);
			pthread_mutex_unlock(&reuse_mutex);
			return log;
		}
		add_exited(log);
	}
	return NULL;
}

static uint64_t count_new_thread(void)
{
	struct profi_thread_counts *counts = &profi_registry.other_threads;

	counts->alive++;
	PROF_IMPL_STORE(counts->most_alive, profi_max(counts->most_alive, counts->alive));
	PROF_IMPL_STORE(counts->ever, counts->ever + 1);
	return counts->ever;
}

static struct profi_log *adopt_log(void)
{
	pid_t thread_id = profi_thread_id();
	struct profi_log *log = thread_id == profi_registry.pid ? profi_registry.main_log : NULL;

	if (!log) {
		uint64_t begun = profi_now();

		log = reuse_log();
		if (!log)
			log = profi_log_create();
		if (!log)
			return NULL;
		log->thread_number = count_new_thread();
		PROF_IMPL_STORE(log->cost.ticks,
				past_overhead_ticks() + profi_since(profi_now(), begun));
	}
	PROF_IMPL_STORE(log->thread_id, thread_id);
	profi_set_own_log(log);
	return log;
}

int profi_threads_attach(struct prof_impl_log **self)
{
	struct profi_log *log = profi_own_log();

	if (log && is_left_over(log)) {
		profi_set_own_log(NULL);
		log = NULL;
	}
	if (!log && profi_thread_id() == PROFI_LOAD(excluded_thread))
		return -EAGAIN;
	profi_lock();
	/* Adopting allocates, and a program's malloc may come back here. That call is let go. */
	if (!log && !adopting) {
		adopting = true;
		log = adopt_log();
		adopting = false;
		if (!log)
			profi_problem_no_memory("");
	}
	profi_unlock();
	if (!log)
		return -ENOMEM;
	*self = &log->head;
	return 0;
}

void profi_threads_after_fork(void)
{
	const struct profi_name *followed = profi_registry.main_stage;
	struct profi_log *log = profi_own_log();
	bool was_main = log && log == profi_registry.main_log;

	profi_registry.other_threads = (struct profi_thread_counts){0};
	adopting = false;
	last_exited = NULL;
	profi_registry.logs = log;
	if (!log)
		log = profi_log_create();
	profi_registry.main_log = log;
	if (!log)
		return;
	log->next = log->next_exited = NULL;
	log->thread_number = 0;
	log->thread_id = profi_thread_id();
	profi_log_abandon_calls(log);
	log->guest = NULL;
	log->place = NULL;
	/* There is no thread left to follow, so it holds that stage itself. */
	if (!was_main && !log->stage_stack.depth && followed->id != PROFI_MAIN_STAGE)
		profi_stack_push(log, &log->stage_stack, followed, 0, NULL, 0);
	profi_stage_settle(log);
}
