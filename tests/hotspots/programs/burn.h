/* SPDX-License-Identifier: MIT */
/* Functions that use a given processor time in their own code, however busy the machine is. */
#ifndef BURN_H
#define BURN_H

#include <time.h>

#define UNSEEN __attribute__((no_instrument_function))

UNSEEN static inline double used_ms(void)
{
	struct timespec used;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

#define BURN(ms)                                                            \
	for (double end = used_ms() + (ms); used_ms() < end;)               \
		for (volatile int step = 0; step < 100000; step = step + 1) \
	continue

#define BURNER(name)                                    \
	__attribute__((noinline)) void name(double ms); \
	void name(double ms)                            \
	{                                               \
		BURN(ms);                               \
	}

#endif
