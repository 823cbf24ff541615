/* SPDX-License-Identifier: MIT */
/*
 * Part of the library that prof run preloads: a stand-in for each call by which gcc's code opens a
 * region. The first call from a newly loaded object comes here and loads the module, which leads
 * that object's later calls past this library.
 */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/process/streams.h"
#include "modules/teams/detour.h"
#include "modules/teams/run.h"
#include "modules/teams/runtimes.h"

#ifdef PROFI_DETOUR_STUB

static const char *const names[] = {
#define REGION(name, ...) #name,
#define OTHER REGION
#include "modules/teams/entries.def"
};

/* The store keeps dlsym from being a tail call, which would make it search from another place. */
static uintptr_t find_next(const char *name)
{
	volatile uintptr_t function = (uintptr_t)dlsym(RTLD_NEXT, name);

	return function;
}

static void *open_module(void)
{
	const char *slash;
	char path[PATH_MAX];
	void *module, *entry;
	Dl_info own;

	if (!dladdr(names, &own) || !(slash = strrchr(own.dli_fname, '/')))
		return NULL;
	(void)snprintf(path, sizeof path, "%.*s/" PROFI_GOMP_MODULE, (int)(slash - own.dli_fname),
		       own.dli_fname);
	module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	entry = module ? dlsym(module, "prof_impl_gomp_follow") : NULL;
	if (!entry)
		profi_warn("gcc's OpenMP is not recorded, as " PROFI_GOMP_MODULE
			   " cannot be loaded");
	return entry;
}

/* Threads that race find the same. */
static profi_gomp_follower find_module(void)
{
	static void *entry;
	static bool has_tried;

	if (!__atomic_load_n(&has_tried, __ATOMIC_ACQUIRE)) {
		__atomic_store_n(&entry, open_module(), __ATOMIC_RELAXED);
		__atomic_store_n(&has_tried, true, __ATOMIC_RELEASE);
	}
	return (profi_gomp_follower)(uintptr_t)__atomic_load_n(&entry, __ATOMIC_RELAXED);
}

static unsigned waiting_scouts;

static void *scout(void *unused)
{
	Dl_info own;

	dladdr(names, &own);
	__atomic_fetch_sub(&waiting_scouts, 1, __ATOMIC_RELEASE);
	return unused;
}

/*
 * A constructor runs under the dynamic linker's lock, and may be waiting for this thread. There is
 * no way to try that lock, so a thread of prof's goes ahead. Nobody waits for the main thread so.
 */
static bool can_ask_linker(void)
{
	const struct timespec nap = {.tv_nsec = 100000};
	const int most_naps = 2000;
	static bool has_given_up;
	sigset_t all, before;
	pthread_t thread;

	if (syscall(SYS_gettid) == getpid())
		return true;
	if (PROFI_LOAD(has_given_up) && PROFI_LOAD(waiting_scouts))
		return false;
	__atomic_fetch_add(&waiting_scouts, 1, __ATOMIC_RELAXED);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (pthread_create(&thread, NULL, scout, NULL) == 0)
		pthread_detach(thread);
	else
		__atomic_fetch_sub(&waiting_scouts, 1, __ATOMIC_RELAXED);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	for (int naps = 0; naps < most_naps && PROFI_LOAD(waiting_scouts); naps++)
		nanosleep(&nap, NULL);
	PROF_IMPL_STORE(has_given_up, PROFI_LOAD(waiting_scouts) != 0);
	return !PROFI_LOAD(has_given_up);
}

struct lookup {
	const char *name;
	uintptr_t function;
};

static bool bind_for(const struct dl_phdr_info *object, void *arg)
{
	struct lookup *lookup = arg;

	lookup->function = profi_bind(object, lookup->name, lookup->function).function;
	return true;
}

static uintptr_t pass_on(const struct profi_detour *detour, struct profi_call *call)
{
	PROFI_GUARDED();
	bool can_ask = can_ask_linker();
	struct lookup lookup = {names[detour->entry],
				can_ask ? find_next(names[detour->entry]) : 0};
	profi_gomp_follower follow;

	/* The body tells whose call it is, where a tail call has hidden the caller. */
	if (!profi_ask_object_at(call->registers[0], bind_for, &lookup) &&
	    !profi_ask_object_at(call->return_address, bind_for, &lookup))
		profi_ask_object_at((uintptr_t)names, bind_for, &lookup);
	/* A program that found this name by looking for a runtime gets a team of one. */
	if (!lookup.function) {
		uintptr_t body = call->registers[0];

		dlerror();
		call->registers[0] = call->registers[1];
		return body;
	}
	follow = can_ask ? find_module() : NULL;
	if (follow)
		lookup.function = follow(find_next, detour->entry, lookup.function);
	dlerror();
	return lookup.function;
}

/* clang-format off */
#define OTHER(name, form)
#define REGION(name, ...) \
	const struct profi_detour profi_stand_in_##name PROF_IMPL_HIDDEN = { \
		.hook = pass_on, .entry = PROFI_ENTRY_##name}; \
	__asm__(".pushsection .text\n.balign 16\n.globl " #name "\n.type " #name ", %function\n" \
		#name ":\n.cfi_startproc\n" PROFI_DETOUR_STUB("profi_stand_in_" #name) \
		".cfi_endproc\n.size " #name ", . - " #name "\n.popsection");
#include "modules/teams/entries.def"
/* clang-format on */

#endif
