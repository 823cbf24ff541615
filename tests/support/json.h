/* SPDX-License-Identifier: MIT */
/*
 * Reading a JSON profile. A find_ function gives NULL for what is not there, and the others fail
 * the test. Whatever they return lasts until the test ends.
 */
#ifndef TESTS_JSON_H
#define TESTS_JSON_H

#include <jansson.h>
#include <stdint.h>

/* Strict: valid UTF-8, no repeated key, nothing after the value, and the profile's fixed keys. */
json_t *load_profile(const char *path);
json_t *parse_profile(const char *text);

/* Makes the calling process write its profile at this moment, and loads it. */
#define profile_now() (assert_int_equal(prof_report("now.json"), 0), load_profile("now.json"))

json_t *member(const json_t *object, const char *key);
uint64_t count_of(const json_t *object, const char *key);
double real_of(const json_t *object, const char *key);
const char *text_of(const json_t *object, const char *key);
size_t length_of(const json_t *object, const char *key);

json_t *find_event_row(const json_t *profile, const char *stage, const char *name);
json_t *event_row(const json_t *profile, const char *stage, const char *name);
json_t *find_stage_row(const json_t *profile, const char *stage);
json_t *stage_row(const json_t *profile, const char *stage);
json_t *totals(const json_t *profile);

/* An event's finished calls in a stage: 0 if it has no row. */
uint64_t calls_in(const json_t *profile, const char *stage, const char *name);

/* A NULL name matches any. The count is 0 if there is no such problem. */
json_t *find_problem(const json_t *profile, const char *kind, const char *name);
uint64_t problem_count(const json_t *profile, const char *kind, const char *name);

/* Compares all problems, in any order, with a sorted list such as "overlap:a=1 stray_stop:b=2". */
#define assert_problems(profile, expected) assert_string_equal(list_problems(profile), expected)
const char *list_problems(const json_t *profile);

#endif
