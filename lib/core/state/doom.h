/* SPDX-License-Identifier: MIT */
/* A process that has had a fatal signal, and the time that it has left. Safe in a handler. */
#ifndef PROFI_DOOM_H
#define PROFI_DOOM_H

#include <prof.h>
#include <signal.h>
#include <stdbool.h>

/* As prof(7) states it. */
#define PROFI_PATIENCE_MS 3000

/* The C library's call, or a tool's. Unlike the program's, it does not hide prof's handler. */
extern __typeof__(sigaction) *profi_true_sigaction PROF_IMPL_HIDDEN;

/* Starts the time, and is true, at the first signal. Ends the process once it has run out. */
bool profi_doom(int number);
void profi_doom_forget(void);

bool profi_is_doomed(void);
long profi_doomed_ms(void);

/* Each ends the process as its first fatal signal would have: now, or after the time. */
_Noreturn void profi_die(void);
_Noreturn void profi_await_death(void);

/* The same without a store to memory, which may be that of a vfork's parent. */
_Noreturn void profi_die_by(int number);

void profi_unblock_signal(int number);

#endif
