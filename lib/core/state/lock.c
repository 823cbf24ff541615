/* SPDX-License-Identifier: MIT */
#include "core/state/lock.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "core/state/observer.h"

/* Not a recursive mutex, which goes by a thread id that the child of a fork no longer has. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t holder;
static unsigned hold_depth;
static pid_t lock_pid; /* the process whose threads the holder is among */
static void (*recover)(void);
static int deferred_signal;

void profi_lock(void)
{
	uintptr_t self = (uintptr_t)pthread_self();

	if (PROFI_LOAD(holder) != self) {
		if (pthread_mutex_trylock(&mutex) != 0) {
			/* Another library's fork handler may call prof before prof's own has run.
			 */
			if (PROFI_LOAD(lock_pid) && PROFI_LOAD(lock_pid) != getpid())
				recover();
			pthread_mutex_lock(&mutex);
		}
		PROF_IMPL_STORE(holder, self);
	}
	hold_depth++;
}

bool profi_lock_within(long milliseconds)
{
	uintptr_t self = (uintptr_t)pthread_self();
	struct timespec end;

	clock_gettime(CLOCK_REALTIME, &end);
	end.tv_nsec += milliseconds * 1000000;
	end.tv_sec += end.tv_nsec / 1000000000;
	end.tv_nsec %= 1000000000;
	if (PROFI_LOAD(holder) != self && pthread_mutex_timedlock(&mutex, &end) != 0)
		return false;
	PROF_IMPL_STORE(holder, self);
	hold_depth++;
	return true;
}

void profi_unlock(void)
{
	if (hold_depth == 1)
		PROFI_TELL(unlock, ());
	if (--hold_depth == 0) {
		PROF_IMPL_STORE(holder, 0);
		pthread_mutex_unlock(&mutex);
		if (PROFI_LOAD(deferred_signal))
			(void)raise(PROFI_LOAD(deferred_signal));
	}
}

bool profi_lock_is_held_here(void)
{
	return PROFI_LOAD(holder) == (uintptr_t)pthread_self();
}

void profi_lock_defer_signal(int number)
{
	PROF_IMPL_STORE(deferred_signal, number);
}

/*
 * False once the time has passed, or the mutex has been without a holder for the shorter one: it
 * then belongs to a thread that was stopped as it took it or let it go.
 */
static bool lock_unless_stuck(long most_ms, long most_holderless_ms)
{
	for (long ms = 0, holderless_ms = 0; ms < most_ms && holderless_ms < most_holderless_ms;
	     ms++) {
		if (profi_lock_within(1))
			return true;
		holderless_ms = PROFI_LOAD(holder) ? 0 : holderless_ms + 1;
	}
	return false;
}

void profi_lock_seize(long milliseconds)
{
	const long holderless_ms = 10;

	if (lock_unless_stuck(milliseconds, holderless_ms))
		return;
	PROF_IMPL_STORE(holder, (uintptr_t)pthread_self());
	hold_depth += 2;
}

/* Other threads still run, so one that is merely waiting for a processor gets much longer. */
void profi_lock_unstick(void)
{
	const long holderless_ms = 500;

	if (!lock_unless_stuck(LONG_MAX, holderless_ms)) {
		PROF_IMPL_STORE(holder, (uintptr_t)pthread_self());
		hold_depth = 1;
	}
	profi_unlock();
}

bool profi_lock_claim(void (*after_fork)(void))
{
	bool was_taken = false;

	if (lock_pid && holder != (uintptr_t)pthread_self()) {
		was_taken = pthread_mutex_trylock(&mutex) != 0;
		if (!was_taken)
			pthread_mutex_unlock(&mutex);
	}
	if (was_taken) {
		pthread_mutex_init(&mutex, NULL);
		holder = hold_depth = 0;
	}
	recover = after_fork;
	deferred_signal = 0;
	PROF_IMPL_STORE(lock_pid, getpid());
	return was_taken;
}
