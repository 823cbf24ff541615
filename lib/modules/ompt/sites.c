/* SPDX-License-Identifier: MIT */
/* The event of each construct in each scope. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/elf/demangle.h"
#include "base/elf/place.h"
#include "modules/ompt/module.h"

enum {
	MAX_PREFIX = 255,
	MAX_FUNCTION = 400,
	MAX_PLACE = 700,
};

const struct profi_ompt_scope profi_ompt_outermost = {.site.label = "", .is_on = true};

static profi_demangler demangle;
static char program_path[PATH_MAX];

void profi_ompt_prepare_places(void)
{
	demangle = profi_find_demangler();
	if (readlink(PROFI_PROGRAM_FILE, program_path, sizeof program_path - 1) < 0)
		snprintf(program_path, sizeof program_path, "program");
	profi_ompt_prepare_lines();
}

static bool is_runtime(const char *path)
{
	static const char *const names[] = {"libomp.",       "libomp-",   "libomp5.",
					    "libomptarget.", "libiomp5.", "libgomp."};

	for (size_t i = 0; i < sizeof names / sizeof *names; i++)
		if (!strncmp(basename(path), names[i], strlen(names[i])))
			return true;
	return false;
}

static void name_place(const struct profi_object *object, uintptr_t address, char text[MAX_PLACE])
{
	struct profi_code_place place;
	char *readable = NULL;
	int status;

	profi_place_read(object, address, profi_ompt_line, &place);
	/* A compiler's own parts of f are f._omp_fn.0 and the like, or begin with a dot. */
	if (place.line[0] || place.function[0] == '.')
		place.function[strcspn(place.function, ".")] = '\0';
	if (demangle && !strncmp(place.function, "_Z", 2))
		readable = demangle(place.function, NULL, NULL, &status);
	if (readable)
		snprintf(place.function, sizeof place.function, "%s", readable);
	free(readable);
	place.function[MAX_FUNCTION] = '\0';
	profi_place_name(&place, basename(program_path), text, MAX_PLACE);
}

static void name_site(struct profi_ompt_site *site, const char *construct, const void *code)
{
	/* One byte back is inside the call, and so on the construct's line. */
	uintptr_t address = (uintptr_t)code - 1;
	char place[MAX_PLACE] = "", name[MAX_PREFIX + MAX_PLACE + 64];
	struct profi_object object;

	if (code && profi_object_at(address, &object)) {
		site->is_in_runtime = is_runtime(object.path);
		if (!site->is_in_runtime)
			name_place(&object, address, place);
	}
	snprintf(name, sizeof name, "%somp %s%s%s", site->scope->site.label, construct,
		 place[0] ? " " : "", place);
	site->event = prof_event(name);
}

__attribute__((noinline)) static struct profi_ompt_site *
add_site(const struct profi_ompt_scope *scope, const char *construct, const void *code)
{
	PROFI_KEEP_ERRNO();
	const struct profi_site_key key = {construct, scope, (uintptr_t)code};
	struct profi_ompt_site *site = profi_site_new(sizeof *site, key, NULL);

	if (!site) {
		profi_ompt_no_memory();
		return NULL;
	}
	site->scope = scope;
	if (scope->is_on)
		name_site(site, construct, code);
	return profi_site_add(&site->site);
}

struct profi_ompt_site *profi_ompt_site(const struct profi_ompt_scope *scope, const char *construct,
					const void *code)
{
	const struct profi_site_key key = {construct, scope, (uintptr_t)code};
	struct profi_ompt_site *site = profi_site_find(key, NULL);

	return site ? site : add_site(scope, construct, code);
}

prof_event_t profi_ompt_event(const struct profi_ompt_scope *scope, const char *construct,
			      const void *code)
{
	const struct profi_ompt_site *site =
		scope->is_on ? profi_ompt_site(scope, construct, code) : NULL;

	return site ? site->event : 0;
}

static const struct profi_ompt_scope *find_scope(bool is_on, const char *prefix)
{
	PROFI_KEEP_ERRNO();
	static const char off_and_on[2];
	const struct profi_site_key key = profi_label_key(&off_and_on[is_on], PROFI_PARTS(prefix));
	struct profi_ompt_scope *scope = profi_site_find(key, PROFI_PARTS(prefix));

	if (is_on && !*prefix)
		return &profi_ompt_outermost;
	if (scope)
		return scope;
	scope = profi_site_new(sizeof *scope, key, PROFI_PARTS(prefix));
	if (!scope)
		return NULL;
	scope->is_on = is_on;
	return profi_site_add(&scope->site);
}

int profi_ompt_push_scope(int on, const char *prefix)
{
	struct profi_ompt_thread *thread = profi_ompt_thread();
	const struct profi_ompt_scope *scope;
	char whole[MAX_PREFIX + 1];

	if (!thread)
		return profi_self() ? -ENOMEM : 0;
	if (thread->pushes == PROFI_OMPT_MAX_PUSHES)
		return -ENOSPC;
	if ((size_t)snprintf(whole, sizeof whole, "%s%s", thread->scope->site.label,
			     prefix ? prefix : "") > MAX_PREFIX)
		return -ENAMETOOLONG;
	scope = find_scope(on != 0, whole);
	if (!scope)
		return -ENOMEM;
	thread->pushed[thread->pushes++] = thread->scope;
	thread->scope = scope;
	return 0;
}

int profi_ompt_pop_scope(void)
{
	struct profi_ompt_thread *thread = profi_ompt_thread();

	if (!thread)
		return profi_self() ? -ENOMEM : 0;
	if (thread->pushes == thread->floor)
		return -EINVAL;
	thread->scope = thread->pushed[--thread->pushes];
	return 0;
}
