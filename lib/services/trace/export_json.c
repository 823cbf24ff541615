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

/* Opens the arguments before the first of them. */
static void put_key(struct profi_sink *sink, bool *has_any, const char *key)
{
	profi_put(sink, *has_any ? ",\"" : ",\"args\":{\"");
	profi_put(sink, key);
	profi_put(sink, "\":");
	*has_any = true;
}

static void put_objects(struct profi_sink *sink, bool *has_any, const uint64_t *objects)
{
	for (size_t side = 0; side < 2; side++, objects += PROFI_OBJECTS) {
		if (!objects[0] && !objects[1] && !objects[2])
			continue;
		put_key(sink, has_any, side ? "end_objects" : "begin_objects");
		for (int i = 0; i < PROFI_OBJECTS; i++) {
			profi_put_char(sink, i ? ',' : '[');
			put_id(sink, objects[i]);
		}
		profi_put_char(sink, ']');
	}
}

static void put_envelope(struct profi_sink *sink, const struct profi_message *message)
{
	profi_put(sink, ",\"peer\":");
	if (message->peer == PROFI_NONE)
		profi_put(sink, "null");
	else
		profi_put_count(sink, message->peer);
	profi_put(sink, ",\"tag\":");
	profi_put_count(sink, message->tag);
}

static void put_list(struct profi_sink *sink, const struct profi_slice_message *item,
		     enum profi_message_kind kind, const char *opening)
{
	const char *before = opening;

	for (; item; item = item->next) {
		if (item->message.kind != kind)
			continue;
		profi_put(sink, before);
		profi_put(sink, "{\"bytes\":");
		profi_put_count(sink, item->message.bytes);
		put_envelope(sink, &item->message);
		profi_put_char(sink, '}');
		before = ",";
	}
	if (before != opening)
		profi_put_char(sink, ']');
}

static void put_messages(struct profi_sink *sink, bool *has_any,
			 const struct profi_slice_message *first)
{
	uint64_t bytes = first->message.bytes;

	for (const struct profi_slice_message *item = first->next; item; item = item->next)
		bytes += item->message.bytes;
	put_key(sink, has_any, "bytes");
	profi_put_count(sink, bytes);
	if (first->next) {
		put_list(sink, first, PROFI_SENT, ",\"sent\":[");
		put_list(sink, first, PROFI_RECEIVED, ",\"received\":[");
	} else if (first->message.kind != PROFI_ONLY_BYTES) {
		put_envelope(sink, &first->message);
	}
}

static void put_slice(struct profi_part *part, uint64_t track, const struct profi_slice *slice)
{
	struct profi_sink *sink = &part->sink;
	bool has_arguments = false;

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
	put_objects(sink, &has_arguments, slice->objects);
	if (slice->messages)
		put_messages(sink, &has_arguments, slice->messages);
	profi_put(sink, has_arguments ? "}}" : "}");
}

/* An id is kept below 2^53, from where JavaScript would round it. */
static void put_flow(struct profi_part *part, uint64_t track, int64_t ns, uint64_t id, bool is_end)
{
	struct profi_sink *sink = &part->sink;

	open_event(part, is_end ? ",\n{\"ph\":\"f\",\"bp\":\"e\"" : ",\n{\"ph\":\"s\"", track);
	profi_put(sink, ",\"ts\":");
	put_microseconds(sink, ns);
	profi_put(sink, ",\"cat\":\"mpi\",\"name\":\"message\",\"id\":");
	profi_put_count(sink, id >> 11);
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

/* Without it a viewer goes by name, and puts rank 10 before rank 2. */
static void put_sort_index(struct profi_part *part, uint64_t track, const char *name,
			   uint64_t index)
{
	open_event(part, ",\n{\"ph\":\"M\"", track);
	profi_put(&part->sink, ",\"name\":\"");
	profi_put(&part->sink, name);
	profi_put(&part->sink, "\",\"args\":{\"sort_index\":");
	profi_put_count(&part->sink, index);
	profi_put(&part->sink, "}}");
}

static void put_track(struct profi_part *part, uint64_t track, const char *name)
{
	open_event(part, ",\n{\"ph\":\"M\"", track);
	profi_put(&part->sink, ",\"name\":\"thread_name\",\"args\":{\"name\":\"");
	put_text(&part->sink, name);
	profi_put(&part->sink, "\"}}");
	put_sort_index(part, track, "thread_sort_index", track);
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
	put_sort_index(part, 1, "process_sort_index", part->rank);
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
		  .amount = 32,
		  .message = 168,
		  .value = 112,
		  .track = 352,
		  .rank = 480,
		  .frame = 1024},
	.name_bytes = text_size,
	.opening = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n",
	.closing = "\n]}\n",
	.put_rank = put_rank,
	.put_track = put_track,
	.put_slice = put_slice,
	.put_flow = put_flow,
	.put_value = put_counter,
	.put_drops = put_drops,
};
