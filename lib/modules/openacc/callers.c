/* SPDX-License-Identifier: MIT */
/*
 * Finding the code that called the runtime, for a runtime that gives no source position.
 *
 * To unwind the stack costs many times what the rest of a callback does. So an unwinding is kept as
 * a route: where on the stack the runtime's return addresses lay, and the program's after them. A
 * later callback that finds the same ones there reads the last, and looks it up among known sites.
 *
 * Routes are only ever added, with no lock, and last as long as the process.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

#include "base/elf/place.h"
#include "base/guard.h"
#include "base/sites.h"
#include "core/state/lock.h"
#include "modules/openacc/module.h"

enum {
	MAX_STEPS = 8,
	MAX_OFFSET = 2048, /* less than what lies above the first frame of any thread */
	MAX_FUNCTION = PROFI_ACC_NAME_SIZE - 65, /* leaves room for the label and the offset */
};

struct route {
	struct route *next;
	bool is_unsteady; /* one of its frames changes in size, or a slot was not where expected */
	unsigned count;   /* of steps; the arrays are zero beyond them */
	uintptr_t addresses[MAX_STEPS];   /* the runtime's, from the callback outwards */
	uintptr_t offsets[MAX_STEPS + 1]; /* from the callback's frame; then the program's */
};

struct site {
	struct profi_site site;
	bool is_in_library;
	uint64_t unloads; /* when the event was found: another library may have the address since */
	prof_event_t event;
};

/* Stores release and loads acquire: whoever finds a record also sees it filled in. */
static struct route *routes;

/* The slot belongs to a frame of the runtime's. */
__attribute__((no_sanitize("address"))) static uintptr_t
slot_at(const struct profi_acc_caller *caller, uintptr_t offset)
{
	return *(const uintptr_t *)(caller->frame + offset);
}

/* The program's return address, or 0. */
static uintptr_t follow_routes(const struct profi_acc_caller *caller)
{
	for (const struct route *route = PROFI_LOAD(routes); route; route = route->next) {
		unsigned step = 1;

		if (route->addresses[0] != caller->address || PROFI_LOAD(route->is_unsteady))
			continue;
		while (step < route->count &&
		       slot_at(caller, route->offsets[step]) == route->addresses[step])
			step++;
		if (step == route->count)
			return slot_at(caller, route->offsets[step]);
	}
	return 0;
}

static void keep_route(const struct route *found)
{
	struct route *route;

	for (route = PROFI_LOAD(routes); route; route = route->next) {
		if (memcmp(route->addresses, found->addresses, sizeof found->addresses) != 0)
			continue;
		if (memcmp(route->offsets, found->offsets, sizeof found->offsets) != 0)
			PROF_IMPL_STORE(route->is_unsteady, true);
		return;
	}
	route = malloc(sizeof *route);
	if (!route)
		return;
	*route = *found;
	while (!__atomic_compare_exchange_n(&routes, &route->next, route, true, __ATOMIC_RELEASE,
					    __ATOMIC_RELAXED))
		continue;
}

struct walk {
	const struct profi_acc_caller *caller;
	struct profi_object runtime;
	struct route route;
	uintptr_t site;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *arg)
{
	struct walk *walk = arg;
	struct route *route = &walk->route;
	uintptr_t address = _Unwind_GetIP(context);
	/* Where a call instruction pushes the address. On other processors the test below fails. */
	uintptr_t offset = _Unwind_GetCFA(context) - sizeof address - walk->caller->frame;

	if (!route->count && address != walk->caller->address)
		return _URC_NO_REASON;
	route->offsets[route->count] = offset;
	if (route->count && (offset > MAX_OFFSET || slot_at(walk->caller, offset) != address))
		route->is_unsteady = true;
	if (address - walk->runtime.start >= walk->runtime.size)
		walk->site = address;
	if (walk->site || route->count == MAX_STEPS)
		return _URC_END_OF_STACK;
	route->addresses[route->count++] = address;
	return _URC_NO_REASON;
}

/* The program's return address, or 0. A runtime that is part of the program has no edge to find. */
static uintptr_t unwind(const struct profi_acc_caller *caller)
{
	struct walk walk = {.caller = caller};

	if (!profi_object_at(caller->address, &walk.runtime) || !*walk.runtime.path)
		return 0;
	_Unwind_Backtrace(visit_frame, &walk);
	if (walk.site)
		keep_route(&walk.route);
	return walk.site;
}

static prof_event_t known_event(const struct profi_acc_kind *kind, uintptr_t address)
{
	const struct site *site =
		profi_site_find((struct profi_site_key){kind, NULL, address}, NULL);

	if (!site || (site->is_in_library && PROFI_LOAD(site->unloads) != profi_object_unloads()))
		return 0;
	return PROFI_LOAD(site->event);
}

static prof_event_t event_at(const char *label, const struct profi_object *object,
			     uintptr_t address)
{
	char name[PROFI_ACC_NAME_SIZE];
	size_t length = (size_t)snprintf(name, sizeof name, "%s ", label);
	struct profi_code_place place;

	/* A return address lies after its call, and so may be the first byte after the function. */
	profi_place_read(object, address - 1, NULL, &place);
	place.file_offset++;
	place.function_offset++;
	place.function[MAX_FUNCTION] = '\0';
	profi_place_name(&place, program_invocation_short_name, name + length,
			 sizeof name - length);
	return prof_event(name);
}

static prof_event_t learn_event(const struct profi_acc_kind *kind, uintptr_t address)
{
	PROFI_GUARDED();
	const struct profi_site_key key = {kind, NULL, address};
	uint64_t unloads = profi_object_unloads();
	struct site *site = profi_site_find(key, NULL);
	struct profi_object object;
	prof_event_t event;

	if (!profi_object_at(address, &object))
		return 0;
	event = event_at(kind->label, &object, address);
	if (!site && (site = profi_site_new(sizeof *site, key, NULL))) {
		site->is_in_library = *object.path;
		site = profi_site_add(&site->site);
	}
	if (site) {
		PROF_IMPL_STORE(site->event, event);
		PROF_IMPL_STORE(site->unloads, unloads);
	}
	return event;
}

prof_event_t profi_acc_site_event(const struct profi_acc_kind *kind,
				  const struct profi_acc_caller *caller)
{
	prof_event_t event = known_event(kind, follow_routes(caller));
	uintptr_t address;

	if (event)
		return event;
	address = unwind(caller);
	if (!address)
		return 0;
	event = known_event(kind, address);
	return event ? event : learn_event(kind, address);
}
