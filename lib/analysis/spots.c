/* SPDX-License-Identifier: MIT */
#include "analysis/spots.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/escape.h"
#include "base/heap.h"
#include "base/sort.h"

/* Long enough for samples to have shown, had the thread been running. */
#define LEAST_IDLE_NS 50000000

struct key {
	struct profi_named_spot named;
	uint64_t group_ns;
	const struct profi_spot *spot;
};

static int compare_keys(const void *left, const void *right)
{
	const struct key *x = left, *y = right;
	const struct profi_named_spot *a = &x->named, *b = &y->named;
	const int orders[] = {
		strcmp(a->stage, b->stage),
		profi_compare(y->group_ns, x->group_ns),
		profi_compare_texts(a->event, b->event),
		profi_compare(b->figures.ns, a->figures.ns),
		profi_compare_texts(a->function, b->function),
		profi_compare_texts(a->library, b->library),
		profi_compare_texts(a->file, b->file),
		profi_compare(a->figures.line, b->figures.line),
		profi_compare(a->figures.offset, b->figures.offset),
	};

	for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
		if (orders[i])
			return orders[i];
	return 0;
}

/* The groups come in the order of their first spots. */
static int add_groups(struct profi_table *groups, const struct profi_spot *spots, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		struct profi_spot_group *group = profi_table_get(
			groups, sizeof *group, (uint32_t[]){spots[i].stage, spots[i].event, 0});

		if (!group)
			return -ENOMEM;
		group->first = group->end ? group->first : i;
		group->end = i + 1;
		group->count += spots[i].figures.count;
		group->ns += spots[i].figures.ns;
	}
	return 0;
}

int profi_spot_list_build(struct profi_spot_list *list, const struct profi_profile *profile,
			  enum profi_spot_kind kind)
{
	const struct profi_spot *spots = profi_spots_of(profile, kind)->items;
	const uint32_t count = profi_spots_of(profile, kind)->count;
	struct key *keys;

	*list = (struct profi_spot_list){0};
	if (!count)
		return 0;
	list->spots = profi_calloc(count, sizeof *spots);
	keys = list->spots && add_groups(&list->groups, spots, count) == 0
		       ? profi_calloc((size_t)count + count / 2, sizeof *keys)
		       : NULL;
	if (!keys)
		return -ENOMEM;
	for (uint32_t i = 0; i < count; i++)
		keys[i] = (struct key){
			profi_spot_named(profile, &spots[i]),
			profi_spot_group_of(list, spots[i].stage, spots[i].event)->ns, &spots[i]};
	profi_sort(keys, count, sizeof *keys, compare_keys, keys + count);
	for (uint32_t i = 0; i < count; i++)
		list->spots[i] = *keys[i].spot;
	profi_free(keys);
	profi_table_free(&list->groups);
	return add_groups(&list->groups, list->spots, count);
}

void profi_spot_list_free(struct profi_spot_list *list)
{
	profi_free(list->spots);
	profi_table_free(&list->groups);
}

const struct profi_spot_group *profi_spot_group_of(const struct profi_spot_list *list,
						   uint32_t stage, uint32_t event)
{
	return profi_table_find(&list->groups, sizeof(struct profi_spot_group),
				(uint32_t[]){stage, event, 0});
}

const char *profi_spot_name(const struct profi_profile *profile, const struct profi_spot *spot)
{
	const char *name =
		profi_text(profile, spot->function != PROFI_NONE ? spot->function : spot->library);

	return name ? name : "";
}

static void drop_parameters(char *name)
{
	int depth = 0;

	for (char *at = strrchr(name, ')'); at && at > name; at--) {
		depth += (*at == ')') - (*at == '(');
		if (!depth) {
			*at = '\0';
			return;
		}
	}
}

/* An operator's brackets may not pair up. */
static void drop_template_arguments(char *name)
{
	char *end = name;
	int depth = 0;

	if (strstr(name, "operator<") || strstr(name, "operator>") || strstr(name, "operator->"))
		return;
	for (const char *at = name; *at; at++) {
		depth -= *at == '>' && depth;
		if (!depth)
			*end++ = *at;
		depth += *at == '<';
	}
	*end = '\0';
}

char *profi_spot_title(const struct profi_profile *profile, const struct profi_spot *spot,
		       char *out, size_t size, size_t columns)
{
	char name[2048];
	const char *start = name, *scope_end;

	(void)snprintf(name, sizeof name, "%s", profi_spot_name(profile, spot));
	if (profi_columns(name) > columns)
		drop_parameters(name);
	if (profi_columns(name) > columns)
		drop_template_arguments(name);
	while (profi_columns(start) > columns && (scope_end = strstr(start, "::")) &&
	       strstr(scope_end + 2, "::"))
		start = scope_end + 2;
	return profi_clip(out, size, start, columns);
}

bool profi_spot_has_share(const struct profi_spot *spot, const struct profi_spot_group *group)
{
	return spot->figures.count >= PROFI_LEAST_SAMPLES ||
	       (profi_spot_is_no_code(spot) && spot->figures.ns >= LEAST_IDLE_NS && group->ns);
}
