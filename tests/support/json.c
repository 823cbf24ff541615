/* SPDX-License-Identifier: MIT */
#include "support/test.h"

static void release(void *json)
{
	json_decref(json);
}

static const char *dump(const json_t *json)
{
	return keep(json_dumps(json, JSON_ENCODE_ANY), free);
}

json_t *parse_profile(const char *text)
{
	json_error_t error;
	json_t *profile = json_loads(text, JSON_REJECT_DUPLICATES, &error);

	if (!profile)
		fail_with("bad JSON at line %d: %s\n%.2000s", error.line, error.text, text);
	keep(profile, release);
	assert_string_equal(text_of(profile, "format"), "prof");
	assert_int_equal(count_of(profile, "version"), 1);
	assert_true(real_of(profile, "elapsed_s") >= 0);
	assert_true(json_is_integer(member(profile, "ranks")));
	assert_true(json_is_object(member(profile, "totals")));
	assert_true(json_is_array(member(profile, "events")));
	assert_true(json_is_array(member(profile, "problems")));
	return profile;
}

json_t *load_profile(const char *path)
{
	return parse_profile(read_file(path));
}

json_t *member(const json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);

	if (!value)
		fail_with("no \"%s\" in %.2000s", key, object ? dump(object) : "a missing object");
	return value;
}

uint64_t count_of(const json_t *object, const char *key)
{
	const json_t *value = member(object, key);

	if (!json_is_integer(value) || json_integer_value(value) < 0)
		fail_with("\"%s\" is %s, not a count", key, dump(value));
	return (uint64_t)json_integer_value(value);
}

double real_of(const json_t *object, const char *key)
{
	const json_t *value = member(object, key);

	if (!json_is_number(value))
		fail_with("\"%s\" is %s, not a number", key, dump(value));
	return json_number_value(value);
}

const char *text_of(const json_t *object, const char *key)
{
	const json_t *value = member(object, key);

	if (!json_is_string(value))
		fail_with("\"%s\" is %s, not a string", key, dump(value));
	return json_string_value(value);
}

size_t length_of(const json_t *object, const char *key)
{
	assert_true(json_is_array(member(object, key)));
	return json_array_size(member(object, key));
}

/* The one item whose "name" and one other member are as given. NULL matches anything. */
static json_t *find_item(const json_t *array, const char *name, const char *key, const char *value)
{
	json_t *found = NULL;

	for (size_t i = 0; i < json_array_size(array); i++) {
		json_t *item = json_array_get(array, i);

		if ((name && strcmp(text_of(item, "name"), name) != 0) ||
		    (value && strcmp(text_of(item, key), value) != 0))
			continue;
		if (!name)
			return item;
		if (found)
			fail_with("\"%.200s\" is listed twice", name);
		found = item;
	}
	return found;
}

json_t *find_event_row(const json_t *profile, const char *stage, const char *name)
{
	return find_item(member(profile, "events"), name, "stage", stage);
}

json_t *event_row(const json_t *profile, const char *stage, const char *name)
{
	json_t *row = find_event_row(profile, stage, name);

	if (!row)
		fail_with("no event \"%.200s\" in stage \"%.200s\"", name, stage);
	return row;
}

json_t *find_stage_row(const json_t *profile, const char *stage)
{
	return find_item(member(profile, "stages"), stage, NULL, NULL);
}

json_t *stage_row(const json_t *profile, const char *stage)
{
	json_t *row = find_stage_row(profile, stage);

	if (!row)
		fail_with("no stage \"%.200s\"", stage);
	return row;
}

json_t *totals(const json_t *profile)
{
	return member(profile, "totals");
}

uint64_t calls_in(const json_t *profile, const char *stage, const char *name)
{
	const json_t *row = find_event_row(profile, stage, name);

	return row ? count_of(row, "calls") : 0;
}

json_t *find_problem(const json_t *profile, const char *kind, const char *name)
{
	return find_item(member(profile, "problems"), name, "kind", kind);
}

uint64_t problem_count(const json_t *profile, const char *kind, const char *name)
{
	const json_t *problem = find_problem(profile, kind, name);

	return problem ? count_of(problem, "count") : 0;
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *list_problems(const json_t *profile)
{
	size_t count = length_of(profile, "problems");
	const char **items = (const char **)keep(calloc(count + 1, sizeof *items), free);
	const char *list = "";

	for (size_t i = 0; i < count; i++) {
		const json_t *problem = json_array_get(member(profile, "problems"), i);

		items[i] = format("%s:%s=%ju", text_of(problem, "kind"), text_of(problem, "name"),
				  (uintmax_t)count_of(problem, "count"));
	}
	qsort((void *)items, count, sizeof *items, compare_texts);
	for (size_t i = 0; i < count; i++)
		list = format("%s%s%s", list, i ? " " : "", items[i]);
	return list;
}
