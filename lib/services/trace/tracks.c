/* SPDX-License-Identifier: MIT */
/* Turning records into the tracks of threads, stages and queues. They are read backwards. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "services/trace/cut.h"
#include "services/trace/lanes.h"

struct reader {
	struct profi_trace_json *json;
	const struct profi_trace_cut *cut;
	void (*read)(struct reader *reader, struct profi_record *records, uint64_t count);
};

struct thread_reader {
	struct reader head;
	struct profi_lanes calls;
	struct profi_lanes stages;
	char thread[32];
	struct profi_slice slice; /* the next, whose objects come before it */
};

struct device_reader {
	struct reader head;
	struct profi_lanes queues[PROFI_MAX_QUEUES];
	struct profi_record *refunds; /* that have yet to meet their record */
	size_t refund_count;
};

/* False at the end of a chain. */
static bool load_batch(struct reader *reader, uint64_t address, struct profi_batch *batch)
{
	struct profi_sink *sink = &reader->json->sink;
	int error = profi_spool_read(&reader->cut->spool, address, batch, reader->cut->room);

	if (error == -EIO && !sink->error)
		sink->error = error;
	return !error && !sink->error;
}

static void read_tail(struct reader *reader, const struct profi_tail *tail)
{
	struct profi_batch batch = {.strand = tail->strand};

	reader->read(reader, tail->records, tail->count);
	while (load_batch(reader, batch.strand.last_batch, &batch))
		reader->read(reader, reader->cut->room, batch.count);
}

/* A reset restarts what is open, and the cut ends it. */
static int64_t time_of(const struct profi_trace_cut *cut, uint64_t ticks)
{
	double ns = (double)profi_since(ticks, cut->begin_ticks) * cut->ns_per_tick + 0.5;

	return cut->origin_ns + (ns < (double)cut->elapsed_ns ? (int64_t)ns : cut->elapsed_ns);
}

static const char *name_of(const struct profi_names *names, const struct profi_record *record)
{
	const struct profi_name *name = profi_names_at(names, (int32_t)record->id);

	return name ? name->text : "";
}

static void add_slice(struct thread_reader *reader, const struct profi_record *record)
{
	const struct profi_trace_cut *cut = reader->head.cut;
	struct profi_slice *slice = &reader->slice;
	struct profi_lanes *lanes = &reader->calls;
	enum profi_placing placing =
		record->kind == PROFI_RECORD_ASIDE ? PROFI_ASIDE : PROFI_NESTED;

	slice->start = time_of(cut, record->start);
	slice->end = time_of(cut, record->start + record->value);
	if (record->kind == PROFI_RECORD_FLUSH) {
		slice->name = "prof: flush";
		slice->category = "prof";
	} else if (record->kind == PROFI_RECORD_STAGE) {
		slice->name = name_of(&profi_registry.stages, record);
		slice->category = "stage";
		lanes = &reader->stages;
		placing = PROFI_APART;
	} else {
		slice->name = name_of(&profi_registry.events, record);
	}
	if (record->start + record->value >= cut->begin_ticks &&
	    (double)profi_since(record->start, cut->begin_ticks) * cut->ns_per_tick <
		    (double)cut->elapsed_ns + 1)
		profi_lanes_add(reader->head.json, lanes, slice, placing);
	*slice = (struct profi_slice){0};
}

static void add_counter(struct thread_reader *reader, const struct profi_record *record)
{
	struct profi_trace_json *json = reader->head.json;
	int64_t ns = time_of(reader->head.cut, record->start);

	if (record->kind == PROFI_RECORD_FLOPS)
		profi_trace_put_counter(json, "flops", reader->thread, ns,
					prof_impl_real(record->value));
	else
		profi_trace_put_counter(
			json, record->kind == PROFI_RECORD_PEAK ? "peak_bytes" : "resident_bytes",
			NULL, ns, (double)record->value);
}

static void read_thread_records(struct reader *head, struct profi_record *records, uint64_t count)
{
	struct thread_reader *reader = (struct thread_reader *)head;

	while (count--) {
		const struct profi_record *record = &records[count];

		if (record->kind <= PROFI_RECORD_STAGE)
			add_slice(reader, record);
		else if (record->kind == PROFI_RECORD_OBJECT)
			reader->slice.objects[record->detail % (2 * PROFI_OBJECTS)] = record->value;
		else
			add_counter(reader, record);
	}
}

static void put_thread(struct profi_trace_json *json, const struct profi_trace_cut *cut,
		       const struct profi_tail *tail)
{
	struct thread_reader reader = {.head = {json, cut, read_thread_records},
				       .calls.first_track = tail->strand.thread + 1};

	(void)snprintf(reader.thread, sizeof reader.thread, "thread %" PRIu64, tail->strand.thread);
	(void)snprintf(reader.calls.name, sizeof reader.calls.name, "%s%s%.*s", reader.thread,
		       tail->strand.name[0] ? " " : "", PROFI_THREAD_NAME_SIZE, tail->strand.name);
	(void)snprintf(reader.stages.name, sizeof reader.stages.name, "stages of %s",
		       reader.thread);
	read_tail(&reader.head, tail);
	profi_lanes_close(json, &reader.calls);
	profi_lanes_close(json, &reader.stages);
}

static void put_ended_threads(struct profi_trace_json *json, const struct profi_trace_cut *cut)
{
	struct profi_batch batch = {.earlier_thread = cut->spool.last_thread};
	struct reader reader = {json, cut, NULL};

	while (load_batch(&reader, batch.earlier_thread, &batch))
		put_thread(json, cut, &(struct profi_tail){batch.strand, cut->room, batch.count});
}

static int compare(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static int by_end(const void *first, const void *second)
{
	const struct profi_record *a = first, *b = second;
	int order = compare(a->start + a->value, b->start + b->value);

	order = order ? order : compare(a->start, b->start);
	return order ? order : compare(a->kind, b->kind);
}

static void keep_refund(struct device_reader *reader, const struct profi_record *refund)
{
	struct profi_record *grown =
		realloc(reader->refunds, (reader->refund_count + 1) * sizeof *grown);

	if (!grown) {
		reader->head.json->sink.error = -ENOMEM;
		return;
	}
	grown[reader->refund_count++] = *refund;
	reader->refunds = grown;
}

static bool use_refund(struct device_reader *reader, const struct profi_record *record)
{
	for (size_t i = reader->refund_count; i--;) {
		struct profi_record *refund = &reader->refunds[i];

		if (refund->start == record->start && refund->value == record->value &&
		    refund->id == record->id && refund->detail == record->detail) {
			*refund = reader->refunds[--reader->refund_count];
			return true;
		}
	}
	return false;
}

static void add_command(struct device_reader *reader, const struct profi_record *record)
{
	const struct profi_trace_cut *cut = reader->head.cut;
	unsigned queue = record->detail % PROFI_MAX_QUEUES;
	struct profi_lanes *lanes = &reader->queues[queue];
	uint64_t host_ns = record->start + (uint64_t)cut->queue_offsets_ns[queue];
	struct profi_slice slice = {.start = cut->origin_ns +
					     (int64_t)profi_since(host_ns, (uint64_t)cut->begin_ns),
				    .name = name_of(&profi_registry.events, record),
				    .category = "device"};

	/* A clock that makes no sense must not stretch the whole trace. */
	if (slice.start < 0 || slice.start > cut->origin_ns + cut->elapsed_ns)
		slice.start = cut->origin_ns + cut->elapsed_ns;
	slice.end = slice.start + (int64_t)record->value;
	if (!lanes->name[0])
		(void)snprintf(lanes->name, sizeof lanes->name, queue ? "queue %u" : "device",
			       queue);
	profi_lanes_add(reader->head.json, lanes, &slice, PROFI_APART);
}

/* Commands are collected in no particular order. */
static void read_device_records(struct reader *head, struct profi_record *records, uint64_t count)
{
	struct device_reader *reader = (struct device_reader *)head;

	qsort(records, count, sizeof *records, by_end);
	while (count--) {
		if (records[count].kind == PROFI_RECORD_REFUND)
			keep_refund(reader, &records[count]);
		else if (!use_refund(reader, &records[count]))
			add_command(reader, &records[count]);
	}
}

static void put_queues(struct profi_trace_json *json, const struct profi_trace_cut *cut)
{
	struct device_reader *reader = calloc(1, sizeof *reader);

	if (!reader) {
		json->sink.error = -ENOMEM;
		return;
	}
	reader->head = (struct reader){json, cut, read_device_records};
	read_tail(&reader->head, &cut->device);
	for (int queue = 0; queue < PROFI_MAX_QUEUES; queue++)
		profi_lanes_close(json, &reader->queues[queue]);
	free(reader->refunds);
	free(reader);
}

void profi_trace_put_tracks(struct profi_trace_json *json, const struct profi_trace_cut *cut)
{
	json->next_track = cut->last_thread + 2;
	for (size_t i = 0; i < cut->tail_count; i++)
		put_thread(json, cut, &cut->tails[i]);
	put_ended_threads(json, cut);
	put_queues(json, cut);
}
