/* SPDX-License-Identifier: MIT */
/* For the few tests that an emulator or a C library cannot run. */
#ifndef TESTS_PLATFORM_H
#define TESTS_PLATFORM_H

#include "support/test.h"

#include <sys/auxv.h>

#ifdef __GLIBC__
#define ON_GLIBC 1
#else
#define ON_GLIBC 0
#endif

static inline bool is_dynamic(void)
{
	return getauxval(AT_BASE) != 0;
}

/* Unlike skip_for_lack_of, it skips in CI too: no package would help. */
static inline void skip_if(bool cannot, const char *reason)
{
	if (!cannot)
		return;
	printf("# skipped: %s\n", reason);
	skip();
}

#endif
