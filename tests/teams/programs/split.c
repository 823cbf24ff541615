/* SPDX-License-Identifier: MIT */
/* The calls that gcc made before 4.9, and the loops that no gcc of today combines with a region. */
#include <prof.h>
#include <stdbool.h>

typedef void body(void *data);

void GOMP_parallel_start(body *run, void *data, unsigned threads);
void GOMP_parallel_loop_dynamic_start(body *run, void *data, unsigned threads, long from, long to,
				      long step, long chunk);
void GOMP_parallel_loop_static(body *run, void *data, unsigned threads, long from, long to,
			       long step, long chunk, unsigned flags);
void GOMP_parallel_end(void);
bool GOMP_loop_dynamic_next(long *from, long *to);
bool GOMP_loop_static_next(long *from, long *to);
void GOMP_loop_end_nowait(void);

static void once(void *amount)
{
	PROF_FLOPS(*(int *)amount);
}

static void dynamic_loop(void *amount)
{
	for (long from, to; GOMP_loop_dynamic_next(&from, &to);)
		PROF_FLOPS(*(int *)amount * (to - from));
	GOMP_loop_end_nowait();
}

static void static_loop(void *amount)
{
	for (long from, to; GOMP_loop_static_next(&from, &to);)
		PROF_FLOPS(*(int *)amount * (to - from));
	GOMP_loop_end_nowait();
}

int main(void)
{
	int amounts[] = {1, 10, 1000};

	PROF_START("split");
	GOMP_parallel_start(once, &amounts[0], 3);
	once(&amounts[0]);
	GOMP_parallel_end();
	GOMP_parallel_loop_dynamic_start(dynamic_loop, &amounts[1], 3, 0, 20, 1, 2);
	dynamic_loop(&amounts[1]);
	GOMP_parallel_end();
	GOMP_parallel_loop_static(static_loop, &amounts[2], 3, 0, 9, 1, 1, 0);
	PROF_STOP("split");
	return 0;
}
