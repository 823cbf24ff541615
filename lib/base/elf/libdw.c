/* SPDX-License-Identifier: MIT */
#include "base/elf/libdw.h"

#include <dlfcn.h>
#include <elf.h>

#include "base/elf/objects.h"

struct profi_libdw profi_libdw;
static bool has_tried, is_loaded;

static bool find(void *library, const char *name, void *member)
{
	void *symbol = dlsym(library, name);

	__atomic_store_n((void **)member, symbol, __ATOMIC_RELAXED);
	return symbol != NULL;
}

/* Threads that race find the same. */
bool profi_libdw_load(void)
{
	bool is_whole;
	void *library;

	if (__atomic_load_n(&has_tried, __ATOMIC_ACQUIRE))
		return profi_libdw_is_loaded();
	library = profi_object_open("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
	is_whole = library != NULL;
#define FIND(result, name, parameters) \
	is_whole = is_whole && find(library, #name, &profi_libdw.name);
	PROFI_LIBDW_CALLS(FIND)
	if (!is_whole)
		dlerror();
	PROF_IMPL_STORE(is_loaded, is_whole && profi_libdw.elf_version(EV_CURRENT));
	PROF_IMPL_STORE(has_tried, true);
	return profi_libdw_is_loaded();
}

bool profi_libdw_is_loaded(void)
{
	return __atomic_load_n(&is_loaded, __ATOMIC_ACQUIRE);
}
