/* SPDX-License-Identifier: MIT */
/* The app.c of the manual's examples. It is also an OpenMP and an OpenACC program. */
#include <prof.h>

void diffuse(int *cells);

void diffuse(int *cells)
{
#if defined(_OPENMP)
#pragma omp parallel
#elif defined(_OPENACC)
#pragma acc parallel
#endif
	__atomic_fetch_add(cells, 1, __ATOMIC_RELAXED);
}

int main(void)
{
	int cells = 0;

	PROF_STAGE_PUSH("solve");
	PROF_START("solve");
	for (int i = 0; i < 2; i++) {
		prof_trace_objects(1, 2, 3);
		PROF_START("multiply");
		diffuse(&cells);
		PROF_FLOPS(4000);
		PROF_BYTES(8000);
		PROF_STOP("multiply");
	}
	PROF_STOP("solve");
	PROF_STAGE_POP();
	return 0;
}
