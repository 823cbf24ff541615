/* SPDX-License-Identifier: MIT */
/* From Kokkos's labels to events. Each is demangled and classed once, and found with no lock. */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "modules/kokkos/module.h"

enum {
	BUCKETS = 1 << 15
};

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
};

static struct profi_kokkos_name *buckets[BUCKETS];

static bool is_made_of(const char *text, const char *const *parts)
{
	for (; *parts; parts++) {
		size_t length = strlen(*parts);

		if (strncmp(text, *parts, length) != 0)
			return false;
		text += length;
	}
	return !*text;
}

static struct profi_kokkos_name *find(struct profi_kokkos_name *name, uint64_t hash,
				      enum profi_kokkos_kind kind, const char *const *parts)
{
	while (name && !(name->hash == hash && name->kind == kind && is_made_of(name->text, parts)))
		name = name->next;
	return name;
}

static prof_event_t register_event(enum profi_kokkos_kind kind, const char *text)
{
	char *readable = kinds[kind].may_be_mangled ? profi_kokkos_demangle(text) : NULL;
	prof_event_t event = prof_event(readable ? readable : text);

	free(readable);
	if (event)
		prof_set_class(event, kinds[kind].class_name);
	return event;
}

static struct profi_kokkos_name *new_name(uint64_t hash, enum profi_kokkos_kind kind,
					  const char *const *parts)
{
	struct profi_kokkos_name *name;
	size_t length = 0;
	char *end;

	for (const char *const *part = parts; *part; part++)
		length += strlen(*part);
	name = calloc(1, sizeof *name + length + 1);
	if (!name) {
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "Kokkos",
					     "a call is dropped, for want of memory for its name");
		return NULL;
	}
	for (end = name->text; *parts; parts++)
		end = stpcpy(end, *parts);
	name->hash = hash;
	name->kind = kind;
	if (kind == PROFI_KOKKOS_TEXT)
		return name;
	name->event = register_event(kind, name->text);
	if (name->event)
		return name;
	free(name);
	return NULL;
}

static struct profi_kokkos_name *add(uint64_t hash, enum profi_kokkos_kind kind,
				     const char *const *parts)
{
	PROFI_KEEP_ERRNO();
	struct profi_kokkos_name **bucket = &buckets[hash % BUCKETS];
	struct profi_kokkos_name *name = new_name(hash, kind, parts);

	/* A failed exchange leaves the bucket's head in next, and another thread may have won. */
	while (name && !__atomic_compare_exchange_n(bucket, &name->next, name, false,
						    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
		struct profi_kokkos_name *other = find(name->next, hash, kind, parts);

		if (other) {
			free(name);
			return other;
		}
	}
	return name;
}

struct profi_kokkos_name *profi_kokkos_name(enum profi_kokkos_kind kind, const char *const *parts)
{
	struct profi_kokkos_name *name;
	uint64_t hash = kind;

	if (!profi_self())
		return NULL;
	for (const char *const *part = parts; *part; part++)
		hash = 31 * hash + profi_hash_bytes(*part, strlen(*part));
	name = find(__atomic_load_n(&buckets[hash % BUCKETS], __ATOMIC_ACQUIRE), hash, kind, parts);
	return name ? name : add(hash, kind, parts);
}

prof_event_t profi_kokkos_event(enum profi_kokkos_kind kind, const char *const *parts)
{
	const struct profi_kokkos_name *name = profi_kokkos_name(kind, parts);

	return name ? name->event : 0;
}
