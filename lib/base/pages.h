/* SPDX-License-Identifier: MIT */
#ifndef PROFI_PAGES_H
#define PROFI_PAGES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/sanitizers.h"

/* Zeroed memory that is not malloc's, or NULL. */
static inline void *profi_map(size_t size)
{
	void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED)
		return NULL;
	profi_excuse_races(start, size);
	return start;
}

/*
 * Enlarges a block, where that adds at most 3%, so that with a heap's header it ends with a huge
 * page. The kernel gives a ragged end small pages, and they stay when the block grows.
 */
static inline size_t profi_fill_huge_pages(size_t size)
{
	const size_t page = (size_t)2 << 20, header = 64;

	return size < 32 * page ? size : ((size + header) | (page - 1)) - header;
}

/*
 * Asks for huge pages under a block of 4 MiB or more, which only tens of thousands of names need.
 * With small ones, faults and TLB misses take most of the time.
 */
static inline void profi_on_huge_pages(void *block, size_t size)
{
	if (size >= (size_t)4 << 20) {
		size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
		PROFI_KEEP_ERRNO();

		/* From the page's start: to split malloc's mapping would make realloc copy it. */
		madvise((char *)block - offset, size + offset, MADV_HUGEPAGE);
	}
}

#endif
