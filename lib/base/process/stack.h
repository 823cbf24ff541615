/* SPDX-License-Identifier: MIT */
/* A program may record on a stack of a few kilobytes, so prof's rare, deep work runs on another. */
#ifndef PROFI_STACK_H
#define PROFI_STACK_H

/*
 * From any thread, from a signal handler, and from within itself. The work stays on the caller's
 * stack if no other can be had, and on processors other than x86-64 and AArch64.
 */
void profi_on_spare_stack(void (*work)(void *arg), void *arg);

#endif
