/* SPDX-License-Identifier: MIT */
/* Typed members of a profile's JSON. The first mistake is kept; reads that fail give 0 or "". */
#ifndef CLI_FIELDS_H
#define CLI_FIELDS_H

#include "profile/profile.h"
#include "read/json/document.h"

struct cli_reader {
	struct profi_profile *profile;
	const json_t *root;
	const char *array; /* the one being read, for messages; or NULL */
	size_t position;
	bool has_failed;
	struct cli_text why;
};

/* Notes that the member with this key has the fault, unless it is fine. False after any fault. */
bool cli_require(struct cli_reader *in, bool is_fine, const char *key, const char *fault);
bool cli_require_memory(struct cli_reader *in, bool has_memory);

/* NULL if the member is missing or null. */
const json_t *cli_member(const json_t *object, const char *key);
const json_t *cli_member_of_type(struct cli_reader *in, const json_t *object, const char *key,
				 json_type type);

/* The key names the value in a message. */
union profi_value cli_value(struct cli_reader *in, const json_t *value, const char *key,
			    enum profi_unit unit);

/* These three give 0 for a member that is missing or null. */
uint64_t cli_count(struct cli_reader *in, const json_t *object, const char *key);
uint64_t cli_ns(struct cli_reader *in, const json_t *object, const char *key);
uint32_t cli_rank(struct cli_reader *in, const json_t *object, const char *key);

/* From the _hex twin if there is one. It lasts as long as the profile. */
const char *cli_name(struct cli_reader *in, const json_t *object, const char *key);
const char *cli_counter_name(struct cli_reader *in, const char *escaped);

uint32_t cli_flags(struct cli_reader *in, const json_t *object);
void cli_histogram(struct cli_reader *in, const json_t *object, const char *key,
		   struct profi_histogram *histogram);

/* Fills the stored metrics of one place, such as PROFI_IN_TREE. */
void cli_metrics(struct cli_reader *in, const json_t *object, unsigned place,
		 union profi_value *values);

/* In read_series.c. */
void cli_read_series(struct cli_reader *in, const json_t *object, const uint32_t run_id[3]);

#endif
