/* SPDX-License-Identifier: MIT */
/* The event of each construct in each scope. Lists only grow, so no thread waits for another. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "modules/ompt/place.h"
#include "modules/ompt/tool.h"

enum {
	BUCKETS = 2048,
	MAX_PREFIX = 255,
	MAX_PLACE = 700,
};

const struct profi_ompt_scope profi_ompt_outermost = {NULL, true, ""};

static const struct profi_ompt_scope *scopes = &profi_ompt_outermost;
static struct profi_ompt_site *sites[BUCKETS];

static void name_site(struct profi_ompt_site *site)
{
	char place[MAX_PLACE], name[MAX_PREFIX + MAX_PLACE + 64];

	site->is_in_runtime = !profi_ompt_place(site->code, place, sizeof place) && site->code;
	snprintf(name, sizeof name, "%somp %s%s%s", site->scope->prefix, site->construct,
		 place[0] ? " " : "", place);
	site->event = prof_event(name);
}

static struct profi_ompt_site *search(struct profi_ompt_site *site,
				      const struct profi_ompt_site *key)
{
	while (site && (site->code != key->code || site->construct != key->construct ||
			site->scope != key->scope))
		site = site->next;
	return site;
}

__attribute__((noinline)) static struct profi_ompt_site *add_site(struct profi_ompt_site **bucket,
								  const struct profi_ompt_site *key)
{
	struct profi_ompt_site *site = malloc(sizeof *site);

	if (!site) {
		profi_ompt_no_memory();
		return NULL;
	}
	*site = *key;
	if (site->scope->is_on)
		name_site(site);
	while (!__atomic_compare_exchange_n(bucket, &site->next, site, false, __ATOMIC_ACQ_REL,
					    __ATOMIC_ACQUIRE)) {
		struct profi_ompt_site *winner = search(site->next, key);

		if (winner) {
			free(site);
			return winner;
		}
	}
	return site;
}

struct profi_ompt_site *profi_ompt_site(const struct profi_ompt_scope *scope, const char *construct,
					const void *code)
{
	const struct profi_ompt_site key = {.construct = construct, .code = code, .scope = scope};
	uint64_t hash = profi_hash_mix((uintptr_t)code + (uintptr_t)construct, (uintptr_t)scope);
	struct profi_ompt_site **bucket = &sites[hash % BUCKETS];
	struct profi_ompt_site *site = search(__atomic_load_n(bucket, __ATOMIC_ACQUIRE), &key);

	if (!site) {
		int saved = errno;

		site = add_site(bucket, &key);
		errno = saved;
	}
	return site;
}

prof_event_t profi_ompt_event(const struct profi_ompt_scope *scope, const char *construct,
			      const void *code)
{
	const struct profi_ompt_site *site =
		scope->is_on ? profi_ompt_site(scope, construct, code) : NULL;

	return site ? site->event : 0;
}

/* Two threads may add the same scope at once. Both copies then give the same names. */
static const struct profi_ompt_scope *find_scope(bool is_on, const char *prefix)
{
	const struct profi_ompt_scope *first = __atomic_load_n(&scopes, __ATOMIC_ACQUIRE);
	size_t size = strlen(prefix) + 1;
	struct profi_ompt_scope *scope;
	int saved = errno;

	for (const struct profi_ompt_scope *known = first; known; known = known->next)
		if (known->is_on == is_on && !strcmp(known->prefix, prefix))
			return known;
	scope = malloc(sizeof *scope + size);
	errno = saved;
	if (!scope)
		return NULL;
	*scope = (struct profi_ompt_scope){first, is_on, memcpy(scope + 1, prefix, size)};
	while (!__atomic_compare_exchange_n(&scopes, &scope->next, scope, false, __ATOMIC_ACQ_REL,
					    __ATOMIC_ACQUIRE))
		;
	return scope;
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
	if ((size_t)snprintf(whole, sizeof whole, "%s%s", thread->scope->prefix,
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
