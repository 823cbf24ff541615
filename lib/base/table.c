/* SPDX-License-Identifier: MIT */
#include "base/table.h"

#include <stdbool.h>

#include "base/hash.h"
#include "base/heap.h"
#include "base/pages.h"

enum {
	KEY_SIZE = 3 * sizeof(uint32_t),
	FIRST_CAPACITY = 8,
	MAX_CAPACITY = 1 << 30,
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
	uint32_t mask = 2 * table->capacity - 1, at = slot.hash & mask;

	while (table->index[at].position)
		at = (at + 1) & mask;
	table->index[at] = slot;
}

static bool grow(struct profi_table *table, size_t item_size)
{
	struct profi_table old = *table;
	uint32_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
	struct profi_table_slot *index;
	void *items;

	if (capacity > MAX_CAPACITY || capacity > SIZE_MAX / item_size)
		return false;
	index = profi_calloc(2 * (size_t)capacity, sizeof *index);
	items = index ? profi_realloc(old.items, capacity * item_size) : NULL;
	if (!items) {
		profi_free(index);
		return false;
	}
	profi_on_huge_pages(index, 2 * sizeof *index * capacity);
	profi_on_huge_pages(items, item_size * capacity);
	*table = (struct profi_table){items, index, old.count, capacity};
	for (uint32_t i = 0; i < 2 * old.capacity; i++)
		if (old.index[i].position)
			insert(table, old.index[i]);
	profi_free(old.index);
	return true;
}

void *profi_table_find(const struct profi_table *table, size_t item_size, const uint32_t key[3])
{
	uint32_t mask = 2 * table->capacity - 1, hash = hash_of(key);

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
	if (table->count == table->capacity && !grow(table, item_size))
		return NULL;
	item = memset(item_at(table, item_size, table->count), 0, item_size);
	memcpy(item, key, KEY_SIZE);
	insert(table, (struct profi_table_slot){hash_of(key), ++table->count});
	return item;
}

void profi_table_keep(struct profi_table *table, size_t item_size, uint32_t count)
{
	memset(table->index, 0, 2 * sizeof *table->index * table->capacity);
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

/* The key is the text's hash, and how many earlier texts have the same one. */
struct string {
	uint32_t key[3];
	char *text;
};

/* Where the text is not found, leaves the key that it would get. */
static uint32_t find_string(const struct profi_strings *strings, const char *text, uint32_t key[3])
{
	uint64_t hash = profi_hash_bytes(text, strlen(text));

	key[0] = (uint32_t)hash;
	key[1] = (uint32_t)(hash >> 32);
	for (key[2] = 0;; key[2]++) {
		const struct string *found = profi_table_find(&strings->table, sizeof *found, key);

		if (!found)
			return PROFI_NONE;
		if (strcmp(found->text, text) == 0)
			return (uint32_t)(found - (const struct string *)strings->table.items);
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
	struct string *string;
	char *copy;

	if (id != PROFI_NONE)
		return id;
	copy = profi_strdup(text);
	string = copy ? profi_table_get(&strings->table, sizeof *string, key) : NULL;
	if (!string) {
		profi_free(copy);
		return PROFI_NONE;
	}
	string->text = copy;
	return strings->table.count - 1;
}

const char *profi_strings_text(const struct profi_strings *strings, uint32_t id)
{
	const struct string *items = strings->table.items;

	return id < strings->table.count ? items[id].text : NULL;
}

void profi_strings_free(struct profi_strings *strings)
{
	struct string *items = strings->table.items;

	for (uint32_t i = 0; i < strings->table.count; i++)
		profi_free(items[i].text);
	profi_table_free(&strings->table);
}
