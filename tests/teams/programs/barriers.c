/* SPDX-License-Identifier: MIT */
/* A region in which a thread is late at each barrier. Each thread has a clock that it sets itself.
 */
#include <omp.h>
#include <prof.h>
#include <time.h>

static __thread long now_ms;

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
	(void)clock_id;
	*tp = (struct timespec){1 + now_ms / 1000, now_ms % 1000 * 1000000};
	return 0;
}

int main(void)
{
	PROF_START("sweeps");
#pragma omp parallel num_threads(4)
	for (long step = 0; step < 10; step++) {
		now_ms += omp_get_thread_num() == step % 4 ? 40 : 10;
#pragma omp barrier
		now_ms = 40 * (step + 1);
	}
	PROF_STOP("sweeps");
	return 0;
}
