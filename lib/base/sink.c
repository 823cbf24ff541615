/* SPDX-License-Identifier: MIT */
#include "base/sink.h"

#include <errno.h>
#include <math.h>

#include "base/decimal.h"
#include "base/heap.h"
#include "base/write.h"

enum {
	BUFFER_BYTES = 64 * 1024,
};

int profi_sink_open(struct profi_sink *sink, int fd)
{
	*sink = (struct profi_sink){.data = profi_malloc(BUFFER_BYTES), .fd = fd};
	if (!sink->data)
		return -ENOMEM;
	sink->capacity = BUFFER_BYTES;
	return 0;
}

static void drain(struct profi_sink *sink, const char *data, size_t size)
{
	if (!sink->error && size)
		sink->error = profi_write_all(sink->fd, data, size);
}

int profi_sink_close(struct profi_sink *sink)
{
	if (sink->fd >= 0)
		drain(sink, sink->data, sink->length);
	profi_free(sink->data);
	sink->data = NULL;
	return sink->error;
}

static bool grow(struct profi_sink *sink, size_t size)
{
	size_t capacity = 2 * (sink->length + size);
	char *data = capacity > sink->capacity ? profi_realloc(sink->data, capacity) : NULL;

	if (!data) {
		sink->error = -ENOMEM;
		return false;
	}
	sink->data = data;
	sink->capacity = capacity;
	return true;
}

void profi_sink_spill(struct profi_sink *sink, const char *data, size_t size)
{
	if (sink->fd >= 0) {
		drain(sink, sink->data, sink->length);
		sink->length = 0;
		if (size > sink->capacity) {
			drain(sink, data, size);
			return;
		}
	} else if (!grow(sink, size)) {
		return;
	}
	memcpy(sink->data + sink->length, data, size);
	sink->length += size;
}

void profi_sink_make_room(struct profi_sink *sink, size_t size)
{
	if (sink->fd >= 0)
		drain(sink, sink->data, sink->length);
	if (sink->fd >= 0 || !grow(sink, size))
		sink->length = 0;
}

void profi_put_spaces(struct profi_sink *sink, size_t count)
{
	while (count--)
		profi_put_char(sink, ' ');
}

void profi_put_count(struct profi_sink *sink, uint64_t count)
{
	profi_sink_advance(sink,
			   profi_decimal_count(profi_sink_room(sink, PROFI_DECIMAL_BYTES), count));
}

void profi_put_hex(struct profi_sink *sink, uint32_t value, unsigned digits)
{
	while (digits--)
		profi_put_char(sink, "0123456789abcdef"[(value >> (4 * digits)) & 15]);
}

void profi_put_seconds(struct profi_sink *sink, uint64_t ns)
{
	profi_sink_advance(sink,
			   profi_decimal_seconds(profi_sink_room(sink, PROFI_DECIMAL_BYTES), ns));
}

bool profi_put_real(struct profi_sink *sink, double x)
{
	if (!isfinite(x))
		return false;
	profi_sink_advance(sink, profi_decimal_real(profi_sink_room(sink, PROFI_DECIMAL_BYTES), x));
	return true;
}
