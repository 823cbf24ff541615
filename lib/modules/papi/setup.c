/* SPDX-License-Identifier: MIT */
#include "modules/papi/setup.h"

#include <dlfcn.h>
#include <pthread.h>
#include <time.h>

enum {
	PATIENCE_S = 2
};

static const char unfinished[] =
	"PAPI was not ready at the start, and calls are left out until it is";
static const char *obstacle = unfinished;

const char *profi_papi_obstacle(void)
{
	return __atomic_load_n(&obstacle, __ATOMIC_ACQUIRE);
}

/* A constructor that is running already then gets to go first, and need not wait at all. */
static void wait_for_loader(void)
{
	if (!dlsym(RTLD_DEFAULT, "dlsym"))
		dlerror();
}

bool profi_papi_set_up_once(const char *(*set_up)(void))
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	static __thread volatile bool is_inside;
	struct timespec end;

	if (is_inside)
		return false;
	is_inside = true;
	wait_for_loader();
	clock_gettime(CLOCK_REALTIME, &end);
	end.tv_sec += PATIENCE_S;
	if (pthread_mutex_timedlock(&mutex, &end) == 0) {
		if (profi_papi_obstacle() == unfinished)
			__atomic_store_n(&obstacle, set_up(), __ATOMIC_RELEASE);
		pthread_mutex_unlock(&mutex);
	}
	is_inside = false;
	return true;
}
