/* SPDX-License-Identifier: MIT */
/* Two functions have a quarter and three quarters of two events, on two threads. Also C++. */
#include <prof.h>
#include <pthread.h>

#include "burn.h"

BURNER(light)
BURNER(heavy)

static void *work(void *unused)
{
	PROF_START("first");
	light(100);
	heavy(300);
	PROF_STOP("first");
	PROF_START("second");
	heavy(300);
	light(100);
	PROF_STOP("second");
	return unused;
}

int main(void)
{
	pthread_t other;

	if (pthread_create(&other, NULL, work, NULL))
		return 1;
	work(NULL);
	return pthread_join(other, NULL);
}
