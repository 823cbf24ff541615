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

bool profi_input_list_add(struct profi_input_list *list, const struct profi_source *source,
			  bool prefers_live)
{
	struct dirent **entries = NULL;
	int count = scandir(source->path, &entries, NULL, alphasort);
	size_t before = list->count;
	bool is_live = false, added = true;

	for (int i = 0; i < count; i++)
		is_live |= fnmatch("*.live", entries[i]->d_name, 0) == 0;
	for (int i = 0; i < count; i++) {
		if (added && !(is_live && prefers_live))
			added = add_entry(list, source->path, entries[i]);
		free(entries[i]);
	}
	free(entries);
	if (added && list->count == before && (count < 0 || is_live))
		added = add(list, strdup(source->path), false);
	if (!added)
		profi_remark(source, "there is not enough memory to list it");
	else if (list->count == before)
		profi_remark(source, "it holds no live profile, JSON profile or HTML report");
	return added && list->count > before;
}

void profi_input_list_free(struct profi_input_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i].path);
	free(list->items);
}
