/* SPDX-License-Identifier: MIT */
/* The call tree, flags and metadata of a JSON profile. What is missing fails the test. */
#ifndef TESTS_JSON_DETAILS_H
#define TESTS_JSON_DETAILS_H

#include "support/test.h"

/* A stage's tree as text, with siblings sorted by name: "setup solve(dot multiply)". */
const char *list_tree(const json_t *profile, const char *stage);
#define assert_tree(profile, stage, expected) \
	assert_string_equal(list_tree(profile, stage), expected)

/* The path runs from a root, as in "solve/dot". */
json_t *tree_node(const json_t *profile, const char *stage, const char *path);

/* The work of a stage that was logged with no event open. */
json_t *outside_events(const json_t *profile, const char *stage);

bool has_flag(const json_t *row, const char *flag);
const char *metadata_of(const json_t *profile, const char *key);

#endif
