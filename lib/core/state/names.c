/* SPDX-License-Identifier: MIT */
#include "core/state/names.h"

#include <string.h>

enum {
	FIRST_INDEX_SIZE = 512
};

struct profi_name *profi_names_find_hashed(const struct profi_names *names, const char *text,
					   size_t length, uint32_t hash)
{
	const struct profi_name_index *index = PROFI_LOAD(names->index);

	for (uint32_t at = hash; index; at++) {
		struct profi_name *name = PROFI_LOAD(index->slots[at & index->mask]);

		if (!name || (name->hash == hash && profi_name_is(name, text, length)))
			return name;
	}
	return NULL;
}

static void insert(struct profi_name_index *index, struct profi_name *name)
{
	uint32_t at = name->hash;

	while (index->slots[at & index->mask])
		at++;
	PROF_IMPL_STORE(index->slots[at & index->mask], name);
}

static uint32_t capacity_of(uint32_t index_size)
{
	return index_size / 8 * 5;
}

/* A thread that still reads the old index only misses new names. */
static bool make_room(struct profi_names *names)
{
	const size_t each = sizeof(struct profi_name *);
	uint32_t size = names->index ? 2 * (names->index->mask + 1) : FIRST_INDEX_SIZE;
	struct profi_name_index *index;
	struct profi_name **by_id;

	if (names->index && names->count < capacity_of(size / 2))
		return true;
	index = profi_arena_take(names->arena, sizeof *index + each * size);
	by_id = index ? profi_arena_grow(names->arena, names->by_id, each * names->count,
					 each * capacity_of(size))
		      : NULL;
	if (!by_id)
		return false;
	index->mask = size - 1;
	for (uint32_t i = 0; i < names->count; i++)
		insert(index, by_id[i]);
	PROF_IMPL_STORE(names->by_id, by_id);
	PROF_IMPL_STORE(names->index, index);
	return true;
}

static struct profi_name *add(struct profi_names *names, const char *text)
{
	struct profi_name *name = profi_names_find(names, text);
	size_t length = strnlen(text, PROFI_MAX_NAME_LENGTH + 1);

	if (length > PROFI_MAX_NAME_LENGTH)
		return NULL;
	if (name || names->count == PROFI_MAX_NAMES || !make_room(names))
		return name;
	name = profi_arena_take(names->arena, sizeof *name + length + 1);
	if (!name)
		return NULL;
	name->hash = profi_hash_name(text, length);
	name->length = (uint32_t)length;
	name->id = (int32_t)names->count + 1;
	memcpy(name->text, text, length);
	if (names->prepare)
		names->prepare(name);
	names->by_id[names->count] = name;
	PROF_IMPL_STORE(names->count, names->count + 1);
	insert(names->index, name);
	return name;
}

struct profi_name *profi_names_find(const struct profi_names *names, const char *text)
{
	size_t length = strnlen(text, PROFI_MAX_NAME_LENGTH + 1);

	return profi_names_find_hashed(names, text, length, profi_hash_name(text, length));
}

struct profi_name *profi_names_get(struct profi_names *names, const char *text)
{
	struct profi_name *name = profi_names_find(names, text);

	if (!name) {
		profi_lock();
		name = add(names, text);
		profi_unlock();
	}
	return name;
}
