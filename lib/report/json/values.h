/* SPDX-License-Identifier: MIT */
/* The pieces that the files of the JSON writer share. */
#ifndef PROFI_JSON_VALUES_H
#define PROFI_JSON_VALUES_H

#include "report/writer.h"

/* Gives false if it had to replace bytes that are not UTF-8. */
bool profi_json_put_string(struct profi_sink *sink, const char *text);
void profi_json_put_counter_name(struct profi_sink *sink, const char *text);
void profi_json_put_twin(struct profi_sink *sink, const char *key, const char *text);

/* Before is what parts a member from the one before it, or opens the object. */
__attribute__((always_inline)) static inline void put_key(struct profi_sink *sink,
							  const char *before, const char *key)
{
	profi_put(sink, before);
	profi_put_char(sink, '"');
	profi_put(sink, key);
	profi_put(sink, "\": ");
}

/* A member, and its twin in hexadecimal if it needs one. Inline, for the lengths of the literals.
 */
__attribute__((always_inline)) static inline void
profi_json_put_text(struct profi_sink *sink, const char *before, const char *key, const char *text)
{
	put_key(sink, before, key);
	if (!profi_json_put_string(sink, text))
		profi_json_put_twin(sink, key, text);
}

static inline void put_count(struct profi_sink *sink, const char *key, uint64_t count)
{
	put_key(sink, ", ", key);
	profi_put_count(sink, count);
}

static inline void put_seconds(struct profi_sink *sink, const char *key, uint64_t ns)
{
	put_key(sink, ", ", key);
	profi_put_seconds(sink, ns);
}

static inline void put_real(struct profi_sink *sink, bool is_defined, double real)
{
	if (!is_defined ||
	    !profi_put_value(sink, PROFI_UNIT_REAL, (union profi_value){.real = real}))
		profi_put(sink, "null");
}

#endif
