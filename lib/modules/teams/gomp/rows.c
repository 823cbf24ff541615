/* SPDX-License-Identifier: MIT */
/* The module through which prof run gives libgomp's regions rows. It names them. */
#include <stdio.h>

#include "base/elf/construct.h"
#include "base/guard.h"
#include "base/sites.h"
#include "modules/teams/run.h"

struct site {
	struct profi_site site;
	prof_event_t event;
};

__attribute__((noinline)) static struct site *add_site(struct profi_site_key key)
{
	PROFI_GUARDED();
	struct site *site = profi_site_new(sizeof *site, key, NULL);
	char place[PROFI_MAX_CONSTRUCT_PLACE], name[sizeof place + 64];

	if (!site) {
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "omp parallel",
					     "a region is left out, for want of memory");
		return NULL;
	}
	profi_construct_place(profi_teams()->is_body_caller(key.where) ? 0 : key.where,
			      (uintptr_t)key.scope, place);
	(void)snprintf(name, sizeof name, "omp %s%s%s", (const char *)key.kind, *place ? " " : "",
		       place);
	site->event = prof_event(name);
	return profi_site_add(&site->site);
}

static prof_event_t event_of(const char *construct, uintptr_t code, uintptr_t body)
{
	const struct profi_site_key key = {construct, (const void *)body, code};
	const struct site *site = profi_site_find(key, NULL);

	if (!site)
		site = add_site(key);
	return site ? site->event : 0;
}

__attribute__((constructor)) static void loaded(void)
{
	profi_construct_prepare();
}

__attribute__((visibility("default"))) uintptr_t
prof_impl_gomp_follow(profi_next_finder find_next, unsigned entry, uintptr_t function)
{
	return profi_teams()->add_rows(event_of, find_next, entry, function);
}
