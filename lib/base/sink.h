/* SPDX-License-Identifier: MIT */
/*
 * Buffered output, to a descriptor or to memory. The first error stays and later output is thrown
 * away, so a writer checks once, at the end.
 */
#ifndef PROFI_SINK_H
#define PROFI_SINK_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct profi_sink {
	char *data;
	size_t length;
	size_t capacity;
	int fd;    /* negative: the buffer grows instead of being written */
	int error; /* 0 or a negative errno value */
};

int profi_sink_open(struct profi_sink *sink, int fd);

/* Writes what is left and frees the buffer. Returns the first error. */
int profi_sink_close(struct profi_sink *sink);

void profi_sink_spill(struct profi_sink *sink, const char *data, size_t size);
void profi_sink_make_room(struct profi_sink *sink, size_t size);

/* Where up to size bytes, a few KiB at most, may be written; profi_sink_advance() takes their end.
 */
static inline char *profi_sink_room(struct profi_sink *sink, size_t size)
{
	if (size > sink->capacity - sink->length)
		profi_sink_make_room(sink, size);
	return sink->data + sink->length;
}

static inline void profi_sink_advance(struct profi_sink *sink, const char *end)
{
	sink->length = (size_t)(end - sink->data);
}

static inline void profi_put_bytes(struct profi_sink *sink, const char *data, size_t size)
{
	if (size > sink->capacity - sink->length) {
		profi_sink_spill(sink, data, size);
		return;
	}
	memcpy(sink->data + sink->length, data, size);
	sink->length += size;
}

static inline void profi_put(struct profi_sink *sink, const char *text)
{
	profi_put_bytes(sink, text, strlen(text));
}

static inline void profi_put_char(struct profi_sink *sink, char c)
{
	profi_put_bytes(sink, &c, 1);
}

void profi_put_spaces(struct profi_sink *sink, size_t count);
void profi_put_count(struct profi_sink *sink, uint64_t count);

/* The low digits of a value, up to 8, in lower case. */
void profi_put_hex(struct profi_sink *sink, uint32_t value, unsigned digits);

/* Exactly, as a decimal number of seconds. */
void profi_put_seconds(struct profi_sink *sink, uint64_t ns);

/* So that it reads back to the same value. Writes nothing, and gives false, if it is not finite. */
bool profi_put_real(struct profi_sink *sink, double x);

#endif
