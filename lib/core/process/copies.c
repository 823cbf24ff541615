/* SPDX-License-Identifier: MIT */
/*
 * Electing one among the copies of this release, for the whole process.
 *
 * Symbols cannot do it: executables export none, and runtimes load tools with RTLD_LOCAL. So each
 * copy has an ELF note that leads to its profi_elected, and the first copy to look for the others
 * offers itself.
 */
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>

#include "base/elf/objects.h"
#include "base/guard.h"
#include "base/heap.h"
#include "core/outputs/releases.h"
#include "core/process/calls.h"
#include "core/process/ending.h"
#include "core/process/life.h"
#include "core/process/signals.h"

#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

__attribute__((used)) const struct profi_calls *profi_elected;

/* Its type is the release, and its body the distance from there to the variable. */
__asm__(".pushsection .note.prof, \"a\", %note\n"
	".balign 4\n"
	".long 5, 4, " TEXT(PROF_IMPL_RELEASE) "\n"
					       ".asciz \"" PROFI_NOTE_NAME "\"\n"
					       ".balign 4\n"
					       ".long profi_elected - .\n"
					       ".popsection");

struct search {
	bool offering; /* false on the first pass, which only looks */
	const struct profi_calls *winner;
	bool won;
};

static const struct profi_calls **variable_of(const struct dl_phdr_info *object)
{
	struct profi_copy copy = profi_copy_in(object);

	return copy.release == PROF_IMPL_RELEASE ? copy.variable : NULL;
}

/* Two copies that offer at once both go to the first copy's variable, where one of them wins. */
static void offer(struct search *search, const struct profi_calls **variable)
{
	search->won = __atomic_compare_exchange_n(variable, &search->winner, &profi_own_calls,
						  false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
	if (search->won)
		search->winner = &profi_own_calls;
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *arg)
{
	const struct profi_calls **variable = variable_of(object);
	struct search *search = arg;

	(void)size;
	if (variable && search->offering)
		offer(search, variable);
	else if (variable)
		search->winner = __atomic_load_n(variable, __ATOMIC_ACQUIRE);
	return search->winner != NULL;
}

/* Finds the name of the object that holds this copy; the program's own is empty. */
static int find_own_name(struct dl_phdr_info *object, size_t size, void *name)
{
	(void)size;
	if (variable_of(object) != &profi_elected)
		return 0;
	*(const char **)name = object->dlpi_name;
	return 1;
}

void profi_stay_loaded(void)
{
	const char *name = NULL;

	dl_iterate_phdr(find_own_name, &name);
	if (name && *name)
		profi_object_open(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

const struct profi_calls *profi_elect(void)
{
	struct search search = {0};
	PROFI_KEEP_ERRNO();

	for (int pass = 0; pass < 2 && !search.winner; pass++) {
		search.offering = pass == 1;
		dl_iterate_phdr(visit_object, &search);
	}
	/* The notes were stripped, so this copy is on its own. */
	if (!search.winner)
		offer(&search, &profi_elected);
	__atomic_store_n(&profi_heap, search.winner->heap, __ATOMIC_RELEASE);
	__atomic_store_n(&profi_elected, search.winner, __ATOMIC_RELEASE);
	if (search.won) {
		profi_stay_loaded();
		profi_load();
	}
	return search.winner;
}

/* At load, and not at first use: by then descriptor 2 may be the program's data. */
__attribute__((constructor(101))) static void on_load(void)
{
	PROFI_KEEP_ERRNO();

	if (profi_core()->lay_detours() && profi_core() == &profi_own_calls) {
		profi_signals_apply();
		profi_ending_watch_main();
	}
}

#ifdef __GLIBC__
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_atexit(void (*handler)(void *), void *arg, void *object);

static void join_exit(void *unused)
{
	(void)unused;
	profi_exit();
}

/* A thread that returns from main meanwhile passes no detour, but finds a handler to wait in. */
static void after_destructors(void *unused)
{
	__cxa_atexit(join_exit, NULL, NULL);
	join_exit(unused);
}
#endif

__attribute__((destructor(101))) static void on_unload(void)
{
	if (profi_core() != &profi_own_calls)
		return;
#ifdef __GLIBC__
	/* A handler that is added now, for no object, runs after the destructors of all objects. */
	if (__cxa_atexit(after_destructors, NULL, NULL) == 0)
		return;
#endif
	profi_exit();
}
