/* SPDX-License-Identifier: MIT */
#include "base/table.h"

#include <stdbool.h>

#include "base/hash.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "base/pages.h"

enum {
	KEY_SIZE = 3 * sizeof(uint32_t),
	FIRST_CAPACITY = 8,
	MAX_CAPACITY = 1 << 30,
	LEAST_UNCACHED_SLOTS = 1 << 16,
	LAST_DOUBLED_BYTES = 1 << 20,
	FIRST_TEXTS_BYTES = 248, /* doubled, these leave room for the heap's header */
	LAST_DOUBLED_TEXTS_BYTES = FIRST_TEXTS_BYTES << 6,
};

static void *item_at(const struct profi_table *table, size_t item_size, uint32_t position)
{
	return (char *)table->items + position * item_size;
}

/* The hash stands in the index too, so that neither a probe nor growth touches other items. */
struct profi_table_slot {
	uint32_t hash;
	uint32_t position; /* plus one, or 0 if the slot is empty */
};

/* The middle word is a name's number, and names come in order, so four at a time stay together. */
static uint32_t hash_of(const uint32_t key[3])
{
	uint64_t hash =
		profi_hash_mix(profi_hash_mix(0, (uint64_t)key[0] << 32 | key[1] / 4), key[2]);

	return (uint32_t)hash * 4 + key[1] % 4;
}

static void insert(struct profi_table *table, struct profi_table_slot slot)
{
	uint32_t mask = table->index_size - 1, at = slot.hash & mask;

	while (table->index[at].position)
		at = (at + 1) & mask;
	table->index[at] = slot;
}

/* Large blocks are moved and not copied, so they can afford small steps, which waste little. */
static bool grow_items(struct profi_table *table, size_t item_size)
{
	uint32_t old = table->capacity;
	uint32_t capacity = old * item_size < LAST_DOUBLED_BYTES ? 2 * old : old + old / 32 + 1;
	void *items;
	size_t size;

	capacity = old ? capacity : FIRST_CAPACITY;
	if (capacity > MAX_CAPACITY || capacity > SIZE_MAX / 2 / item_size)
		return false;
	size = profi_fill_huge_pages(capacity * item_size);
	items = profi_realloc(table->items, size);
	if (!items)
		return false;
	profi_on_huge_pages(items, size);
	table->items = items;
	table->capacity = (uint32_t)(size / item_size);
	return true;
}

static bool grow_index(struct profi_table *table)
{
	struct profi_table old = *table;
	uint32_t size = old.index_size ? 2 * old.index_size : 2 * FIRST_CAPACITY;
	struct profi_table_slot *index = profi_calloc(size, sizeof *index);

	if (!index)
		return false;
	profi_on_huge_pages(index, sizeof *index * size);
	table->index = index;
	table->index_size = size;
	for (uint32_t i = 0; i < old.index_size; i++)
		if (old.index[i].position)
			insert(table, old.index[i]);
	profi_free(old.index);
	return true;
}

void *profi_table_find(const struct profi_table *table, size_t item_size, const uint32_t key[3])
{
	uint32_t mask = table->index_size - 1, hash = hash_of(key);

	for (uint32_t at = hash & mask; table->count && table->index[at].position;
	     at = (at + 1) & mask) {
		void *item = item_at(table, item_size, table->index[at].position - 1);

		if (table->index[at].hash == hash && memcmp(item, key, KEY_SIZE) == 0)
			return item;
	}
	return NULL;
}

void *profi_table_get(struct profi_table *table, size_t item_size, const uint32_t key[3])
{
	void *item = profi_table_find(table, item_size, key);

	if (item)
		return item;
	if ((table->count == table->index_size / 8 * 5 && !grow_index(table)) ||
	    (table->count == table->capacity && !grow_items(table, item_size)))
		return NULL;
	item = memset(item_at(table, item_size, table->count), 0, item_size);
	memcpy(item, key, KEY_SIZE);
	insert(table, (struct profi_table_slot){hash_of(key), ++table->count});
	return item;
}

void profi_table_keep(struct profi_table *table, size_t item_size, uint32_t count)
{
	memset(table->index, 0, sizeof *table->index * table->index_size);
	for (uint32_t i = 0; i < count; i++)
		insert(table,
		       (struct profi_table_slot){hash_of(item_at(table, item_size, i)), i + 1});
	table->count = count;
}

void profi_table_free(struct profi_table *table)
{
	profi_free(table->items);
	profi_free(table->index);
	*table = (struct profi_table){0};
}

struct profi_texts {
	struct profi_texts *older;
	size_t size, used;
	char bytes[];
};

/* Room for a text, which is taken only once used is raised. NULL without memory. */
static char *room_for(struct profi_strings *strings, size_t size)
{
	struct profi_texts *old = strings->newest, *block;
	size_t block_size =
		old ? 2 * profi_min(old->size, LAST_DOUBLED_TEXTS_BYTES) : FIRST_TEXTS_BYTES;

	if (old && old->size - old->used >= size)
		return (char *)old + old->used;
	block_size = profi_max(block_size, sizeof *block + size);
	block = profi_malloc(block_size);
	if (!block)
		return NULL;
	*block = (struct profi_texts){old, block_size, sizeof *block};
	strings->newest = block;
	return block->bytes;
}

static void first_key(const char *text, uint32_t key[3])
{
	uint64_t hash = profi_hash_bytes(text, strlen(text));

	key[0] = (uint32_t)hash;
	key[1] = (uint32_t)(hash >> 32);
	key[2] = 0;
}

void profi_strings_prefetch(const struct profi_strings *strings, const char *text)
{
	const struct profi_table *table = &strings->table;
	uint32_t key[3];

	if (table->index_size < LEAST_UNCACHED_SLOTS)
		return;
	first_key(text, key);
	__builtin_prefetch(&table->index[hash_of(key) & (table->index_size - 1)]);
}

/* Where the text is not found, leaves the key that it would get. */
static uint32_t find_string(const struct profi_strings *strings, const char *text, uint32_t key[3])
{
	for (first_key(text, key);; key[2]++) {
		const struct profi_string *found =
			profi_table_find(&strings->table, sizeof *found, key);

		if (!found)
			return PROFI_NONE;
		if (strcmp(found->text, text) == 0)
			return (uint32_t)(found -
					  (const struct profi_string *)strings->table.items);
	}
}

uint32_t profi_strings_find(const struct profi_strings *strings, const char *text)
{
	uint32_t key[3];

	return find_string(strings, text, key);
}

uint32_t profi_strings_get(struct profi_strings *strings, const char *text)
{
	uint32_t key[3];
	uint32_t id = find_string(strings, text, key);
	struct profi_string *string;
	size_t size;
	char *copy;

	if (id != PROFI_NONE)
		return id;
	size = strlen(text) + 1;
	copy = room_for(strings, size);
	string = copy ? profi_table_get(&strings->table, sizeof *string, key) : NULL;
	if (!string)
		return PROFI_NONE;
	string->text = memcpy(copy, text, size);
	strings->newest->used += size;
	return strings->table.count - 1;
}

void profi_strings_free(struct profi_strings *strings)
{
	for (struct profi_texts *block; (block = strings->newest);) {
		strings->newest = block->older;
		profi_free(block);
	}
	profi_table_free(&strings->table);
}
