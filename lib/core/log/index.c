/* SPDX-License-Identifier: MIT */
#include "core/log/index.h"

enum {
	FIRST_SIZE = 16
};

void profi_index_add(struct profi_index *index, uint32_t hash, void *record)
{
	while (index->records[hash & (index->size - 1)])
		hash++;
	PROF_IMPL_STORE(index->records[hash & (index->size - 1)], record);
	index->count++;
}

bool profi_index_make_room(struct profi_index *index, struct profi_arena *arena,
			   uint32_t (*hash_of)(const void *record))
{
	const struct profi_index old = *index;
	struct profi_index grown = {.size = old.size ? 2 * old.size : FIRST_SIZE};

	if (2 * old.count < old.size)
		return true;
	grown.records = profi_arena_take(arena, grown.size * sizeof(void *));
	if (!grown.records)
		return false;
	for (uint32_t i = 0; i < old.size; i++)
		if (old.records[i])
			profi_index_add(&grown, hash_of(old.records[i]), old.records[i]);
	profi_lock();
	*index = grown;
	profi_unlock();
	profi_arena_give_back(arena, old.records, old.size * sizeof(void *));
	return true;
}
