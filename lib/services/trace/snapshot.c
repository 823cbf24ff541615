/* SPDX-License-Identifier: MIT */
#include "services/trace/snapshot.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/heap.h"
#include "core/snapshot/read_log.h"

/* NULL if it holds nothing since the last reset. */
static const struct profi_buffer *if_current(const struct profi_buffer *buffer)
{
	return buffer && buffer->resets == profi_registry.resets ? buffer : NULL;
}

static uint64_t dropped_by(const struct profi_buffer *buffer)
{
	return if_current(buffer) ? PROFI_LOAD(buffer->head.dropped) : 0;
}

uint64_t profi_trace_dropped(void)
{
	uint64_t dropped = profi_trace_cap.dropped + dropped_by(profi_queues.buffer);

	profi_spool_check();
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		dropped += dropped_by(profi_buffer_of(log));
	return dropped + profi_spool.lost_slices;
}

static bool copy_buffer(struct profi_tail *tail, const struct profi_buffer *buffer)
{
	if (buffer)
		tail->batch.strand = buffer->strand;
	if (if_current(buffer))
		tail->batch.count = PROFI_LOAD(buffer->head.count);
	else
		tail->batch.strand.last_batch = 0;
	tail->records = profi_malloc((tail->batch.count + 1) * sizeof *tail->records);
	if (tail->records && buffer)
		memcpy(tail->records, buffer->records, tail->batch.count * sizeof *tail->records);
	return tail->records != NULL;
}

/* It ends at the snapshot when it is written. One that has just been closed has no start. */
static bool add_open(struct profi_tail *tail, uint64_t start, const struct profi_name *name,
		     enum profi_record_kind kind, const struct profi_timeline_frame *frame)
{
	struct profi_record *grown;

	if (!start)
		return true;
	grown = profi_realloc(tail->records,
			      (tail->batch.count + 1 + PROFI_OBJECTS) * sizeof *grown);
	if (!grown)
		return false;
	tail->records = grown;
	start -= frame ? PROFI_LOAD(frame->skipped_ticks) : 0;
	grown[tail->batch.count++] = (struct profi_record){start, UINT64_MAX - start,
							   (uint32_t)name->id, (uint16_t)kind, 0};
	for (uint16_t i = 0; frame && i < PROFI_OBJECTS; i++)
		grown[tail->batch.count++] = (struct profi_record){
			start, PROFI_LOAD(frame->objects[i]), 0, PROFI_RECORD_OBJECT, i};
	return true;
}

/* The buffer comes first, so a call that ends meanwhile may be missed but is never doubled. */
static bool copy_log(struct profi_tail *tail, const struct profi_log *log)
{
	const struct profi_stage_log *stage;
	const struct profi_node *node;

	if (!copy_buffer(tail, profi_buffer_of(log)))
		return false;
	node = profi_top(log);
	for (int depth = 0; node->event && depth < PROFI_MAX_DEPTH; depth++) {
		if (!add_open(tail, PROFI_LOAD(node->head.start_ticks), node->event,
			      PROFI_RECORD_CALL, PROFI_LOAD(profi_extras(node)->timeline_frame)))
			return false;
		node = profi_below(node);
	}
	stage = profi_stage_of(PROFI_LOAD(log->head.stage));
	return add_open(tail, PROFI_LOAD(stage->root.head.start_ticks), stage->name,
			PROFI_RECORD_STAGE, NULL);
}

static void note_times(struct profi_trace_snapshot *trace)
{
	struct profi_view view = profi_view_now();
	uint64_t now_ns = view.now_ticks, full_ticks = profi_trace_cap.full_ticks;

	if (profi_registry.clock.is_hardware)
		now_ns = profi_clock_read_both(&view.now_ticks);
	trace->begin_ticks = profi_registry.begin_ticks;
	trace->ns_per_tick = view.ns_per_tick;
	trace->begin_ns =
		(int64_t)now_ns -
		(int64_t)profi_view_ns(&view, profi_since(view.now_ticks, trace->begin_ticks));
	trace->elapsed_ns = (int64_t)profi_profile_summary(trace->profile).elapsed_ns;
	trace->full_ns = trace->elapsed_ns;
	if (full_ticks)
		trace->full_ns =
			(int64_t)profi_view_ns(&view, profi_since(full_ticks, trace->begin_ticks));
}

static bool fill(struct profi_trace_snapshot *trace)
{
	const struct profi_log *logs = profi_registry.logs;
	size_t count = 0;

	note_times(trace);
	trace->dropped = profi_trace_dropped();
	trace->spool = profi_spool;
	if (profi_spool.file.fd)
		trace->spool.file.fd =
			fcntl(profi_spool.file.fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	for (const struct profi_log *log = logs; log; log = log->next)
		count++;
	trace->tails = profi_calloc(count + 1, sizeof *trace->tails);
	if (!trace->tails || trace->spool.file.fd < 0)
		return false;
	trace->tail_count = count;
	/* The oldest first, which is the main thread's. */
	for (const struct profi_log *log = logs; log; log = log->next) {
		if (!copy_log(&trace->tails[--count], log))
			return false;
		trace->last_thread = profi_max(trace->last_thread, log->thread_number);
	}
	memcpy(trace->queue_offsets_ns, profi_queues.offsets_ns, sizeof trace->queue_offsets_ns);
	return copy_buffer(&trace->device, profi_queues.buffer);
}

struct profi_trace_snapshot *profi_trace_snapshot(const struct profi_profile *profile)
{
	struct profi_trace_snapshot *trace = profi_calloc(1, sizeof *trace);
	bool is_whole;

	if (!trace)
		return NULL;
	trace->profile = profile;
	trace->room = profi_malloc(PROFI_BUFFER_RECORDS * sizeof *trace->room);
	profi_lock();
	is_whole = trace->room && fill(trace);
	profi_unlock();
	if (is_whole)
		return trace;
	profi_trace_snapshot_free(trace);
	return NULL;
}

void profi_trace_snapshot_free(struct profi_trace_snapshot *trace)
{
	if (!trace)
		return;
	if (trace->spool.file.fd > 0)
		close(trace->spool.file.fd);
	for (size_t i = 0; i < trace->tail_count; i++)
		profi_free(trace->tails[i].records);
	profi_free(trace->tails);
	profi_free(trace->device.records);
	profi_free(trace->room);
	profi_free(trace);
}
