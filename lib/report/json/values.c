/* SPDX-License-Identifier: MIT */
#include "report/json/values.h"

#include "base/escape.h"

static void put_unicode_escape(struct profi_sink *sink, uint32_t code)
{
	if (code > 0xffff) {
		profi_put(sink, "\\u");
		profi_put_hex(sink, 0xd800 + ((code - 0x10000) >> 10), 4);
		code = 0xdc00 + (code & 0x3ff);
	}
	profi_put(sink, "\\u");
	profi_put_hex(sink, code, 4);
}

static const char *past_plain_ascii(const char *text)
{
	while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
		text++;
	return text;
}

bool profi_json_put_string(struct profi_sink *sink, const char *text)
{
	const char *plain = text;
	bool valid = true;

	profi_put_char(sink, '"');
	while (*(text = past_plain_ascii(text))) {
		struct profi_char c = profi_char_at(text);

		if (c.kind == PROFI_CHAR_PLAIN && c.bytes > 1) {
			text += c.bytes;
			continue;
		}
		profi_put_bytes(sink, plain, (size_t)(text - plain));
		if (c.kind == PROFI_CHAR_PLAIN) {
			profi_put_char(sink, '\\');
			profi_put_char(sink, *text);
		} else if (c.kind == PROFI_CHAR_CONTROL) {
			put_unicode_escape(sink, c.code);
		} else {
			put_unicode_escape(sink, 0xfffd);
			valid = false;
		}
		text += c.bytes;
		plain = text;
	}
	profi_put_bytes(sink, plain, (size_t)(text - plain));
	profi_put_char(sink, '"');
	return valid;
}

/*
 * A counter's name is a key, which has no room for a _hex twin. Bytes that are not UTF-8 become
 * \xNN and a backslash is doubled, so that different names stay different keys.
 */
void profi_json_put_counter_name(struct profi_sink *sink, const char *text)
{
	profi_put_char(sink, '"');
	while (*text) {
		struct profi_char c = profi_char_at(text);

		if (c.kind == PROFI_CHAR_INVALID) {
			profi_put_char(sink, '\\');
			profi_put_escaped(sink, text, 1);
		} else if (c.kind == PROFI_CHAR_CONTROL) {
			put_unicode_escape(sink, c.code);
		} else {
			profi_put(sink, *text == '\\' ? "\\\\\\" : *text == '"' ? "\\" : "");
			profi_put_bytes(sink, text, c.bytes);
		}
		text += c.bytes;
	}
	profi_put_char(sink, '"');
}

void profi_json_put_twin(struct profi_sink *sink, const char *key, const char *text)
{
	profi_put(sink, ", \"");
	profi_put(sink, key);
	profi_put(sink, "_hex\": \"");
	for (; *text; text++)
		profi_put_hex(sink, (unsigned char)*text, 2);
	profi_put_char(sink, '"');
}
