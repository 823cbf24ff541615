/* SPDX-License-Identifier: MIT */
/* Typed members of a profile's JSON. The first mistake is kept; reads that fail give 0 or "". */
#ifndef PROFI_JSON_FIELDS_H
#define PROFI_JSON_FIELDS_H

#include "profile/profile.h"
#include "read/json/document.h"

struct profi_json_reader {
	struct profi_profile *profile;
	const json_t *root;
	const char *array; /* the one being read, for messages; or NULL */
	size_t position;
	bool has_failed;
	struct profi_phrase why;
};

/* Notes that the member with this key has the fault, unless it is fine. False after any fault. */
bool profi_require(struct profi_json_reader *in, bool is_fine, const char *key, const char *fault);
bool profi_require_memory(struct profi_json_reader *in, bool has_memory);

/* NULL if the member is missing or null. */
const json_t *profi_member(const json_t *object, const char *key);
const json_t *profi_member_of_type(struct profi_json_reader *in, const json_t *object,
				   const char *key, json_type type);

/* The key names the value in a message. */
union profi_value profi_json_value(struct profi_json_reader *in, const json_t *value,
				   const char *key, enum profi_unit unit);

/* These three give 0 for a member that is missing or null. */
uint64_t profi_json_count(struct profi_json_reader *in, const json_t *object, const char *key);
uint64_t profi_json_ns(struct profi_json_reader *in, const json_t *object, const char *key);
uint32_t profi_json_rank(struct profi_json_reader *in, const json_t *object, const char *key);

/* From the _hex twin if there is one. It lasts as long as the profile. */
const char *profi_json_name(struct profi_json_reader *in, const json_t *object, const char *key);
const char *profi_json_counter_name(struct profi_json_reader *in, const char *escaped);

uint32_t profi_json_flags(struct profi_json_reader *in, const json_t *object);
void profi_json_histogram(struct profi_json_reader *in, const json_t *object, const char *key,
			  struct profi_histogram *histogram);

/* Fills the stored metrics of one place, such as PROFI_IN_TREE. */
void profi_json_metrics(struct profi_json_reader *in, const json_t *object, unsigned place,
			union profi_value *values, uint32_t *flags);

/* In read.c: the member "stage", which must be one of the profile's. */
const char *profi_json_stage(struct profi_json_reader *in, const json_t *object);

/* In spots.c. */
void profi_json_read_hot_spot(struct profi_json_reader *in, const json_t *object);
void profi_json_read_caller(struct profi_json_reader *in, const json_t *object);

/* In series.c. */
void profi_json_read_series(struct profi_json_reader *in, const json_t *object,
			    const uint32_t run_id[3]);

/* In parallel.c. Each reads a member that the object may lack, and then gives NULL. */
struct profi_course *profi_json_read_course(struct profi_json_reader *in, const json_t *object);
struct profi_spread *profi_json_read_spread(struct profi_json_reader *in, const json_t *object);
struct profi_wait_samples *profi_json_read_samples(struct profi_json_reader *in,
						   const json_t *object);

#endif
