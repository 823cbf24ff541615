/* SPDX-License-Identifier: MIT */
/* The two containers of a profile. All zero is empty, and items keep the order they came in. */
#ifndef PROFI_TABLE_H
#define PROFI_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* No string, item or parent. */
#define PROFI_NONE UINT32_MAX

/* A growing array of items that each begin with a key of three uint32_t, and an index on it. */
struct profi_table {
	void *items;
	struct profi_table_slot *index;
	uint32_t count;
	uint32_t capacity;
	uint32_t index_size;
};

/* A loop over a table, which must not grow meanwhile. */
#define PROFI_EACH_ITEM(type, item, table)             \
	for (__typeof__(type) *(item) = (table).items; \
	     (item) && (item) < (__typeof__(item))(table).items + (table).count; (item)++)

void *profi_table_find(const struct profi_table *table, size_t item_size, const uint32_t key[3]);

/* Finds the item or adds it, zeroed but for its key, which may move the others. NULL: no memory. */
void *profi_table_get(struct profi_table *table, size_t item_size, const uint32_t key[3]);

/* Keeps only the first items, which the caller may have rearranged. */
void profi_table_keep(struct profi_table *table, size_t item_size, uint32_t count);

void profi_table_free(struct profi_table *table);

/* The key is the text's hash, and how many earlier texts have the same one. */
struct profi_string {
	uint32_t key[3];
	char *text;
};

/* Numbered copies of distinct strings. The text of each stays where it is. */
struct profi_strings {
	struct profi_table table;
	struct profi_texts *newest; /* the blocks that hold the texts */
};

/* Both give PROFI_NONE on failure: the string is not there, or there is no memory. */
uint32_t profi_strings_find(const struct profi_strings *strings, const char *text);
uint32_t profi_strings_get(struct profi_strings *strings, const char *text);

/* Begins to load what either will need for this text, which among very many lies anywhere. */
void profi_strings_prefetch(const struct profi_strings *strings, const char *text);

/* NULL for PROFI_NONE. */
static inline const char *profi_strings_text(const struct profi_strings *strings, uint32_t id)
{
	const struct profi_string *items = strings->table.items;

	return id < strings->table.count ? items[id].text : NULL;
}

void profi_strings_free(struct profi_strings *strings);

#endif
