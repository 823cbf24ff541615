/* SPDX-License-Identifier: MIT */
/* Users' text is any bytes. These tell, without a locale, which of them are safe to show. */
#ifndef PROFI_ESCAPE_H
#define PROFI_ESCAPE_H

#include "base/sink.h"

enum profi_char_kind {
	PROFI_CHAR_PLAIN,
	PROFI_CHAR_CONTROL, /* it acts on a terminal, or invisibly on the text around it */
	PROFI_CHAR_INVALID, /* one byte that is not UTF-8 */
};

struct profi_char {
	uint32_t code;
	uint8_t kind;
	uint8_t bytes;
	uint8_t columns; /* of a plain character */
};

struct profi_char profi_char_decode(const char *text);

/* The character that a text begins with. */
static inline struct profi_char profi_char_at(const char *text)
{
	unsigned char byte = (unsigned char)*text;

	if (byte >= ' ' && byte <= '~')
		return (struct profi_char){byte, PROFI_CHAR_PLAIN, 1, 1};
	return profi_char_decode(text);
}

/* The columns that a code point takes on a terminal, or -1 for a control character. */
int profi_code_columns(uint32_t code);

/* Each byte as \xNN. */
void profi_put_escaped(struct profi_sink *sink, const char *bytes, size_t count);

/* The columns that a text takes once it is printable. */
size_t profi_columns(const char *text);

/*
 * Copies text for a terminal: control characters and invalid UTF-8 become escapes such as \x1b, and
 * a text that does not fit in size bytes loses its middle to "...". Returns out.
 */
char *profi_printable(char *out, size_t size, const char *text);

/* As profi_printable(), and no wider than the given columns. */
char *profi_clip(char *out, size_t size, const char *text, size_t columns);

#endif
