/* SPDX-License-Identifier: MIT */
#include "read/folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "read/input.h"

static bool has_name(const struct dirent *entry, const char *pattern)
{
	return fnmatch(pattern, entry->d_name, FNM_PERIOD | FNM_CASEFOLD) == 0;
}

static bool is_page(const struct dirent *entry)
{
	return has_name(entry, "*.html") || has_name(entry, "*.htm");
}

/* The list takes over the path, which may be NULL. */
static bool add(struct profi_input_list *list, char *path, bool may_be_copy)
{
	struct profi_listed_input *items =
		path ? reallocarray(list->items, list->count + 1, sizeof *items) : NULL;

	if (!items) {
		free(path);
		return false;
	}
	list->items = items;
	items[list->count++] = (struct profi_listed_input){path, may_be_copy};
	return true;
}

static bool add_entry(struct profi_input_list *list, const char *folder, const struct dirent *entry)
{
	const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
	char *path;

	if (!is_page(entry) && !has_name(entry, "*.json"))
		return true;
	if (asprintf(&path, "%s%s%s", folder, slash, entry->d_name) < 0)
		return false;
	if (!profi_input_is_other_output(path))
		return add(list, path, is_page(entry));
	free(path);
	return true;
}

bool profi_input_list_add(struct profi_input_list *list, const char *path, bool prefers_live)
{
	struct dirent **entries = NULL;
	int count = scandir(path, &entries, NULL, alphasort);
	size_t before = list->count;
	bool is_live = false, added = true;

	for (int i = 0; i < count; i++)
		is_live |= prefers_live && has_name(entries[i], "*.live");
	for (int i = 0; i < count; i++) {
		added = added && (is_live || add_entry(list, path, entries[i]));
		free(entries[i]);
	}
	free(entries);
	return added && (list->count > before || add(list, strdup(path), false));
}

void profi_input_list_free(struct profi_input_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i].path);
	free(list->items);
}
