/* SPDX-License-Identifier: MIT */
#include "support/json_details.h"

/* A node is known by its position in the profile's "tree". */
#define NO_NODE SIZE_MAX

static bool is_child(const json_t *node, const char *stage, size_t parent)
{
	size_t actual = json_is_null(member(node, "parent")) ? NO_NODE : count_of(node, "parent");

	return actual == parent && strcmp(text_of(node, "stage"), stage) == 0;
}

static const char *name_at(const json_t *tree, size_t position)
{
	return text_of(json_array_get(tree, position), "name");
}

static int compare_names(const void *a, const void *b, void *tree)
{
	return strcmp(name_at(tree, *(const size_t *)a), name_at(tree, *(const size_t *)b));
}

static const char *list_children(json_t *tree, const char *stage, size_t parent)
{
	size_t *children = keep(calloc(json_array_size(tree) + 1, sizeof *children), free);
	const char *list = "";
	size_t count = 0;

	for (size_t i = 0; i < json_array_size(tree); i++)
		if (is_child(json_array_get(tree, i), stage, parent))
			children[count++] = i;
	qsort_r(children, count, sizeof *children, compare_names, tree);
	for (size_t i = 0; i < count; i++) {
		const char *below = list_children(tree, stage, children[i]);

		list = format("%s%s%s%s", list, i ? " " : "", name_at(tree, children[i]),
			      *below ? format("(%s)", below) : "");
	}
	return list;
}

const char *list_tree(const json_t *profile, const char *stage)
{
	return list_children(member(profile, "tree"), stage, NO_NODE);
}

static size_t child_named(const json_t *tree, const char *stage, size_t parent, const char *name)
{
	for (size_t i = 0; i < json_array_size(tree); i++)
		if (is_child(json_array_get(tree, i), stage, parent) &&
		    strcmp(name_at(tree, i), name) == 0)
			return i;
	fail_with("the tree of stage \"%s\" has no \"%s\" at that place", stage, name);
}

json_t *tree_node(const json_t *profile, const char *stage, const char *path)
{
	const json_t *tree = member(profile, "tree");
	size_t position = NO_NODE;

	for (char *rest = format("%s", path); rest;)
		position = child_named(tree, stage, position, strsep(&rest, "/"));
	return json_array_get(tree, position);
}

json_t *outside_events(const json_t *profile, const char *stage)
{
	return member(stage_row(profile, stage), "outside");
}

bool has_flag(const json_t *row, const char *flag)
{
	for (size_t i = 0; i < length_of(row, "flags"); i++)
		if (strcmp(json_string_value(json_array_get(member(row, "flags"), i)), flag) == 0)
			return true;
	return false;
}

const char *metadata_of(const json_t *profile, const char *key)
{
	for (size_t i = 0; i < length_of(profile, "metadata"); i++) {
		const json_t *item = json_array_get(member(profile, "metadata"), i);

		if (strcmp(text_of(item, "key"), key) == 0)
			return text_of(item, "value");
	}
	fail_with("no metadata \"%s\"", key);
}
