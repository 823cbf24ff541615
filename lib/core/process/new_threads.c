/* SPDX-License-Identifier: MIT */
#include "core/process/new_threads.h"

#include <stddef.h>

#include "core/state/lock.h"
#include "core/state/observer.h"

enum {
	MOST_STARTING = 1024
};

/* Not from malloc: to free one would give the new thread an arena, which it may never need. */
static struct profi_thread_start starts[MOST_STARTING];

static void *begin(void *arg)
{
	struct profi_thread_start *place = arg;
	const struct profi_thread_start start = {PROFI_LOAD(place->function),
						 PROFI_LOAD(place->arg)};

	PROF_IMPL_STORE(place->function, NULL);
	PROFI_TELL(thread_begins, ());
	return start.function(start.arg);
}

struct profi_thread_start profi_thread_start_wrap(struct profi_thread_start start)
{
	for (size_t i = 0; PROFI_LOAD(profi_observers.follow_threads) && i < MOST_STARTING; i++) {
		void *(*none)(void *) = NULL;

		if (start.function &&
		    __atomic_compare_exchange_n(&starts[i].function, &none, start.function, false,
						__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
			PROF_IMPL_STORE(starts[i].arg, start.arg);
			return (struct profi_thread_start){begin, &starts[i]};
		}
	}
	return start;
}

void profi_thread_start_drop(struct profi_thread_start wrapped)
{
	if (wrapped.function == begin)
		PROF_IMPL_STORE(((struct profi_thread_start *)wrapped.arg)->function, NULL);
}
