/* SPDX-License-Identifier: MIT */
/* From Kokkos's labels to events. Each is demangled and classed once, and found with no lock. */
#include <stdlib.h>

#include "modules/kokkos/module.h"

static const struct {
	const char *class_name;
	bool may_be_mangled;
} kinds[] = {
	[PROFI_KOKKOS_FOR] = {"kokkos_for", true},
	[PROFI_KOKKOS_REDUCE] = {"kokkos_reduce", true},
	[PROFI_KOKKOS_SCAN] = {"kokkos_scan", true},
	[PROFI_KOKKOS_FENCE] = {"kokkos_fence", false},
	[PROFI_KOKKOS_COPY] = {"kokkos_copy", false},
	[PROFI_KOKKOS_ALLOCATION] = {"kokkos_allocation", false},
	[PROFI_KOKKOS_REGION] = {"kokkos_region", false},
	[PROFI_KOKKOS_SECTION] = {"kokkos_section", false},
	[PROFI_KOKKOS_MARK] = {"kokkos_mark", false},
	[PROFI_KOKKOS_TEXT] = {NULL, false},
};

static prof_event_t register_event(enum profi_kokkos_kind kind, const char *text)
{
	char *readable = kinds[kind].may_be_mangled ? profi_kokkos_demangle(text) : NULL;
	prof_event_t event = prof_event(readable ? readable : text);

	free(readable);
	if (event)
		prof_set_class(event, kinds[kind].class_name);
	return event;
}

static struct profi_kokkos_name *add(enum profi_kokkos_kind kind, const char *const *parts)
{
	PROFI_KEEP_ERRNO();
	struct profi_kokkos_name *name =
		profi_site_new(sizeof *name, profi_label_key(&kinds[kind], parts), parts);

	if (!name) {
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "Kokkos",
					     "a call is dropped, for want of memory for its name");
		return NULL;
	}
	if (kind != PROFI_KOKKOS_TEXT && !(name->event = register_event(kind, name->site.label))) {
		free(name);
		return NULL;
	}
	return profi_site_add(&name->site);
}

struct profi_kokkos_name *profi_kokkos_name(enum profi_kokkos_kind kind, const char *const *parts)
{
	struct profi_kokkos_name *name;

	if (!profi_self())
		return NULL;
	name = profi_site_find(profi_label_key(&kinds[kind], parts), parts);
	return name ? name : add(kind, parts);
}

prof_event_t profi_kokkos_event(enum profi_kokkos_kind kind, const char *const *parts)
{
	PROFI_OWN_WORK(profi_self());
	const struct profi_kokkos_name *name = profi_kokkos_name(kind, parts);

	return name ? name->event : 0;
}
