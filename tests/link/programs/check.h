/* SPDX-License-Identifier: MIT */
/* These programs link nothing but prof, so they cannot use cmocka. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static inline void check(int holds, const char *condition, int line)
{
	if (!holds) {
		fprintf(stderr, "line %d: not true: %s\n", line, condition);
		exit(1);
	}
}

#endif
