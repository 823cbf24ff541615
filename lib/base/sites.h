/* SPDX-License-Identifier: MIT */
/*
 * The cache of sites: what a module has worked out for a code address or a label, such as its
 * event.
 *
 * Sites are only ever added, and no thread waits for another. So the cache may be used under the
 * loader's lock or a runtime's, and is whole in the child of a fork.
 */
#ifndef PROFI_SITES_H
#define PROFI_SITES_H

#include <prof.h>
#include <stdbool.h>

#include "base/hash.h"

enum {
	PROFI_SITE_BUCKETS = 1 << 15
};

struct profi_site_key {
	const void *kind;  /* an address of the module's own, which sets its sites apart */
	const void *scope; /* anything else that the name depends on, or NULL */
	uintptr_t where;   /* the code address, or the label's hash */
};

/* The first member of a module's record. */
struct profi_site {
	struct profi_site *next;
	struct profi_site_key key;
	const char *label;
};

/* A label comes in parts, so that a lookup need not join them. A code address has NULL for one. */
#define PROFI_PARTS(...) ((const char *const[]){__VA_ARGS__, NULL})

extern struct profi_site *profi_sites[PROFI_SITE_BUCKETS] PROF_IMPL_HIDDEN;

/* A record of this size to fill in, zeroed but for its site. NULL for want of memory. */
void *profi_site_new(size_t size, struct profi_site_key key, const char *const *label);

/* Gives the record that now stands for the site. If another thread's came first, frees this one. */
void *profi_site_add(struct profi_site *site);

/* The same for a record in the caller's own memory, which it does not free. */
void *profi_site_link(struct profi_site *site);

bool profi_site_has_label(const struct profi_site *site, const char *const *label);

static inline struct profi_site_key profi_label_key(const void *kind, const char *const *label)
{
	uint64_t hash = 0;

	for (; *label; label++)
		hash = 31 * hash + profi_hash_bytes(*label, strlen(*label));
	return (struct profi_site_key){.kind = kind, .where = (uintptr_t)hash};
}

static inline struct profi_site **profi_site_bucket(struct profi_site_key key)
{
	uint64_t hash = profi_hash_mix(key.where + (uintptr_t)key.kind, (uintptr_t)key.scope);

	return &profi_sites[hash % PROFI_SITE_BUCKETS];
}

/* The record, or NULL if there is none yet. */
static inline void *profi_site_find(struct profi_site_key key, const char *const *label)
{
	struct profi_site *site = __atomic_load_n(profi_site_bucket(key), __ATOMIC_ACQUIRE);

	while (site &&
	       (site->key.where != key.where || site->key.kind != key.kind ||
		site->key.scope != key.scope || (label && !profi_site_has_label(site, label))))
		site = site->next;
	return site;
}

#endif
