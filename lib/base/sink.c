/* SPDX-License-Identifier: MIT */
#include "base/sink.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/heap.h"
#include "base/write.h"

enum {
	BUFFER_BYTES = 64 * 1024,
	NS_DIGITS = 9,
	NS_PER_S = 1000000000,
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

void profi_put_spaces(struct profi_sink *sink, size_t count)
{
	while (count--)
		profi_put_char(sink, ' ');
}

/*
 * With leading zeros up to the least number of digits. They go straight into the buffer: a copy of
 * bytes that were just stored one by one stalls the processor.
 */
static void put_digits(struct profi_sink *sink, uint64_t value, size_t least)
{
	char spare[20];
	bool fits = sink->capacity - sink->length >= sizeof spare;
	char *out = fits ? sink->data + sink->length : spare;
	size_t count = 1;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		count++;
	if (count < least)
		count = least;
	for (size_t i = count; i--; value /= 10)
		out[i] = (char)('0' + value % 10);
	if (fits)
		sink->length += count;
	else
		profi_put_bytes(sink, spare, count);
}

void profi_put_count(struct profi_sink *sink, uint64_t count)
{
	if (count < 10)
		profi_put_char(sink, (char)('0' + count));
	else
		put_digits(sink, count, 1);
}

void profi_put_hex(struct profi_sink *sink, uint32_t value, unsigned digits)
{
	while (digits--)
		profi_put_char(sink, "0123456789abcdef"[(value >> (4 * digits)) & 15]);
}

void profi_put_seconds(struct profi_sink *sink, uint64_t ns)
{
	uint64_t fraction = ns % NS_PER_S;
	size_t digits = NS_DIGITS;

	profi_put_count(sink, ns / NS_PER_S);
	if (!fraction)
		return;
	for (; fraction % 10 == 0; fraction /= 10)
		digits--;
	profi_put_char(sink, '.');
	put_digits(sink, fraction, digits);
}

bool profi_put_real(struct profi_sink *sink, double x)
{
	char text[32];

	if (!isfinite(x))
		return false;
	/* Flops are nearly always whole, and printf takes many times as long. */
	if (x >= 0 && x < 0x1p53 && (double)(uint64_t)x == x) {
		profi_put_count(sink, (uint64_t)x);
		return true;
	}
	(void)snprintf(text, sizeof text, "%.17g", x);
	profi_put(sink, text);
	return true;
}
