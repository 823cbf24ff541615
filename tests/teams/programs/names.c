/* SPDX-License-Identifier: MIT */
/* Regions that follow inlined code, and regions that are inlined themselves. */
#include <prof.h>
#include <unistd.h>

static inline __attribute__((always_inline)) void first(void)
{
#pragma omp parallel num_threads(2) /* first */
	usleep(1);
}

static inline __attribute__((always_inline)) void second(void)
{
#pragma omp parallel num_threads(2) /* second */
	{
		PROF_START("inside");
		usleep(4);
		PROF_STOP("inside");
	}
}

/* The last call of a body is a tail call. */
static void nested(void)
{
#pragma omp parallel num_threads(2)
#pragma omp parallel
	usleep(5);
}

int main(int argc, char **argv)
{
	(void)argv;
	if (argc > 1) {
		nested();
		return 0;
	}
	PROF_START("a");
#pragma omp parallel num_threads(2) /* a */
	usleep(2);
	PROF_STOP("a");
	PROF_START("b");
#pragma omp parallel num_threads(2) /* b */
	usleep(3);
	first();
	second();
	PROF_STOP("b");
	return 0;
}
