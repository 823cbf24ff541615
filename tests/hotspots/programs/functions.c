/* SPDX-License-Identifier: MIT */
/* For -finstrument-functions. As C++ it throws where as C it jumps. */
#include <prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

#include "burn.h"

static volatile int sink;

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) static int fibonacci(int n)
{
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static inline void tiny(void)
{
	sink = 1;
}

__attribute__((noinline)) static void slow(void)
{
	BURN(0.01);
}

static void *work(void *unused)
{
	for (int i = 0; i < 1000000; i++)
		tiny();
	for (int i = 0; i < 300; i++)
		slow();
	return unused;
}

#ifdef __cplusplus
#define ESCAPE() throw 1
#define CATCHING(call)  \
	try {           \
		call;   \
	} catch (int) { \
	}
#else
static jmp_buf escape;
#define ESCAPE() longjmp(escape, 1)
#define CATCHING(call)       \
	if (!setjmp(escape)) \
	call
#endif

__attribute__((noinline)) static void fails(void)
{
	ESCAPE();
}

__attribute__((noinline)) static void tries(void)
{
	fails();
}

__attribute__((noinline)) static void catches(void)
{
	for (volatile int i = 0; i < 5; i = i + 1) {
		CATCHING(tries());
	}
}

__attribute__((noinline)) static void begin_own(void)
{
	PROF_START("own");
}

__attribute__((noinline)) static void quit(void)
{
	exit(0);
}

int main(void)
{
	pthread_t other;

	sink = fibonacci(sink + 15);
	catches();
	begin_own();
	PROF_STOP("own");
	if (pthread_create(&other, NULL, work, NULL))
		return 1;
	work(NULL);
	pthread_join(other, NULL);
	quit();
}
