/* SPDX-License-Identifier: MIT */
#include "services/trace/tracks.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/heap.h"
#include "base/sort.h"
#include "profile/series.h"
#include "services/trace/flows.h"
#include "services/trace/messages.h"

struct thread_reader {
	struct profi_part *part;
	const struct profi_trace_snapshot *trace;
	struct profi_lanes calls;
	struct profi_lanes stages;
	char thread[32];
	struct profi_slice slice; /* the next, whose objects come before it */
	struct profi_message message;
};

struct device_reader {
	struct profi_part *part;
	const struct profi_trace_snapshot *trace;
	struct profi_lanes queues[PROFI_MAX_QUEUES];
	struct profi_record *refunds; /* that have yet to meet their record */
	size_t refund_count;
};

/* False at the end of a chain. */
static bool load_batch(struct profi_part *part, const struct profi_trace_snapshot *trace,
		       uint64_t address, struct profi_tail *tail)
{
	int error = profi_spool_read(&trace->spool, address, &tail->batch, trace->room);

	tail->records = trace->room;
	if (error == -EIO && !part->sink.error)
		part->sink.error = error;
	return !error && !part->sink.error;
}

/* A reset restarts what is open, and the snapshot ends it. */
static int64_t time_of(const struct profi_trace_snapshot *trace, uint64_t ticks)
{
	double ns = (double)profi_since(ticks, trace->begin_ticks) * trace->ns_per_tick + 0.5;

	return trace->origin_ns +
	       (ns < (double)trace->elapsed_ns ? (int64_t)ns : trace->elapsed_ns);
}

static const char *name_of(const struct profi_names *names, const struct profi_record *record)
{
	const struct profi_name *name = profi_names_at(names, (int32_t)record->id);

	return name ? name->text : "";
}

static void add_slice(struct thread_reader *reader, const struct profi_record *record)
{
	const struct profi_trace_snapshot *trace = reader->trace;
	struct profi_slice *slice = &reader->slice;
	struct profi_lanes *lanes = &reader->calls;
	enum profi_placing placing =
		record->kind == PROFI_RECORD_ASIDE ? PROFI_ASIDE : PROFI_NESTED;

	slice->start = time_of(trace, record->start);
	slice->end = time_of(trace, record->start + record->value);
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
	if (record->start + record->value >= trace->begin_ticks &&
	    (double)profi_since(record->start, trace->begin_ticks) * trace->ns_per_tick <
		    (double)trace->elapsed_ns + 1)
		profi_lanes_add(reader->part, lanes, slice, placing);
	*slice = (struct profi_slice){0};
}

static void add_message(struct thread_reader *reader, const struct profi_record *record)
{
	if (!profi_message_read(&reader->message, record))
		return;
	profi_message_attach(reader->part, &reader->calls, name_of(&profi_registry.events, record),
			     time_of(reader->trace, record->start), &reader->message);
	reader->message = (struct profi_message){0};
}

static void put_value(struct profi_part *part, const char *name, const char *detail, int64_t ns,
		      double value)
{
	if (!isfinite(value))
		return;
	profi_trace.exporter->put_value(part, name, detail, ns, value);
	profi_part_keep(part);
}

static void add_value(struct thread_reader *reader, const struct profi_record *record)
{
	struct profi_part *part = reader->part;
	int64_t ns = time_of(reader->trace, record->start);

	if (record->kind == PROFI_RECORD_FLOPS)
		put_value(part, "flops", reader->thread, ns, prof_impl_real(record->value));
	else
		put_value(part, record->kind == PROFI_RECORD_PEAK ? "peak_bytes" : "resident_bytes",
			  NULL, ns, (double)record->value);
}

static void read_thread_records(struct thread_reader *reader, struct profi_record *records,
				uint64_t count)
{
	while (count--) {
		const struct profi_record *record = &records[count];

		if (record->kind <= PROFI_RECORD_STAGE)
			add_slice(reader, record);
		else if (record->kind == PROFI_RECORD_OBJECT)
			reader->slice.objects[record->detail % (2 * PROFI_OBJECTS)] = record->value;
		else if (record->kind <= PROFI_RECORD_POSTED)
			add_message(reader, record);
		else
			add_value(reader, record);
	}
}

static void put_thread(struct profi_part *part, const struct profi_trace_snapshot *trace,
		       struct profi_tail tail)
{
	const struct profi_strand *strand = &tail.batch.strand;
	struct thread_reader reader = {
		.part = part, .trace = trace, .calls.first_track = strand->thread + 1};

	(void)snprintf(reader.thread, sizeof reader.thread, "thread %" PRIu64, strand->thread);
	(void)snprintf(reader.calls.name, sizeof reader.calls.name, "%s%s%.*s", reader.thread,
		       strand->name[0] ? " " : "", PROFI_THREAD_NAME_SIZE, strand->name);
	(void)snprintf(reader.stages.name, sizeof reader.stages.name, "stages of %s",
		       reader.thread);
	do
		read_thread_records(&reader, tail.records, tail.batch.count);
	while (load_batch(part, trace, strand->last_batch, &tail));
	profi_lanes_close(part, &reader.calls);
	profi_lanes_close(part, &reader.stages);
}

static int by_end(const void *first, const void *second)
{
	const struct profi_record *a = first, *b = second;
	int order = profi_compare(a->start + a->value, b->start + b->value);

	order = order ? order : profi_compare(a->start, b->start);
	return order ? order : profi_compare(a->kind, b->kind);
}

static void keep_refund(struct device_reader *reader, const struct profi_record *refund)
{
	struct profi_record *grown =
		profi_realloc(reader->refunds, (reader->refund_count + 1) * sizeof *grown);

	if (!grown) {
		reader->part->sink.error = -ENOMEM;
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
	const struct profi_trace_snapshot *trace = reader->trace;
	unsigned queue = record->detail % PROFI_MAX_QUEUES;
	struct profi_lanes *lanes = &reader->queues[queue];
	uint64_t host_ns = record->start + (uint64_t)trace->queue_offsets_ns[queue];
	struct profi_slice slice = {
		.start =
			trace->origin_ns + (int64_t)profi_since(host_ns, (uint64_t)trace->begin_ns),
		.name = name_of(&profi_registry.events, record),
		.category = "device"};

	/* A clock that makes no sense must not stretch the whole trace. */
	if (slice.start < 0 || slice.start > trace->origin_ns + trace->elapsed_ns)
		slice.start = trace->origin_ns + trace->elapsed_ns;
	slice.end = slice.start + (int64_t)record->value;
	if (!lanes->name[0])
		(void)snprintf(lanes->name, sizeof lanes->name, queue ? "queue %u" : "device",
			       queue);
	profi_lanes_add(reader->part, lanes, &slice, PROFI_APART);
}

/* Commands are collected in no particular order. */
static void read_device_records(struct device_reader *reader, struct profi_record *records,
				uint64_t count)
{
	void *spare = profi_calloc(count / 2 + 1, sizeof *records);

	if (!spare) {
		reader->part->sink.error = -ENOMEM;
		return;
	}
	profi_sort(records, count, sizeof *records, by_end, spare);
	profi_free(spare);
	while (count--) {
		if (records[count].kind == PROFI_RECORD_REFUND)
			keep_refund(reader, &records[count]);
		else if (!use_refund(reader, &records[count]))
			add_command(reader, &records[count]);
	}
}

static void put_queues(struct profi_part *part, const struct profi_trace_snapshot *trace)
{
	struct device_reader *reader = profi_calloc(1, sizeof *reader);
	struct profi_tail tail = trace->device;

	if (!reader) {
		part->sink.error = -ENOMEM;
		return;
	}
	reader->part = part;
	reader->trace = trace;
	do
		read_device_records(reader, tail.records, tail.batch.count);
	while (load_batch(part, trace, tail.batch.strand.last_batch, &tail));
	for (int queue = 0; queue < PROFI_MAX_QUEUES; queue++)
		profi_lanes_close(part, &reader->queues[queue]);
	profi_free(reader->refunds);
	profi_free(reader);
}

static const char *detail_of(const struct profi_profile *profile, const struct profi_track *track)
{
	return track->name == PROFI_NONE ? NULL : profi_text(profile, track->name);
}

static uint32_t bins_per_step(const struct profi_profile *profile,
			      const struct profi_series *series, uint64_t room)
{
	uint64_t step_cost = 1;

	PROFI_EACH_ITEM (const struct profi_track, track, series->tracks) {
		const char *name = detail_of(profile, track);

		step_cost += profi_trace.exporter->bytes.value +
			     (name ? profi_trace.exporter->name_bytes(name) : 0);
	}
	return profi_axis_bins(&series->axis) /
		       (uint32_t)profi_min(room / step_cost + 1, PROFI_MAX_BINS + 1) +
	       1;
}

static void put_means(struct profi_part *part, const struct profi_trace_snapshot *trace,
		      const struct profi_axis *axis, const struct profi_track *track, uint32_t step)
{
	uint32_t bins = profi_axis_bins(axis);
	bool has_last = false;
	double mean, last = 0;

	for (uint32_t bin = 0; bin < bins; bin += step) {
		if (!profi_track_mean(track, axis, bin, (uint32_t)profi_min(bin + step, bins),
				      &mean) ||
		    (has_last && prof_impl_bits(mean) == prof_impl_bits(last)))
			continue;
		put_value(part, profi_track_kind_key(track->kind), detail_of(trace->profile, track),
			  trace->origin_ns + (int64_t)profi_axis_start_ns(axis, bin), mean);
		last = mean;
		has_last = true;
	}
}

/* In steps that are as fine as the room that is left allows. */
static void put_series(struct profi_part *part, const struct profi_trace_snapshot *trace)
{
	const struct profi_series *series = trace->profile->series.items;
	const struct profi_track *tracks;
	uint32_t step;

	/* The profile is this process's alone, so it has one at most. */
	if (!trace->profile->series.count)
		return;
	tracks = series->tracks.items;
	step = bins_per_step(trace->profile, series, part->room);
	for (uint32_t i = 0; i < series->tracks.count; i++)
		put_means(part, trace, &series->axis, &tracks[i], step);
}

void profi_trace_put_tracks(struct profi_part *part, const struct profi_trace_snapshot *trace)
{
	struct profi_tail ended = {.batch.earlier_thread = trace->spool.last_thread};

	part->next_track = trace->last_thread + 2;
	for (size_t i = 0; i < trace->tail_count; i++)
		put_thread(part, trace, trace->tails[i]);
	while (load_batch(part, trace, ended.batch.earlier_thread, &ended))
		put_thread(part, trace, ended);
	profi_flows_finish(part);
	put_queues(part, trace);
	put_series(part, trace);
}
