/* SPDX-License-Identifier: MIT */
#include "services/trace/json.h"

#include "base/escape.h"

enum {
	PIECE_BYTES = 256 * 1024,
	ESCAPE_SIZE = sizeof "\\\\xff" - 1,
};

static bool is_plain(struct profi_char c)
{
	return c.kind == PROFI_CHAR_PLAIN && c.code != '"' && c.code != '\\';
}

size_t profi_trace_text_size(const char *text)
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

void profi_trace_deliver(struct profi_trace_json *json)
{
	struct profi_sink *sink = &json->sink;

	if (!sink->error && sink->length)
		sink->error = json->deliver(json->target, sink->data, sink->length);
	sink->length = 0;
}

/* Gives the place where the event begins. */
static size_t open_event(struct profi_trace_json *json, const char *start, uint64_t track)
{
	struct profi_sink *sink = &json->sink;
	size_t place;

	if (sink->length >= PIECE_BYTES)
		profi_trace_deliver(json);
	place = sink->length;
	profi_put(sink, start);
	profi_put(sink, ",\"pid\":");
	profi_put_count(sink, json->rank);
	profi_put(sink, ",\"tid\":");
	profi_put_count(sink, track);
	return place;
}

/* Takes the event back if there is no room for it. */
static bool close_event(struct profi_trace_json *json, size_t place)
{
	profi_put_char(&json->sink, '}');
	if (json->sink.length - place > json->room) {
		json->sink.length = place;
		return false;
	}
	json->room -= json->sink.length - place;
	return true;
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

void profi_trace_put_slice(struct profi_trace_json *json, uint64_t track,
			   const struct profi_slice *slice)
{
	struct profi_sink *sink = &json->sink;
	size_t place = open_event(json, ",\n{\"ph\":\"X\"", track);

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
	json->dropped += !close_event(json, place);
}

void profi_trace_put_counter(struct profi_trace_json *json, const char *name, const char *detail,
			     int64_t ns, double value)
{
	struct profi_sink *sink = &json->sink;
	size_t place = open_event(json, ",\n{\"ph\":\"C\"", 1);

	profi_put(sink, ",\"ts\":");
	put_microseconds(sink, ns);
	profi_put(sink, ",\"name\":\"");
	profi_put(sink, name);
	if (detail) {
		profi_put(sink, ": ");
		put_text(sink, detail);
	}
	profi_put(sink, "\",\"args\":{\"value\":");
	if (profi_put_real(sink, value)) {
		profi_put_char(sink, '}');
		close_event(json, place);
	} else {
		sink->length = place;
	}
}

void profi_trace_put_track(struct profi_trace_json *json, uint64_t track, const char *name)
{
	size_t place = open_event(json, ",\n{\"ph\":\"M\"", track);

	profi_put(&json->sink, ",\"name\":\"thread_name\",\"args\":{\"name\":\"");
	put_text(&json->sink, name);
	profi_put(&json->sink, "\"}");
	close_event(json, place);
}

void profi_trace_put_rank(struct profi_trace_json *json, bool is_first, int64_t offset_ns,
			  int64_t error_ns)
{
	struct profi_sink *sink = &json->sink;

	open_event(json, is_first ? "{\"ph\":\"M\"" : ",\n{\"ph\":\"M\"", 1);
	profi_put(sink, ",\"name\":\"process_name\",\"args\":{\"name\":\"rank ");
	profi_put_count(sink, json->rank);
	profi_put(sink, offset_ns < 0 ? "\",\"clock_offset_ns\":-" : "\",\"clock_offset_ns\":");
	profi_put_count(sink, offset_ns < 0 ? -(uint64_t)offset_ns : (uint64_t)offset_ns);
	profi_put(sink, ",\"clock_error_ns\":");
	profi_put_count(sink, (uint64_t)error_ns);
	profi_put(sink, "}}");
}

void profi_trace_put_drops(struct profi_trace_json *json, int64_t ns, uint64_t count)
{
	struct profi_sink *sink = &json->sink;

	open_event(json, ",\n{\"ph\":\"i\"", 1);
	profi_put(sink, ",\"ts\":");
	put_microseconds(sink, ns);
	profi_put(sink, ",\"s\":\"p\",\"name\":\"trace_dropped\",\"args\":{\"count\":");
	profi_put_count(sink, count);
	profi_put(sink, "}}");
}
