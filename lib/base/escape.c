/* SPDX-License-Identifier: MIT */
#include "base/escape.h"

enum {
	ESCAPE_BYTES = 4, /* \xNN */
	DOTS = 3,
};

/* The room that a text takes, or may take, in a buffer and on a terminal. */
struct extent {
	size_t bytes;
	size_t columns;
};

static uint8_t sequence_length(unsigned char lead)
{
	if (lead < 0x80)
		return 1;
	if (lead < 0xc2 || lead > 0xf4)
		return 0;
	if (lead < 0xe0)
		return 2;
	return lead < 0xf0 ? 3 : 4;
}

struct profi_char profi_char_decode(const char *text)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const unsigned char *bytes = (const unsigned char *)text;
	const struct profi_char invalid = {bytes[0], PROFI_CHAR_INVALID, 1, 0};
	uint8_t length = sequence_length(bytes[0]);
	uint32_t code = length > 1 ? bytes[0] & (0x7fU >> length) : bytes[0];
	int columns;

	if (!length)
		return invalid;
	for (unsigned i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return invalid;
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return invalid;
	columns = profi_code_columns(code);
	if (columns < 0)
		return (struct profi_char){code, PROFI_CHAR_CONTROL, length, 0};
	return (struct profi_char){code, PROFI_CHAR_PLAIN, length, (uint8_t)columns};
}

static char *escape_byte(char *out, char byte)
{
	static const char digits[] = "0123456789abcdef";

	*out++ = '\\';
	*out++ = 'x';
	*out++ = digits[(unsigned char)byte >> 4];
	*out++ = digits[(unsigned char)byte & 15];
	return out;
}

void profi_put_escaped(struct profi_sink *sink, const char *bytes, size_t count)
{
	char escape[ESCAPE_BYTES];

	for (size_t i = 0; i < count; i++) {
		escape_byte(escape, bytes[i]);
		profi_put_bytes(sink, escape, sizeof escape);
	}
}

static struct extent extent_of(struct profi_char c)
{
	size_t escaped = (size_t)c.bytes * ESCAPE_BYTES;

	if (c.kind == PROFI_CHAR_PLAIN)
		return (struct extent){c.bytes, c.columns};
	return (struct extent){escaped, escaped};
}

static bool fits(struct extent size, struct extent room)
{
	return size.bytes <= room.bytes && size.columns <= room.columns;
}

static struct extent less(struct extent from, struct extent part)
{
	return (struct extent){from.bytes - part.bytes, from.columns - part.columns};
}

static struct extent measure(const char *text)
{
	struct extent total = {0, 0};

	while (*text) {
		struct profi_char c = profi_char_at(text);

		total.bytes += extent_of(c).bytes;
		total.columns += extent_of(c).columns;
		text += c.bytes;
	}
	return total;
}

size_t profi_columns(const char *text)
{
	return measure(text).columns;
}

/* Copies whole characters while they fit, and ends the copy with a NUL. */
static void copy_start(char *out, const char *text, struct extent room)
{
	while (*text) {
		struct profi_char c = profi_char_at(text);

		if (!fits(extent_of(c), room))
			break;
		room = less(room, extent_of(c));
		for (unsigned i = 0; i < c.bytes; i++, text++) {
			if (c.kind == PROFI_CHAR_PLAIN)
				*out++ = *text;
			else
				out = escape_byte(out, *text);
		}
	}
	*out = '\0';
}

/* The longest end that fits and does not begin with a mark, which would combine with the dots. */
static const char *find_end(const char *text, struct extent left, struct extent room)
{
	while (*text) {
		struct profi_char c = profi_char_at(text);

		if (fits(left, room) && extent_of(c).columns)
			break;
		left = less(left, extent_of(c));
		text += c.bytes;
	}
	return text;
}

char *profi_clip(char *out, size_t size, const char *text, size_t columns)
{
	const struct extent dots = {DOTS, DOTS};
	struct extent room = {size - 1, columns};
	struct extent whole = measure(text);
	struct extent start;

	if (!size)
		return out;
	if (fits(whole, room)) {
		copy_start(out, text, room);
		return out;
	}
	if (!fits(dots, room)) {
		copy_start(out, "...", room);
		return out;
	}
	room = less(room, dots);
	copy_start(out, text, less(room, (struct extent){room.bytes / 2, room.columns / 2}));
	start = measure(out);
	room = less(room, start);
	copy_start(out + start.bytes, "...", dots);
	copy_start(out + start.bytes + DOTS, find_end(text, whole, room), room);
	return out;
}

char *profi_printable(char *out, size_t size, const char *text)
{
	return profi_clip(out, size, text, SIZE_MAX);
}
