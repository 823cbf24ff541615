/* SPDX-License-Identifier: MIT */
/* The kernel of heat.py, as a C library with an event of its own. */
#include <prof.h>

/* One explicit step for the n points that lie between the two halo points. */
void diffuse(long n, const double *now, double *next)
{
	PROF_SCOPE("diffuse");

	for (long i = 1; i <= n; i++)
		next[i] = now[i] + 0.25 * (now[i - 1] - 2 * now[i] + now[i + 1]);
	PROF_FLOPS(5 * n);
}
