/* SPDX-License-Identifier: MIT */
/* A library whose work is done in a static function with the name that -DNAME gives. */
#include <pthread.h>

#include "burn.h"

#ifndef NAME
#define NAME inner
#endif

__attribute__((noinline)) static void NAME(double ms)
{
	BURN(ms);
}

void work(double ms);
void work(double ms)
{
	NAME(ms);
	NAME(0);
}

#ifdef HAS_POOL
static pthread_mutex_t start = PTHREAD_MUTEX_INITIALIZER;
static pthread_t pool;

static void *serve(void *unused)
{
	pthread_mutex_lock(&start);
	work(200);
	return unused;
}

__attribute__((constructor)) static void begin_pool(void)
{
	pthread_mutex_lock(&start);
	pthread_create(&pool, NULL, serve, NULL);
}

void use_pool(double unused);
void use_pool(double unused)
{
	(void)unused;
	pthread_mutex_unlock(&start);
	pthread_join(pool, NULL);
}
#endif
