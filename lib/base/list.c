/* SPDX-License-Identifier: MIT */
#include "base/list.h"

#include <string.h>

bool profi_list_next(const char **list, char item[PROFI_ITEM_SIZE])
{
	const char *start = *list + strspn(*list, ", \t");
	size_t length = strcspn(start, ",");

	*list = start + length;
	while (length && strchr(" \t", start[length - 1]))
		length--;
	if (length >= PROFI_ITEM_SIZE)
		length = PROFI_ITEM_SIZE - 1;
	memcpy(item, start, length);
	item[length] = '\0';
	return length > 0;
}

bool profi_list_fits(const char *list)
{
	while (*list) {
		size_t length = strcspn(list, ",");

		if (length >= PROFI_ITEM_SIZE)
			return false;
		list += length + (list[length] == ',');
	}
	return true;
}
