/* SPDX-License-Identifier: MIT */
/* From the program's names and handles to the registry's names, refusing those that are bad. */
#ifndef PROFI_LOOKUP_H
#define PROFI_LOOKUP_H

#include "core/state/names.h"

/* Finds or registers a name that the program gave. Where it cannot, it says why and gives NULL. */
struct profi_name *profi_register(struct profi_names *names, const char *text, const char *file,
				  int line);

/* The same for a handle. */
struct profi_name *profi_resolve(const struct profi_names *names, int32_t handle, const char *file,
				 int line);

prof_event_t profi_event(const char *name);
const char *profi_event_name(prof_event_t event);
prof_stage_t profi_stage(const char *name);

/* For a handle that prof has given. */
void profi_give_trait(prof_event_t event, enum profi_trait trait);

/* Among the copies of a module, the first offer for a role is what every later one gets back. */
const void *profi_claim(const char *role, const void *offer);

#endif
