/* SPDX-License-Identifier: MIT */
/*
 * A hash table of records in a log's arena, at most half full. Its owner adds to it without the
 * lock, and others read it with the lock. So a thread's memory goes by what it has used, and not by
 * how many names there are.
 */
#ifndef PROFI_INDEX_H
#define PROFI_INDEX_H

#include <prof.h>

#include "base/hash.h"
#include "core/state/arena.h"
#include "core/state/lock.h"

/* All zero is empty. */
struct profi_index {
	void **records;
	uint32_t size, count;
};

static inline uint32_t profi_hash_id(int32_t id)
{
	return (uint32_t)profi_hash_mix(0, (uint32_t)id);
}

/* The place that holds the record for which is_it() is true, or else an empty one, or NULL. */
__attribute__((always_inline)) static inline void **
profi_index_place(const struct profi_index *index, uint32_t hash,
		  bool (*is_it)(const void *record, const void *key), const void *key)
{
	for (; index->records; hash++) {
		void **place = &index->records[hash & (index->size - 1)];
		const void *record = PROFI_LOAD(*place);

		if (!record || is_it(record, key))
			return place;
	}
	return NULL;
}

/* NULL if there is none. */
__attribute__((always_inline)) static inline void *
profi_index_find(const struct profi_index *index, uint32_t hash,
		 bool (*is_it)(const void *record, const void *key), const void *key)
{
	void **place = profi_index_place(index, hash, is_it, key);
	void *record = place ? PROFI_LOAD(*place) : NULL;

	/* The owner may just have filled a place that was empty. */
	return record && is_it(record, key) ? record : NULL;
}

/* False without memory. Otherwise there is room for one more, which the second adds. */
bool profi_index_make_room(struct profi_index *index, struct profi_arena *arena,
			   uint32_t (*hash_of)(const void *record));
void profi_index_add(struct profi_index *index, uint32_t hash, void *record);

#endif
