/* SPDX-License-Identifier: MIT */
#include "services/hotspots/threads.h"

#include <pthread.h>
#include <time.h>

#include "base/heap.h"
#include "base/pages.h"
#include "base/system.h"
#include "core/process/loan.h"
#include "core/state/observer.h"
#include "services/hotspots/tallies.h"

enum {
	MOST_THREADS = 2048,
	SHORT_LIFE_PERIODS = 10,
	MANY_SHORT_LIVES = 6, /* each counts 2, up to twice this, and a long one takes 1 off */
	LOCK_PATIENCE_MS = 100,
	WIPE_ON_FORK = 18, /* MADV_WIPEONFORK, which older headers lack */
};

struct thread {
	struct profi_source source; /* its thread_id is 0 in a free place */
	struct profi_log *log;
	bool is_unseen; /* it will not say when it ends */
};

/*
 * A child has no ring, and may come to a STOP before any fork handler has run. So the kernel gives
 * it zeros in place of all this.
 */
static struct state {
	uint64_t period_ns;
	bool lacks_signal; /* the program has taken it */
	uint32_t short_lives, thread_count;
	uint64_t failures;
	int error;
	struct thread threads[MOST_THREADS];
} * state;

static bool can_have_rings, is_held;
static uint64_t wanted_period_ns;
static pthread_key_t end_key;

#define EACH_THREAD(thread)                                               \
	for (struct thread * (thread) = state->threads;                   \
	     (thread) < state->threads + state->thread_count; (thread)++) \
		if ((thread)->source.thread_id)

uint64_t profi_sampling_period_ns(void)
{
	return PROFI_LOAD(state) ? PROFI_LOAD(state->period_ns) : 0;
}

static void unlock(const bool *is_locked)
{
	if (*is_locked)
		profi_code_unlock();
}

/* The writer of a last report may have stopped the holder. */
static bool lock(void)
{
	return profi_heap_has_left_malloc() ? profi_code_lock_within(LOCK_PATIENCE_MS)
					    : profi_code_lock();
}

/* For the rest of the function. */
#define LOCK_OR_RETURN()                                        \
	PROFI_KEEP_ERRNO();                                     \
	__attribute__((cleanup(unlock))) const bool is_locked = \
		profi_sampling_period_ns() && lock();           \
	if (!is_locked)                                         \
	return

static struct profi_sampled_thread described(const struct thread *thread)
{
	return (struct profi_sampled_thread){(uint32_t)(thread - state->threads), thread->log,
					     thread->source.thread_id == getpid()};
}

static void settle(struct thread *thread)
{
	if (profi_has_unread_samples(&thread->source.unread))
		profi_tallies_add(&thread->source, described(thread));
}

static void settle_all(void)
{
	EACH_THREAD(thread)
	settle(thread);
}

/* A timer says nothing for as long as its signal is blocked, or once the program has taken that. */
static void note_silence(struct thread *thread)
{
	struct profi_source *source = &thread->source;
	uint64_t ns =
		source->page || !source->unread.written ? 0 : profi_source_unaccounted_ns(source);

	if (ns > SHORT_LIFE_PERIODS * profi_max(source->period_ns, 10000000)) {
		source->accounted_ns += ns;
		profi_tallies_add_unsampled(ns, described(thread));
	}
}

static void remove_thread(struct thread *thread)
{
	settle(thread);
	if (thread->log)
		PROF_IMPL_STORE(thread->log->head.samples, NULL);
	thread->log = NULL;
	profi_source_close(&thread->source);
}

/* A perf event takes no sample in a thread's first period, and takes much longer to open. */
static int open_source(struct profi_source *source, bool is_new)
{
	bool prefers_timer =
		is_new && state->short_lives >= MANY_SHORT_LIVES && !state->lacks_signal;
	int error = can_have_rings && !prefers_timer ? profi_source_open_event(source) : -ENOTSUP;

	if (state->lacks_signal)
		profi_source_stop_timer(source);
	return error && !state->lacks_signal ? profi_source_open_timer(source) : error;
}

static struct thread *find_thread(pid_t thread_id)
{
	EACH_THREAD(thread)
	if (thread->source.thread_id == thread_id)
		return thread;
	return NULL;
}

/* One that cannot be sampled keeps its place, and so is tried and counted only once. */
static struct thread *add_thread(pid_t thread_id, bool is_new)
{
	struct thread *thread = state->threads;
	int error = -EMFILE;

	while (thread < state->threads + state->thread_count && thread->source.thread_id)
		thread++;
	if (thread < state->threads + MOST_THREADS) {
		state->thread_count += thread == state->threads + state->thread_count;
		thread->is_unseen = true;
		thread->source.period_ns = state->period_ns;
		thread->source.thread_id = thread_id;
		error = open_source(&thread->source, is_new);
	}
	if (error && !profi_thread_is_gone(thread_id)) {
		state->failures++;
		state->error = error;
	}
	return thread < state->threads + MOST_THREADS ? thread : NULL;
}

static void add_if_unknown(pid_t thread_id, void *unused)
{
	(void)unused;
	if (!find_thread(thread_id))
		add_thread(thread_id, false);
}

static void find_threads(void)
{
	EACH_THREAD(thread)
	if (thread->is_unseen && profi_thread_is_gone(thread->source.thread_id))
		remove_thread(thread);
	profi_threads_list(add_if_unknown, NULL);
}

void profi_sampling_find_threads(void)
{
	LOCK_OR_RETURN();
	find_threads();
}

static void on_signal(int number, siginfo_t *info, void *context)
{
	struct profi_source *source = info->si_value.sival_ptr;

	(void)number;
	if (info->si_code != SI_TIMER || !state ||
	    (uintptr_t)source - (uintptr_t)state >= sizeof *state ||
	    source->thread_id != profi_thread_id() || !source->unread.written)
		return;
	if (profi_source_note_signal(source, info, context) && profi_code_lock_within(0)) {
		if (source->page)
			settle_all();
		else
			settle((struct thread *)source);
		profi_code_unlock();
	}
}

/* It may come from a signal handler, whose thread may hold the lock. */
static void give_up_signal(void)
{
	bool is_locked = profi_code_lock_within(LOCK_PATIENCE_MS);

	state->lacks_signal = true;
	EACH_THREAD(thread)
	profi_source_stop_timer(&thread->source);
	unlock(&is_locked);
}

static void thread_ends(void *value)
{
	struct thread *thread = value;
	struct timespec used = {0};

	LOCK_OR_RETURN();
	if (thread->source.thread_id != profi_thread_id())
		return;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	if (used.tv_sec || (uint64_t)used.tv_nsec > SHORT_LIFE_PERIODS * state->period_ns)
		state->short_lives -= state->short_lives > 0;
	else
		state->short_lives += state->short_lives < 2 * MANY_SHORT_LIVES ? 2 : 0;
	profi_source_stop_timer(&thread->source);
	settle(thread);
	note_silence(thread);
	if (thread->source.page && !thread->source.unread.read)
		profi_tallies_add_unsampled(profi_source_unaccounted_ns(&thread->source),
					    described(thread));
	remove_thread(thread);
}

static struct thread *own_thread(struct profi_log *log, bool is_new)
{
	struct thread *thread = find_thread(profi_thread_id());

	if (!thread)
		thread = add_thread(profi_thread_id(), is_new);
	if (thread && log) {
		settle(thread);
		thread->log = log;
		PROF_IMPL_STORE(log->head.samples, &thread->source.unread);
	}
	return thread;
}

/* Outside the lock, since that may allocate. */
static void hear_of_end(struct thread *thread)
{
	if (thread && PROFI_LOAD(thread->is_unseen) && pthread_setspecific(end_key, thread) == 0)
		PROF_IMPL_STORE(thread->is_unseen, false);
}

static void add_own_thread(struct profi_log *log, bool is_new)
{
	PROFI_KEEP_ERRNO();
	struct thread *thread;

	if (!profi_sampling_period_ns() || !lock())
		return;
	thread = own_thread(log, is_new);
	profi_code_unlock();
	if (thread && PROFI_LOAD(thread->is_unseen))
		profi_unblock_borrowed_signal();
	hear_of_end(thread);
}

void profi_sampling_add_new_thread(void)
{
	add_own_thread(NULL, true);
}

void profi_sampling_bind(struct profi_log *log)
{
	add_own_thread(log, false);
}

void profi_sampling_unbind(struct profi_log *log)
{
	struct thread *thread = (struct thread *)log->head.samples;

	LOCK_OR_RETURN();
	if (!thread)
		return;
	settle(thread);
	thread->log = NULL;
	PROF_IMPL_STORE(log->head.samples, NULL);
}

void profi_sampling_settle(struct profi_log *log)
{
	LOCK_OR_RETURN();
	if (!log)
		settle_all();
	else if (log->head.samples)
		settle((struct thread *)log->head.samples);
}

void profi_sampling_restart(void)
{
	LOCK_OR_RETURN();
	settle_all();
	EACH_THREAD(thread)
	note_silence(thread);
	profi_tallies_clear();
}

uint64_t profi_sampling_hold(int *error)
{
	is_held = lock();
	/* Its holder may have been stopped half way through a ring. */
	if (is_held) {
		settle_all();
		EACH_THREAD(thread)
		note_silence(thread);
	}
	*error = state->error;
	return state->failures;
}

void profi_sampling_release(void)
{
	const bool is_locked = is_held;

	unlock(&is_locked);
}

static bool prepare(void)
{
	struct state *fresh;

	if (pthread_key_create(&end_key, thread_ends))
		return false;
	fresh = profi_map(sizeof *fresh);
	if (!fresh)
		return false;
	can_have_rings =
		profi_sources_prepare() && madvise(fresh, sizeof *fresh, WIPE_ON_FORK) == 0;
	PROF_IMPL_STORE(state, fresh);
	return true;
}

void profi_sampling_begin(uint64_t period_ns)
{
	bool has_signal;

	if (!state && (!period_ns || !prepare()))
		return;
	has_signal =
		period_ns && profi_borrow_signal(PROFI_SAMPLE_SIGNAL, on_signal, give_up_signal);
	profi_code_lock();
	EACH_THREAD(thread)
	remove_thread(thread);
	profi_tallies_clear();
	state->lacks_signal = !has_signal;
	state->failures = 0;
	wanted_period_ns = period_ns;
	PROF_IMPL_STORE(state->period_ns, period_ns);
	PROF_IMPL_STORE(profi_observers.follow_threads, period_ns != 0);
	profi_code_unlock();
	add_own_thread(NULL, false);
	profi_sampling_find_threads();
}

void profi_sampling_after_fork(void)
{
	profi_code_after_fork();
	if (!state)
		return;
	if (!can_have_rings)
		memset(state, 0,
		       (size_t)((char *)&state->threads[state->thread_count] - (char *)state));
	if (profi_own_log())
		profi_own_log()->head.samples = NULL;
	profi_sampling_begin(wanted_period_ns);
}
