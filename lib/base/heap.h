/* SPDX-License-Identifier: MIT */
/*
 * The memory of profiles and reports. It is malloc's, except on the thread that writes a process's
 * last report: that one may have been interrupted inside malloc, or find its heap full or damaged,
 * so it gets memory that prof maps itself. Any block may be given to any of these calls.
 */
#ifndef PROFI_HEAP_H
#define PROFI_HEAP_H

#include <prof.h>
#include <stdbool.h>
#include <stddef.h>

void *profi_malloc(size_t size);
void *profi_calloc(size_t count, size_t size);
char *profi_strdup(const char *text);
void profi_free(void *block);

/* The thread that has left malloc cannot enlarge what it had from there. */
void *profi_realloc(void *block, size_t size);

/* Maps enough for a usual report now, while it can still be had. The pages stay untouched. */
void profi_heap_reserve(void);

/* From the first call to the second, the calling thread keeps away from malloc. One at a time. */
void profi_heap_leave_malloc(void);
void profi_heap_use_malloc(void);
bool profi_heap_has_left_malloc(void);

/* Blocks pass between the copies of prof in a process, so all point to the elected one's. */
extern struct profi_heap profi_own_heap PROF_IMPL_HIDDEN, *profi_heap PROF_IMPL_HIDDEN;

#endif
