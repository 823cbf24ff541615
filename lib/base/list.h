/* SPDX-License-Identifier: MIT */
/* Comma-separated lists, as settings hold them. */
#ifndef PROFI_LIST_H
#define PROFI_LIST_H

#include <stdbool.h>

enum {
	PROFI_ITEM_SIZE = 4096
};

/* Copies the next item, without the blanks around it, and moves past it. Skips empty items. */
bool profi_list_next(const char **list, char item[PROFI_ITEM_SIZE]);

/* False if profi_list_next() would have to cut an item short. */
bool profi_list_fits(const char *list);

#endif
