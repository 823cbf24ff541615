/* SPDX-License-Identifier: MIT */
/* Trace Event format, which speedscope and Perfetto read. */
#include "base/escape.h"
#include "services/trace/exporter.h"
#include "services/trace/part.h"

enum {
	ESCAPE_SIZE = sizeof "\\\\xff" - 1,
};

static bool is_plain(struct profi_char c)
{
	return c.kind == PROFI_CHAR_PLAIN && c.code != '"' && c.code != '\\';
}

/* Of the text between its quotes. */
static size_t text_size(const char *text)
{
	size_t size = 0;

	for (struct profi_char c; *text; text += c.bytes) {
		c = profi_char_at(text);
		size += is_plain(c)                  ? c.bytes
			: c.kind == PROFI_CHAR_PLAIN ? 2U
						     : ESCAPE_SIZE * c.bytes;
	}
	return size;
}

/* A viewer shows a name as a terminal does, so it gets the escapes of the text report. */
static void put_text(struct profi_sink *sink, const char *text)
{
	const char *plain = text;

	for (struct profi_char c; *text; text += c.bytes) {
		c = profi_char_at(text);
		if (is_plain(c))
			continue;
		profi_put_bytes(sink, plain, (size_t)(text - plain));
		plain = text + c.bytes;
		for (unsigned i = 0; i < c.bytes; i++) {
			profi_put_char(sink, '\\');
			if (c.kind == PROFI_CHAR_PLAIN)
				profi_put_char(sink, *text);
			else
				profi_put_escaped(sink, text + i, 1);
		}
	}
	profi_put_bytes(sink, plain, (size_t)(text - plain));
}

static void put_microseconds(struct profi_sink *sink, int64_t ns)
{
	uint64_t whole = ns > 0 ? (uint64_t)ns : 0;
	const char fraction[] = {'.', (char)('0' + whole / 100 % 10), (char)('0' + whole / 10 % 10),
				 (char)('0' + whole % 10)};

	profi_put_count(sink, whole / 1000);
	profi_put_bytes(sink, fraction, sizeof fraction);
}

static void open_event(struct profi_part *part, const char *start, uint64_t track)
{
	struct profi_sink *sink = &part->sink;

	profi_put(sink, start);
	profi_put(sink, ",\"pid\":");
	profi_put_count(sink, part->rank);
	profi_put(sink, ",\"tid\":");
	profi_put_count(sink, track);
}

/* JavaScript would round a number from 2^53 on. */
static void put_id(struct profi_sink *sink, uint64_t id)
{
	const char *quote = id >> 53 ? "\"" : "";

	profi_put(sink, quote);
	profi_put_count(sink, id);
	profi_put(sink, quote);
}

static void put_objects(struct profi_sink *sink, const uint64_t *objects)
{
	static const char *const keys[] = {"\"begin_objects\":", "\"end_objects\":"};
	bool has_any = false;

	for (size_t side = 0; side < 2; side++, objects += PROFI_OBJECTS) {
		if (!objects[0] && !objects[1] && !objects[2])
			continue;
		profi_put(sink, has_any ? "," : ",\"args\":{");
		profi_put(sink, keys[side]);
		for (int i = 0; i < PROFI_OBJECTS; i++) {
			profi_put_char(sink, i ? ',' : '[');
			put_id(sink, objects[i]);
		}
		profi_put_char(sink, ']');
		has_any = true;
	}
	if (has_any)
		profi_put_char(sink, '}');
}

static void put_slice(struct profi_part *part, uint64_t track, const struct profi_slice *slice)
{
	struct profi_sink *sink = &part->sink;

	open_event(part, ",\n{\"ph\":\"X\"", track);
	profi_put(sink, ",\"ts\":");
	put_microseconds(sink, slice->start);
	profi_put(sink, ",\"dur\":");
	put_microseconds(sink, slice->end - slice->start);
	if (slice->category) {
		profi_put(sink, ",\"cat\":\"");
		profi_put(sink, slice->category);
		profi_put_char(sink, '"');
	}
	profi_put(sink, ",\"name\":\"");
	put_text(sink, slice->name);
	profi_put_char(sink, '"');
	put_objects(sink, slice->objects);
	profi_put_char(sink, '}');
}

static void put_counter(struct profi_part *part, const char *name, const char *detail, int64_t ns,
			double value)
{
	struct profi_sink *sink = &part->sink;

	open_event(part, ",\n{\"ph\":\"C\"", 1);
	profi_put(sink, ",\"ts\":");
	put_microseconds(sink, ns);
	profi_put(sink, ",\"name\":\"");
	profi_put(sink, name);
	if (detail) {
		profi_put(sink, ": ");
		put_text(sink, detail);
	}
	profi_put(sink, "\",\"args\":{\"value\":");
	profi_put_real(sink, value);
	profi_put(sink, "}}");
}

static void put_track(struct profi_part *part, uint64_t track, const char *name)
{
	open_event(part, ",\n{\"ph\":\"M\"", track);
	profi_put(&part->sink, ",\"name\":\"thread_name\",\"args\":{\"name\":\"");
	put_text(&part->sink, name);
	profi_put(&part->sink, "\"}}");
}

/* The file's first event has no comma before it. */
static void put_rank(struct profi_part *part, int64_t offset_ns, int64_t error_ns)
{
	struct profi_sink *sink = &part->sink;

	open_event(part, part->to_rank_0 ? ",\n{\"ph\":\"M\"" : "{\"ph\":\"M\"", 1);
	profi_put(sink, ",\"name\":\"process_name\",\"args\":{\"name\":\"rank ");
	profi_put_count(sink, part->rank);
	profi_put(sink, offset_ns < 0 ? "\",\"clock_offset_ns\":-" : "\",\"clock_offset_ns\":");
	profi_put_count(sink, offset_ns < 0 ? -(uint64_t)offset_ns : (uint64_t)offset_ns);
	profi_put(sink, ",\"clock_error_ns\":");
	profi_put_count(sink, (uint64_t)error_ns);
	profi_put(sink, "}}");
}

static void put_drops(struct profi_part *part, int64_t ns, uint64_t count)
{
	struct profi_sink *sink = &part->sink;

	open_event(part, ",\n{\"ph\":\"i\"", 1);
	profi_put(sink, ",\"ts\":");
	put_microseconds(sink, ns);
	profi_put(sink, ",\"s\":\"p\",\"name\":\"trace_dropped\",\"args\":{\"count\":");
	profi_put_count(sink, count);
	profi_put(sink, "}}");
}

const struct profi_exporter profi_json_exporter = {
	/* Few events take more. */
	.bytes = {.call = 80,
		  .stage = 96,
		  .command = 96,
		  .flush = 128,
		  .object = 64,
		  .value = 112,
		  .track = 192,
		  .rank = 384,
		  .frame = 1024},
	.name_bytes = text_size,
	.opening = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n",
	.closing = "\n]}\n",
	.put_rank = put_rank,
	.put_track = put_track,
	.put_slice = put_slice,
	.put_value = put_counter,
	.put_drops = put_drops,
};
