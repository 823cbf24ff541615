/* SPDX-License-Identifier: MIT */
#include "base/sort.h"

#include <string.h>

struct sorting {
	size_t size;
	int (*compare)(const void *, const void *);
	char *spare;
};

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static void merge_sort(const struct sorting *s, char *items, size_t count)
{
	size_t left_bytes = count / 2 * s->size;
	char *right = items + left_bytes, *end = items + count * s->size, *left = s->spare;

	if (count < 2)
		return;
	merge_sort(s, items, count / 2);
	merge_sort(s, right, count - count / 2);
	memcpy(left, items, left_bytes);
	for (; items < right; items += s->size) {
		char **from = right < end && s->compare(left, right) > 0 ? &right : &left;

		memcpy(items, *from, s->size);
		*from += s->size;
	}
}

void profi_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *),
		void *spare)
{
	merge_sort(&(struct sorting){size, compare, spare}, items, count);
}

int profi_compare_texts(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}
