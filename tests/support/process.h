/* SPDX-License-Identifier: MIT */
/* A scenario's threads, forks and memory. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include <pthread.h>
#include <sys/types.h>

pthread_t start_thread(void (*body)(void));
void join_thread(pthread_t thread);

/* Runs the body on this many new threads at once, and waits for them. */
void on_threads(int count, void (*body)(void));

/* Waits until every thread of on_threads has come here. Nonzero on one of them. */
int meet(void);

/* Threads take turns by numbered steps, which only go up. */
void reach_step(int step);
void await_step(int step);

/* Forks a child that runs the body and then calls exit(0), and sees that it does. */
pid_t in_child(void (*body)(void));

/* Replaces this process with another scenario, which inherits descriptors, limits and ids. */
_Noreturn void exec_scenario(void (*scenario)(void));

long resident_kib(void);
long address_space_kib(void);

/* Not under a sanitizer or an emulator, whose own records grow with the code and the threads. */
#define assert_no_growth_since(before_kib) \
	assert_true(SANITIZED || emulator() || resident_kib() - (before_kib) < 512)

#endif
