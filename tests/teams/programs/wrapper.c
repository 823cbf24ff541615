/* SPDX-License-Identifier: MIT */
/* Another tool, of the kind that is preloaded to wrap libgomp. It prints a dot for each region. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

typedef void parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);

parallel GOMP_parallel;

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags)
{
	((parallel *)(uintptr_t)dlsym(RTLD_NEXT, "GOMP_parallel"))(body, data, threads, flags);
	putchar('.');
}
