/* SPDX-License-Identifier: MIT */
#include "read/json/fields.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "profile/validity.h"
#include "report/writer.h"

bool profi_require(struct profi_json_reader *in, bool is_fine, const char *key, const char *fault)
{
	char place[64] = "";

	if (is_fine || in->has_failed)
		return !in->has_failed;
	if (in->array)
		(void)snprintf(place, sizeof place, " of %s[%zu]", in->array, in->position);
	(void)snprintf(in->why.text, sizeof in->why.text, "\"%.100s\"%s %s", key, place, fault);
	in->has_failed = true;
	return false;
}

bool profi_require_memory(struct profi_json_reader *in, bool has_memory)
{
	if (!has_memory && !in->has_failed) {
		in->why = (struct profi_phrase){"there is not enough memory to read it"};
		in->has_failed = true;
	}
	return !in->has_failed;
}

const json_t *profi_member(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_null(value) ? NULL : value;
}

const json_t *profi_member_of_type(struct profi_json_reader *in, const json_t *object,
				   const char *key, json_type type)
{
	const json_t *value = profi_member(object, key);
	const char *fault = type == JSON_ARRAY ? "is not an array" : "is not an object";

	return profi_require(in, !value || json_typeof(value) == type, key, fault) ? value : NULL;
}

static bool is_real(enum profi_unit unit)
{
	return unit == PROFI_UNIT_REAL || unit == PROFI_UNIT_SECONDS;
}

union profi_value profi_json_value(struct profi_json_reader *in, const json_t *value,
				   const char *key, enum profi_unit unit)
{
	union profi_value result = {0};

	if (unit == PROFI_UNIT_COUNT)
		profi_require(in, profi_json_as_count(value, &result.count), key,
			      "is not a whole number from 0 to 2^64 - 1");
	else if (unit == PROFI_UNIT_NS)
		profi_require(in, profi_json_as_seconds(value, &result.count), key,
			      "is not a number of seconds from 0 to 2^64 - 1 ns");
	else
		profi_require(in, profi_json_as_real(value, &result.real), key, "is not a number");
	/* Elsewhere a real 0 is taken to have no bit set. */
	if (in->has_failed || (is_real(unit) && result.real == 0))
		result.count = 0;
	return result;
}

uint64_t profi_json_count(struct profi_json_reader *in, const json_t *object, const char *key)
{
	const json_t *value = profi_member(object, key);

	return value ? profi_json_value(in, value, key, PROFI_UNIT_COUNT).count : 0;
}

uint64_t profi_json_ns(struct profi_json_reader *in, const json_t *object, const char *key)
{
	const json_t *value = profi_member(object, key);

	return value ? profi_json_value(in, value, key, PROFI_UNIT_NS).count : 0;
}

uint32_t profi_json_rank(struct profi_json_reader *in, const json_t *object, const char *key)
{
	uint64_t rank = profi_json_count(in, object, key);

	return profi_require(in, rank < PROFI_NONE, key, "is too large for a rank") ? (uint32_t)rank
										    : 0;
}

static const char *keep(struct profi_json_reader *in, const char *text)
{
	uint32_t id = text ? profi_strings_get(&in->profile->strings, text) : PROFI_NONE;

	return profi_require_memory(in, id != PROFI_NONE) ? profi_text(in->profile, id) : "";
}

/* 0 unless the text begins with two hexadecimal digits. */
static char hex_byte(const char *text)
{
	if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]))
		return '\0';
	return (char)strtoul((const char[]){text[0], text[1], '\0'}, NULL, 16);
}

static const char *keep_hex(struct profi_json_reader *in, const char *hex, const char *key)
{
	size_t digits = strlen(hex);
	char *bytes = calloc(digits / 2 + 1, 1);
	const char *kept;

	for (size_t i = 0; bytes && i < digits / 2; i++)
		bytes[i] = hex_byte(hex + 2 * i);
	profi_require(in, !bytes || 2 * strlen(bytes) == digits, key,
		      "is not pairs of hexadecimal digits, other than 00");
	kept = keep(in, bytes);
	free(bytes);
	return kept;
}

const char *profi_json_name(struct profi_json_reader *in, const json_t *object, const char *key)
{
	char twin_key[32];
	const json_t *twin, *value;
	const char *text;

	memcpy(stpcpy(twin_key, key), "_hex", sizeof "_hex");
	twin = profi_member(object, twin_key);
	value = twin ? twin : profi_member(object, key);
	text = profi_json_as_text(value);
	if (!text) {
		profi_require(in, false, twin ? twin_key : key,
			      value ? "is not a string, or holds a NUL" : "is missing");
		return "";
	}
	return twin ? keep_hex(in, text, twin_key) : keep(in, text);
}

const char *profi_json_counter_name(struct profi_json_reader *in, const char *escaped)
{
	char *name = calloc(strlen(escaped) + 1, 1);
	const char *kept;

	for (char *out = name; out && *escaped; out++) {
		if (escaped[0] == '\\' && escaped[1] == 'x' && hex_byte(escaped + 2)) {
			*out = hex_byte(escaped + 2);
			escaped += strlen("\\xNN");
		} else {
			*out = *escaped;
			escaped += escaped[0] == '\\' && escaped[1] == '\\' ? 2 : 1;
		}
	}
	kept = keep(in, name);
	free(name);
	return kept;
}

uint32_t profi_json_flags(struct profi_json_reader *in, const json_t *object)
{
	const json_t *words = profi_member_of_type(in, object, "flags", JSON_ARRAY);
	uint32_t flags = 0;

	for (size_t i = 0; i < json_array_size(words); i++) {
		const char *word = profi_json_as_text(json_array_get(words, i));

		if (profi_require(in, word != NULL, "flags", "is not an array of words") && word)
			flags |= profi_flag_of(word);
	}
	return flags;
}

void profi_json_histogram(struct profi_json_reader *in, const json_t *object, const char *key,
			  struct profi_histogram *histogram)
{
	const json_t *pairs = profi_member_of_type(in, object, key, JSON_ARRAY);

	for (size_t i = 0, length = json_array_size(pairs); i < length && !in->has_failed; i++) {
		const json_t *pair = json_array_get(pairs, i);
		uint64_t low = 0, count = 0;

		if (profi_require(in,
				  profi_json_as_count(json_array_get(pair, 0), &low) &&
					  profi_json_as_count(json_array_get(pair, 1), &count),
				  key, "is not an array of pairs of counts"))
			profi_require_memory(in, profi_histogram_add(histogram, low, count) == 0);
	}
}

/* What a null stands for, where the metrics before it say that there is a value. */
static union profi_value null_value(struct profi_json_reader *in, enum profi_metric_id id)
{
	if (id == PROFI_BUSIEST_RANK)
		return (union profi_value){PROFI_RANK_VARIES};
	if (is_real(profi_metrics[id].unit))
		return (union profi_value){.real = (double)INFINITY};
	profi_require(in, false, profi_metrics[id].key, "is null");
	return (union profi_value){0};
}

/* The writer leaves the spread over ranks out of a single process's profile. */
static union profi_value missing_value(struct profi_json_reader *in, enum profi_metric_id id,
				       unsigned place, const union profi_value *values)
{
	bool is_essential =
		id == PROFI_CALLS || id == PROFI_TIME || id == PROFI_SELF || id == PROFI_MAX_THREAD;

	profi_require(in, !is_essential || place == PROFI_IN_TOTALS, profi_metrics[id].key,
		      "is missing");
	if (id == PROFI_MIN_RANK && values[PROFI_RANKS].count)
		return values[PROFI_WALL];
	return (union profi_value){0};
}

void profi_json_metrics(struct profi_json_reader *in, const json_t *object, unsigned place,
			union profi_value *values, uint32_t *flags)
{
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		const struct profi_metric *metric = &profi_metrics[id];
		const json_t *value;

		if (!(metric->places & place))
			continue;
		value = json_object_get(object, metric->key);
		if (id == PROFI_BUSIEST_RANK && !value)
			value = json_object_get(object, profi_metrics[PROFI_SLOWEST_RANK].key);
		if (id == PROFI_WALL && (!value || json_is_null(value)))
			profi_stand_in_for_wall(values, flags);
		else if (!value || (id == PROFI_RANK_TIME && json_is_null(value)))
			values[id] = missing_value(in, id, place, values);
		else if (!json_is_null(value))
			values[id] = profi_json_value(in, value, metric->key, metric->unit);
		else if (metric->needs == PROFI_NOTHING || values[metric->needs].count)
			values[id] = null_value(in, id);
		profi_require(in, profi_value_is_valid(id, values[id]), metric->key, "is negative");
		/* It is undefined, and must not reach what is derived from it. */
		if (metric->needs != PROFI_NOTHING && !values[metric->needs].count)
			values[id].count = 0;
	}
	if (place != PROFI_IN_TREE && values[PROFI_MPI_TIME].count &&
	    !profi_member(object, profi_metrics[PROFI_MPI_WAIT].key))
		*flags |= PROFI_LACKS_WAIT;
	if (place & PROFI_IN_ROWS && !profi_member(object, profi_metrics[PROFI_MAX_WORK].key)) {
		*flags |= PROFI_LACKS_WORK;
		values[PROFI_MAX_WORK] = values[PROFI_WALL];
		values[PROFI_WORK].count = 0; /* the writer leaves out both */
	}
	if (place != PROFI_IN_TOTALS && !profi_member(object, profi_metrics[PROFI_RANK_TIME].key))
		values[PROFI_RANK_TIME].count =
			values[PROFI_WALL].count *
			(place == PROFI_IN_TREE ? 1 : profi_max(values[PROFI_RANKS].count, 1));
}
