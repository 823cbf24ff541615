/* SPDX-License-Identifier: MIT */
/* Reading what prof scale writes. */
#ifndef TESTS_CLI_STUDY_H
#define TESTS_CLI_STUDY_H

#include "support/test.h"

#define SCALE "'" BUILD_DIR "/bin/prof' scale "

static inline void release_study(void *value)
{
	json_decref(value);
}

static inline json_t *study(const char *arguments)
{
	assert_success(run_shell(SCALE "%s -o study.json", arguments));
	return keep(json_load_file("study.json", JSON_REJECT_DUPLICATES, NULL), release_study);
}

/* That of the first row with this name, or else of this kind. */
static inline json_t *cell(const json_t *result, const char *name, size_t size)
{
	for (size_t i = 0; i < length_of(result, "rows"); i++) {
		const json_t *row = json_array_get(member(result, "rows"), i);

		if (strcmp(text_of(row, json_is_null(member(row, "name")) ? "kind" : "name"),
			   name) == 0)
			return json_array_get(member(row, "sizes"), size);
	}
	fail_with("no row \"%s\"", name);
}

/* The findings, as in "read:serial halo:transfer". */
static inline const char *culprits(const json_t *result)
{
	const char *list = "";

	for (size_t i = 0; i < length_of(result, "findings"); i++) {
		const json_t *finding = json_array_get(member(result, "findings"), i);
		const char *name = json_string_value(member(finding, "name"));
		const char *cause = json_string_value(member(finding, "cause"));

		list = format("%s%s%s:%s", list, i ? " " : "", name ? name : "",
			      cause ? cause : "");
	}
	return list;
}

#endif
