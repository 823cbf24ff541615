/* SPDX-License-Identifier: MIT */
/* Having a new thread tell the observers before it runs the program's code. */
#ifndef PROFI_NEW_THREADS_H
#define PROFI_NEW_THREADS_H

#include <stdbool.h>

struct profi_thread_start {
	void *(*function)(void *arg);
	void *arg;
};

/* What to begin the thread with in place of that, which is the same if no observer cares. */
struct profi_thread_start profi_thread_start_wrap(struct profi_thread_start start);

/* For one that it has given, if the thread could not be made. */
void profi_thread_start_drop(struct profi_thread_start wrapped);

#endif
