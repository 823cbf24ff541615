/* SPDX-License-Identifier: MIT */
#include "base/elf/next_definition.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/elf/objects.h"
#include "base/guard.h"

/* For the object that holds an address or, if that is 0, for one by its place. Those before this
 * library never match: they have had their turn, and may be what passed the call on. */
struct search {
	uintptr_t address;
	int to_skip;
	bool is_past_own;
	char path[PATH_MAX];
};

static int visit_object(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct search *search = arg;

	(void)size;
	if (!search->is_past_own) {
		search->is_past_own = profi_segment_at(object, (uintptr_t)profi_target_add);
		return 0;
	}
	if (search->address ? !profi_segment_at(object, search->address) : search->to_skip-- > 0)
		return 0;
	(void)snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
	return 1;
}

/* Not from inside dl_iterate_phdr, as dlopen takes its locks in the other order. */
static void *open_if_it_has(const char *path, const char *name, const char *other_name)
{
	void *object = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);

	if (!object || (dlsym(object, name) && dlsym(object, other_name)))
		return object;
	dlclose(object);
	return NULL;
}

static void *first_that_has(const char *name, const char *other_name)
{
	void *object = NULL;

	for (int i = 0; !object; i++) {
		struct search search = {.to_skip = i};

		if (!dl_iterate_phdr(visit_object, &search))
			break;
		object = open_if_it_has(search.path, name, other_name);
	}
	return object;
}

/* A tail call hides the true caller; then the real library is likelier than a stub. */
static void *plugin_scope(const char *name, const char *landmark, uintptr_t caller)
{
	struct search search = {.address = caller};
	void *scope = NULL;

	if (dl_iterate_phdr(visit_object, &search))
		scope = open_if_it_has(search.path, name, name);
	if (!scope)
		scope = first_that_has(name, landmark);
	return scope ? scope : first_that_has(name, name);
}

/* So that a target is never in an object that has been unloaded. The plug-in itself may go. */
static void keep_loaded(const void *symbol)
{
	Dl_info info;

	if (symbol && dladdr(symbol, &info))
		(void)dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

/* Without memory, the target is found again at the next call. */
static void remember(const struct profi_target **targets, const struct profi_target *found)
{
	struct profi_target *target = malloc(sizeof *target);

	if (!target)
		return;
	*target = *found;
	target->next = __atomic_load_n(targets, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(targets, &target->next, target, true, __ATOMIC_RELEASE,
					    __ATOMIC_RELAXED))
		continue;
}

profi_any_function profi_target_add(const struct profi_target **targets,
				    const struct profi_replaced *library, const char *name,
				    uintptr_t caller)
{
	PROFI_GUARDED();
	struct profi_target target = {.size = UINTPTR_MAX};
	void *scope = RTLD_NEXT, *symbol = dlsym(scope, name);

	if (!symbol) {
		struct profi_object object;

		if (!profi_object_at(caller, &object))
			object = (struct profi_object){.start = caller, .size = 1};
		target.start = object.start;
		target.size = object.size;
		scope = plugin_scope(name, library->landmark, caller);
		symbol = scope ? dlsym(scope, name) : NULL;
		keep_loaded(symbol);
	}
	if (symbol) {
		target.function = library->wrap(scope, name, (profi_any_function)symbol);
		remember(targets, &target);
	}
	if (scope && scope != RTLD_NEXT)
		dlclose(scope);
	dlerror();
	return target.function;
}
