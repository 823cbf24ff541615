/* SPDX-License-Identifier: MIT */
/* Resident memory, in pieces so large that nothing else shows beside them. */
#ifndef TESTS_SAMPLER_BLOCK_H
#define TESTS_SAMPLER_BLOCK_H

#include <sys/mman.h>

#include "support/test.h"

enum {
	BLOCK = 32 << 20,
};

/* The kernel fills the pages, so that no sanitizer adds its own. */
static inline void *take_block(void)
{
	void *block = mmap(NULL, BLOCK, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	assert_true(block != MAP_FAILED);
	/* qemu ignores MAP_POPULATE. */
	return emulator() ? memset(block, 1, BLOCK) : block;
}

#endif
