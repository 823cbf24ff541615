/* SPDX-License-Identifier: MIT */
#include "core/state/lookup.h"

#include <string.h>

#include "core/state/problems.h"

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

void profi_give_trait(prof_event_t event, enum profi_trait trait)
{
	__atomic_fetch_or(&profi_names_at(&profi_registry.events, event)->traits, (uint8_t)trait,
			  __ATOMIC_RELEASE);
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

const void *profi_claim(const char *role, const void *offer)
{
	struct profi_name *name = profi_names_get(&profi_registry.texts, role);

	if (!name)
		return offer;
	profi_lock();
	offer = name->holder = name->holder ? name->holder : offer;
	profi_unlock();
	return offer;
}
