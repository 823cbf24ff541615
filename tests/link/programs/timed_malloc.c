/* SPDX-License-Identifier: MIT */
/* A library that times the process's malloc, which prof itself calls as it is loaded. */
#include <prof.h>

void *__libc_malloc(size_t size);
void *malloc(size_t size);

void *malloc(size_t size)
{
	static __thread int is_inside __attribute__((tls_model("initial-exec")));
	void *block;

	if (is_inside)
		return __libc_malloc(size);
	is_inside = 1;
	PROF_START("malloc");
	block = __libc_malloc(size);
	PROF_STOP("malloc");
	is_inside = 0;
	return block;
}
