/* SPDX-License-Identifier: MIT */
/* Work that might hang or end the process, such as a call of malloc from a signal handler. */
#ifndef PROFI_APART_H
#define PROFI_APART_H

#include <stdbool.h>

/*
 * Does it in a copy of the process, which the program does not hear of. Only what it stores in
 * shared mappings comes back. False if the copy died, got stuck, or took over so many milliseconds.
 */
bool profi_apart(void (*work)(void *arg), void *arg, long most_ms);

/* A debugger would take the copy for a thread, and leave its breakpoints in it. */
bool profi_is_traced(void);

/* Whether a filter may end the process for a system call that it does not expect. */
bool profi_has_system_call_filter(void);

#endif
