/* SPDX-License-Identifier: MIT */
/* The event of each construct in each scope. */
#include <stdio.h>

#include "base/elf/construct.h"
#include "modules/ompt/module.h"

enum {
	MAX_PREFIX = 255
};

const struct profi_ompt_scope profi_ompt_outermost = {.site.label = "", .is_on = true};

static void name_site(struct profi_ompt_site *site, const char *construct, const void *code)
{
	char place[PROFI_MAX_CONSTRUCT_PLACE], name[MAX_PREFIX + sizeof place + 64];

	if (profi_teams()->is_body_caller((uintptr_t)code))
		code = NULL;
	site->is_in_runtime = !profi_construct_place((uintptr_t)code, site->body, place);
	snprintf(name, sizeof name, "%somp %s%s%s", site->scope->site.label, construct,
		 place[0] ? " " : "", place);
	site->event = prof_event(name);
}

__attribute__((noinline)) static struct profi_ompt_site *
add_site(const struct profi_ompt_scope *scope, const char *construct, const void *code,
	 uintptr_t body)
{
	PROFI_KEEP_ERRNO();
	const struct profi_site_key key = {construct, scope, (uintptr_t)code};
	struct profi_ompt_site *site = profi_site_new(sizeof *site, key, NULL);

	if (!site) {
		profi_ompt_no_memory();
		return NULL;
	}
	site->scope = scope;
	site->body = body ? body : profi_teams()->body_passed_at((uintptr_t)code);
	if (scope->is_on)
		name_site(site, construct, code);
	return profi_site_add(&site->site);
}

static struct profi_ompt_site *find_site(const struct profi_ompt_scope *scope,
					 const char *construct, const void *code, uintptr_t body)
{
	const struct profi_site_key key = {construct, scope, (uintptr_t)code};
	struct profi_ompt_site *site = profi_site_find(key, NULL);

	return site ? site : add_site(scope, construct, code, body);
}

struct profi_ompt_site *profi_ompt_site(const struct profi_ompt_scope *scope, const char *construct,
					const void *code)
{
	return find_site(scope, construct, code, 0);
}

prof_event_t profi_ompt_event_beside(const struct profi_ompt_site *other, const char *construct)
{
	const struct profi_ompt_site *site = find_site(
		other->scope, construct, (const void *)other->site.key.where, other->body);

	return site ? site->event : 0;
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
