/* SPDX-License-Identifier: MIT */
#ifndef PROFI_SORT_H
#define PROFI_SORT_H

#include <stddef.h>

/* qsort() without its call of malloc, which heap.h explains. The spare holds half the items. */
void profi_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *),
		void *spare);

/* As strcmp(), with NULL before any text. */
int profi_compare_texts(const char *a, const char *b);

#endif
