/* SPDX-License-Identifier: MIT */
/* What prof asks of the operating system about the process that it is in. */
#ifndef PROFI_SYSTEM_H
#define PROFI_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * Reads as much of a small file as fits, and ends it with a NUL. Returns the length; 0 on failure.
 * For any thread: it takes no lock, allocates nothing, keeps no descriptor, leaves errno alone and
 * calls nothing that the program can replace. It takes many microseconds.
 */
size_t profi_read_kernel_file(const char *path, char *buffer, size_t size);

/*
 * Opens a file for prof's own use, never as descriptor 0, 1 or 2, to which a program may write even
 * after it has closed them. Gives a negative errno value on failure.
 */
int profi_open_aside(const char *path, int flags, mode_t mode);

pid_t profi_thread_id(void);

/* Visits each thread of the process, by bare system calls. */
void profi_threads_list(void (*visit)(pid_t thread_id, void *arg), void *arg);

/* True once the thread will never run again, not even a destructor. */
bool profi_thread_is_gone(pid_t thread_id);

/* True in a set-user-ID program, whose caller must not choose what it writes. */
bool profi_is_privileged(void);

void profi_random_id(uint32_t id[3]);

#endif
