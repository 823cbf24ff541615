/* SPDX-License-Identifier: MIT */
/* JSON text as jansson's values, within limits, and with no digit of a count or a time lost. */
#ifndef PROFI_JSON_DOCUMENT_H
#define PROFI_JSON_DOCUMENT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/phrase.h"
#include "read/json/pool.h"

enum {
	PROFI_JSON_MOST_NESTING = 64,
};

/* The bytes of white space, and of a byte order mark, that a text begins with. */
size_t profi_json_leading_space(const char *bytes, size_t size);

/* Gives an object, which lies in the pool. NULL, and why, on failure. */
json_t *profi_json_parse(struct profi_json_pool *pool, const char *bytes, size_t size,
			 struct profi_phrase *why);

/* Each is false or NULL for a value of another type, or out of range. */
bool profi_json_as_count(const json_t *value, uint64_t *count);
bool profi_json_as_seconds(const json_t *value, uint64_t *ns);
bool profi_json_as_real(const json_t *value, double *real);
const char *profi_json_as_text(const json_t *value);

#endif
