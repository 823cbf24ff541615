/* SPDX-License-Identifier: MIT */
#include "core/state/observer.h"

#include <errno.h>

struct profi_observers profi_observers;

int profi_observe(const struct profi_observer *observer)
{
	for (int place = 0; place < PROFI_MAX_OBSERVERS; place++) {
		const struct profi_observer *holder = NULL;

		if (__atomic_compare_exchange_n(&profi_observers.all[place], &holder, observer,
						false, __ATOMIC_RELEASE, __ATOMIC_RELAXED) &&
		    observer->end) {
			profi_observers.try_stop =
				profi_observers.hear_calls ? NULL : observer->try_stop;
			profi_observers.hear_calls = true;
		}
		if (!holder || holder == observer)
			return 0;
	}
	return -ENOSPC;
}

int profi_drain(bool wait)
{
	int first_error = 0;

	PROFI_EACH_OBSERVER (observer, drain) {
		int error = observer->drain(wait);

		first_error = first_error ? first_error : error;
	}
	return first_error;
}
