/* SPDX-License-Identifier: MIT */
/* Collecting device work from the modules that are waiting on it. */
#include <errno.h>

#include "base/guard.h"
#include "core/record/device.h"

enum {
	MAX_DRAINS = 8
};

static profi_drain_fn drains[MAX_DRAINS];

int profi_add_drain(profi_drain_fn drain)
{
	int place = 0;

	profi_lock();
	while (place < MAX_DRAINS && drains[place] && drains[place] != drain)
		place++;
	if (place < MAX_DRAINS)
		PROF_IMPL_STORE(drains[place], drain);
	profi_unlock();
	return place < MAX_DRAINS ? 0 : -ENOSPC;
}

int profi_drain(bool wait)
{
	int first_error = 0;

	for (int place = 0; place < MAX_DRAINS && PROFI_LOAD(drains[place]); place++) {
		int error = drains[place](wait);

		first_error = first_error ? first_error : error;
	}
	return first_error;
}

int profi_fence(void)
{
	PROFI_GUARDED();

	return profi_drain(true);
}
