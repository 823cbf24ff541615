/* SPDX-License-Identifier: MIT */
#include "core/state/registry.h"

#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/process/life.h"
#include "core/record/switches.h"
#include "core/state/mirror.h"
#include "core/state/problems.h"

struct profi_registry profi_registry = {.events.prepare = profi_switches_apply};

/* Not a recursive mutex, which goes by a thread id that the child of a fork no longer has. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t holder;
static unsigned hold_depth;
static pid_t lock_pid; /* the process whose threads the holder is among */

void profi_lock(void)
{
	uintptr_t self = (uintptr_t)pthread_self();

	if (PROFI_LOAD(holder) != self) {
		if (pthread_mutex_trylock(&mutex) != 0) {
			/* Another library's fork handler may call prof before prof's own has run.
			 */
			if (PROFI_LOAD(lock_pid) && PROFI_LOAD(lock_pid) != getpid())
				profi_after_fork();
			pthread_mutex_lock(&mutex);
		}
		PROF_IMPL_STORE(holder, self);
	}
	hold_depth++;
}

bool profi_lock_within(long milliseconds)
{
	uintptr_t self = (uintptr_t)pthread_self();
	struct timespec end;

	clock_gettime(CLOCK_REALTIME, &end);
	end.tv_nsec += milliseconds * 1000000;
	end.tv_sec += end.tv_nsec / 1000000000;
	end.tv_nsec %= 1000000000;
	if (PROFI_LOAD(holder) != self && pthread_mutex_timedlock(&mutex, &end) != 0)
		return false;
	PROF_IMPL_STORE(holder, self);
	hold_depth++;
	return true;
}

void profi_unlock(void)
{
	if (hold_depth == 1 && profi_registry.is_mirrored)
		profi_mirror_registry();
	if (--hold_depth == 0) {
		PROF_IMPL_STORE(holder, 0);
		pthread_mutex_unlock(&mutex);
	}
}

bool profi_lock_claim(void)
{
	bool was_taken = false;

	if (lock_pid && holder != (uintptr_t)pthread_self()) {
		was_taken = pthread_mutex_trylock(&mutex) != 0;
		if (!was_taken)
			pthread_mutex_unlock(&mutex);
	}
	if (was_taken) {
		pthread_mutex_init(&mutex, NULL);
		holder = hold_depth = 0;
	}
	PROF_IMPL_STORE(lock_pid, getpid());
	return was_taken;
}

/* Sequentially consistent, as is profi_log_catch_up(): one of the two sees the other's store. */
void profi_notify(void)
{
	__atomic_fetch_add(&profi_registry.notices, 1, __ATOMIC_SEQ_CST);
	for (struct profi_log *log = __atomic_load_n(&profi_registry.logs, __ATOMIC_SEQ_CST); log;
	     log = log->next)
		if (__atomic_load_n(&log->head.gate, __ATOMIC_SEQ_CST))
			__atomic_store_n(&log->head.gate, 0, __ATOMIC_SEQ_CST);
}

static void refuse_name(const struct profi_names *names, const char *text, const char *file,
			int line)
{
	char start[64] = "";

	if (!text) {
		profi_problem(PROFI_BAD_NAME, "", file, line,
			      "a name is NULL; the call is ignored");
	} else if (strnlen(text, PROFI_MAX_NAME_LENGTH + 1) > PROFI_MAX_NAME_LENGTH) {
		memcpy(start, text, sizeof start - 1);
		profi_problem(PROFI_BAD_NAME, start, file, line,
			      "the name is longer than %d bytes; the call is ignored",
			      PROFI_MAX_NAME_LENGTH);
	} else if (PROFI_LOAD(names->count) == PROFI_MAX_NAMES) {
		profi_problem(PROFI_NAME_LIMIT, text, file, line,
			      "there are %d names already; this one is dropped", PROFI_MAX_NAMES);
	} else {
		profi_problem_no_memory(text);
	}
}

struct profi_name *profi_register(struct profi_names *names, const char *text, const char *file,
				  int line)
{
	struct profi_name *name = text ? profi_names_get(names, text) : NULL;

	if (!name)
		refuse_name(names, text, file, line);
	return name;
}

struct profi_name *profi_resolve(const struct profi_names *names, int32_t handle, const char *file,
				 int line)
{
	struct profi_name *name = profi_names_at(names, handle);

	if (!name)
		profi_problem(PROFI_BAD_HANDLE, "", file, line,
			      "%d is not a handle from %s; the call is ignored", (int)handle,
			      names == &profi_registry.events ? "prof_event" : "prof_stage");
	return name;
}

prof_event_t profi_event(const char *name)
{
	const struct profi_name *event = profi_register(&profi_registry.events, name, NULL, 0);

	return event ? event->id : 0;
}

const char *profi_event_name(prof_event_t event)
{
	const struct profi_name *name = profi_names_at(&profi_registry.events, event);

	return name ? name->text : NULL;
}

prof_stage_t profi_stage(const char *name)
{
	const struct profi_name *stage = profi_register(&profi_registry.stages, name, NULL, 0);

	return stage ? stage->id : 0;
}
