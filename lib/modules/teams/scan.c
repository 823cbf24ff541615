/* SPDX-License-Identifier: MIT */
/* Leading the loaded objects' calls of a runtime through detours. */
#include <dlfcn.h>
#include <string.h>

#include "base/elf/imports.h"
#include "base/elf/objects.h"
#include "base/guard.h"
#include "modules/teams/module.h"
#include "modules/teams/runtimes.h"

enum {
	MAX_TRIES = 8
};

const struct profi_entry_row profi_entries[] = {
#define REGION(name, arguments, form) {#name, arguments, PROFI_FORM_##form},
#define OTHER(name, form) REGION(name, 0, form)
#include "modules/teams/entries.def"
};

profi_construct_namer profi_region_namer;
static profi_next_finder find_past_loader;

/* The loads and unloads of objects that had happened at the latest scan. */
static uint64_t scanned_changes;

struct scan {
	uint64_t changes;
	bool has_one_runtime;
	bool is_past_program;
	bool can_pass_loader;
	uintptr_t globals[PROFI_ENTRIES];
};

static uintptr_t detour_for(unsigned entry, uintptr_t function)
{
	return profi_detour_get((struct profi_detour){.hook = profi_teams_hook,
						      .function = function,
						      .entry = (uint16_t)entry,
						      .is_libgomp = profi_is_in_libgomp(function)});
}

static bool is_loader(const struct dl_phdr_info *object, void *unused)
{
	(void)unused;
	return profi_is_run_loader(object);
}

/* Where a call leads, or will once it is bound. 0 if that is in doubt. */
static uintptr_t function_behind(const struct scan *scan, const struct dl_phdr_info *object,
				 unsigned entry, uintptr_t bound)
{
	bool is_at_loader = profi_ask_object_at(bound, is_loader, NULL);
	struct profi_binding binding;

	if (!is_at_loader && !profi_segment_at(object, bound))
		return bound;
	/* The loader is left the first call, at which it asks for rows and a new scan. */
	if (!scan->can_pass_loader &&
	    (is_at_loader || profi_ask_object_at(scan->globals[entry], is_loader, NULL)))
		return 0;
	binding = profi_bind(object, profi_entries[entry].name, scan->globals[entry]);
	if (is_at_loader || binding.is_proven || scan->has_one_runtime || !scan->is_past_program)
		return binding.function;
	return 0;
}

static bool is_worth_following(unsigned entry, uintptr_t function)
{
	enum profi_form form = profi_entries[entry].form;

	return form != PROFI_FORM_TASKWAIT ||
	       (PROFI_LOAD(profi_region_namer) && profi_is_in_libgomp(function));
}

static void redirect(const struct dl_phdr_info *object, const char *name, ElfW(Addr) * slot,
		     void *scan)
{
	uintptr_t bound, function, detour;
	unsigned entry = 0;

	if (strncmp(name, "GOMP_", 5) != 0 && strncmp(name, "__kmpc_", 7) != 0)
		return;
	while (entry < PROFI_ENTRIES && strcmp(name, profi_entries[entry].name) != 0)
		entry++;
	bound = __atomic_load_n(slot, __ATOMIC_RELAXED);
	if (entry == PROFI_ENTRIES || !bound || profi_is_detour(bound))
		return;
	function = function_behind(scan, object, entry, bound);
	detour = function && is_worth_following(entry, function) ? detour_for(entry, function) : 0;
	if (detour)
		profi_import_set(object, slot, detour);
}

static int redirect_object(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct scan *scan = arg;

	(void)size;
	if (profi_changes_of(object) != scan->changes)
		return 1;
	profi_imports_visit(object, redirect, scan);
	scan->is_past_program = true;
	return 0;
}

/*
 * An object is listed before it is relocated, and must not be touched until then. dlsym waits for
 * any that another thread is loading, so all are whole if the list is the same after it as before.
 */
static bool try_scan(void)
{
	profi_next_finder find_next = __atomic_load_n(&find_past_loader, __ATOMIC_ACQUIRE);
	struct scan scan = {.can_pass_loader = find_next != NULL};
	unsigned runtimes;

	scan.changes = profi_object_changes();
	if (scan.changes == PROFI_LOAD(scanned_changes))
		return true;
	runtimes = profi_runtime_count();
	if (!runtimes || !profi_teams_prepare())
		return true;
	scan.has_one_runtime = runtimes == 1;
	for (unsigned entry = 0; entry < PROFI_ENTRIES; entry++) {
		uintptr_t global = (uintptr_t)dlsym(RTLD_DEFAULT, profi_entries[entry].name);

		if (find_next && profi_ask_object_at(global, is_loader, NULL))
			global = find_next(profi_entries[entry].name);
		scan.globals[entry] = global;
	}
	dlerror();
	if (dl_iterate_phdr(redirect_object, &scan))
		return false;
	PROF_IMPL_STORE(scanned_changes, scan.changes);
	return true;
}

void profi_teams_scan(void)
{
	PROFI_KEEP_ERRNO();

	for (int tries = 0; tries < MAX_TRIES && !try_scan(); tries++)
		continue;
}

uintptr_t profi_teams_add_rows(profi_construct_namer name, profi_next_finder find_next,
			       unsigned entry, uintptr_t function)
{
	uintptr_t detour;

	PROF_IMPL_STORE(profi_region_namer, name);
	if (!__atomic_exchange_n(&find_past_loader, find_next, __ATOMIC_ACQ_REL))
		PROF_IMPL_STORE(scanned_changes, 0);
	profi_teams_scan();
	detour = profi_teams_prepare() ? detour_for(entry, function) : 0;
	return detour ? detour : function;
}
