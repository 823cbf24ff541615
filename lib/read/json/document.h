/* SPDX-License-Identifier: MIT */
/* JSON text as jansson's values, within limits, and with no digit of a count or a time lost. */
#ifndef CLI_DOCUMENT_H
#define CLI_DOCUMENT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "cli/cli.h"

enum {
	CLI_MOST_MIB = 512,
	CLI_MOST_NESTING = 64,
};

/* Gives an object, for json_decref(). NULL, and why, on failure. */
json_t *cli_document_parse(const char *bytes, size_t size, struct cli_text *why);

/* Each is false or NULL for a value of another type, or out of range. */
bool cli_json_count(const json_t *value, uint64_t *count);
bool cli_json_seconds(const json_t *value, uint64_t *ns);
bool cli_json_real(const json_t *value, double *real);
const char *cli_json_text(const json_t *value);

#endif
