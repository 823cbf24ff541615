/* SPDX-License-Identifier: MIT */
/* The one lock, which guards the registry. No thread takes it for a usual START or STOP. */
#ifndef PROFI_LOCK_H
#define PROFI_LOCK_H

#include <prof.h>

#include <stdbool.h>

/* For a field that another thread writes. Pairs with PROF_IMPL_STORE. */
#define PROFI_LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

/* A thread may take it again, since prof allocates under it and a program may time its malloc. */
void profi_lock(void);
void profi_unlock(void);

/* For a caller that may hold what the holder waits for. False if the time ran out. */
bool profi_lock_within(long milliseconds);

bool profi_lock_is_held_here(void);

/* The next two are for a process that a signal ends. Whoever lets go of the lock gets this one. */
void profi_lock_defer_signal(int number);

/* Takes it for good. After that time its holder is taken to be stuck, and is passed over. */
void profi_lock_seize(long milliseconds);

/* For exit, from a handler that may have interrupted its thread half way into the lock, or out. */
void profi_lock_unstick(void);

/*
 * Makes the lock this process's. True if a thread that a fork has left behind was holding it. A
 * child that finds it taken before its fork handler has run calls that handler, which is given
 * here.
 */
bool profi_lock_claim(void (*after_fork)(void));

#endif
