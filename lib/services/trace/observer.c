/* SPDX-License-Identifier: MIT */
#include "services/trace/observer.h"

#include <sys/prctl.h>

#include "base/guard.h"
#include "core/log/floats.h"
#include "core/record/cost.h"
#include "services/trace/exporter.h"
#include "services/trace/messages.h"
#include "services/trace/queues.h"

static bool has_objects(const struct profi_buffer *buffer)
{
	return buffer->objects[0] || buffer->objects[1] || buffer->objects[2];
}

static void note_thread_name(struct profi_buffer *buffer)
{
	prctl(PR_GET_NAME, buffer->strand.name);
}

static struct profi_buffer *equip(struct profi_log *log)
{
	PROFI_GUARDED();
	struct profi_buffer *buffer = profi_buffer_of(log);

	profi_lock();
	if (!buffer)
		buffer = profi_buffer_create();
	if (buffer) {
		buffer->is_busy = true;
		profi_buffer_follow_reset(buffer);
		if (buffer->strand.thread != log->thread_number)
			profi_buffer_hand_over(buffer, log->thread_number);
		note_thread_name(buffer);
		buffer->is_busy = false;
		PROF_IMPL_STORE(log->timeline, &buffer->head);
	}
	profi_unlock();
	return buffer;
}

static void catch_up(struct profi_log *log)
{
	struct profi_buffer *buffer = profi_buffer_of(log);

	if (buffer && buffer->is_busy)
		return;
	if (!buffer || buffer->resets != log->resets || buffer->strand.thread != log->thread_number)
		buffer = equip(log);
	/* In these cases the thread's next START must not be inline. */
	if (buffer)
		log->is_watched =
			!profi_trace.keeps_records || profi_trace.has_memory || has_objects(buffer);
}

static void thread_ends(struct profi_log *log)
{
	struct profi_buffer *buffer = profi_buffer_of(log);

	if (!buffer)
		return;
	profi_lock();
	note_thread_name(buffer);
	profi_buffer_return_credit(buffer);
	profi_unlock();
}

/* Gives the ids that wait for this begin or end. False if there are none. */
static bool take_objects(struct profi_log *log, uint64_t objects[PROFI_OBJECTS])
{
	struct profi_buffer *buffer = profi_buffer_of(log);

	if (!has_objects(buffer))
		return false;
	for (int i = 0; i < PROFI_OBJECTS; i++) {
		PROF_IMPL_STORE(objects[i], buffer->objects[i]);
		buffer->objects[i] = 0;
	}
	profi_log_fall_behind(log);
	return true;
}

/* After a change of stage, for profi_flop_total(). */
static void sum_other_flops(struct profi_log *log, const struct profi_name *left_stage)
{
	double all = log->timeline->other_flops +
		     prof_impl_real(profi_find_stage_log(log, left_stage)->head.flops);
	double own = prof_impl_real(log->head.stage->flops);

	log->timeline->other_flops = all > own ? all - own : 0;
}

/* The time that the exporter takes is no part of any open call. */
static void write_step(struct profi_log *log, enum profi_step_kind kind,
		       const struct profi_name *name)
{
	PROFI_GUARDED();
	struct profi_buffer *buffer = profi_buffer_of(log);
	uint64_t start = profi_now();
	struct profi_step step = {.kind = kind,
				  .name = name->text,
				  .ns = profi_since(profi_monotonic_ns(), profi_trace.start_ns)};

	if (buffer->is_busy)
		return;
	buffer->is_busy = true;
	if (kind != PROFI_STEP_STAGE) {
		take_objects(log, step.objects);
		step.flops = prof_impl_real(profi_flop_total(log));
		if (profi_trace.has_memory)
			profi_memory_read(&step.memory);
	}
	profi_trace.exporter->write_step(log, &step);
	buffer->is_busy = false;
	profi_skip_time(log, profi_since(profi_now(), start));
}

static void add_value(struct profi_buffer *buffer, enum profi_record_kind kind, uint64_t ticks,
		      uint64_t value, uint64_t *last)
{
	if (value != *last)
		profi_buffer_add(buffer, (struct profi_record){ticks, value, 0, (uint16_t)kind, 0},
				 profi_trace.exporter->bytes.value, ticks);
	*last = value;
}

static void add_values(struct profi_log *log, uint64_t ticks)
{
	PROFI_HOLD_FLOATS();
	struct profi_buffer *buffer = profi_buffer_of(log);
	struct profi_memory memory;

	if (ticks > buffer->head.full_ticks)
		return;
	add_value(buffer, PROFI_RECORD_FLOPS, ticks, profi_flop_total(log),
		  &buffer->head.last_flops);
	if (!profi_trace.has_memory || !profi_memory_read(&memory))
		return;
	add_value(buffer, PROFI_RECORD_RESIDENT, ticks, memory.resident_bytes,
		  &buffer->resident_bytes);
	add_value(buffer, PROFI_RECORD_PEAK, ticks, memory.peak_bytes, &buffer->peak_bytes);
}

static bool add_slice(struct profi_buffer *buffer, struct profi_record slice, uint64_t cost)
{
	bool is_kept = profi_buffer_add(buffer, slice, cost, slice.start);

	buffer->head.slices += is_kept;
	if (!is_kept)
		prof_impl_add(&buffer->head.dropped, 1);
	return is_kept;
}

static void flush(struct profi_buffer *buffer, struct profi_log *log)
{
	uint64_t begun;

	if (buffer->head.count < PROFI_RECORDS_PER_FLUSH)
		return;
	begun = profi_rare_begin(log);
	profi_buffer_flush(buffer, log);
	profi_rare_end(log, begun);
}

/* Gives what a call costs of the cap. Without memory to keep that, its STOP takes the long way. */
static uint32_t mark_traced(struct profi_log *log, struct profi_node *node)
{
	struct profi_extras *extras = profi_node_need_extras(&log->arena, node);
	uint32_t cost = extras ? extras->timeline_cost : 0;

	if (!cost)
		cost = profi_trace.exporter->bytes.call +
		       (uint32_t)profi_trace.exporter->name_bytes(node->event->text);
	if (extras)
		extras->timeline_cost = cost;
	node->head.key |= PROFI_KEY_OBSERVED | (extras ? 0 : PROFI_KEY_SLOW);
	return cost;
}

static void clear_frame(struct profi_timeline_frame *frame)
{
	PROF_IMPL_STORE(frame->skipped_ticks, 0);
	for (int i = 0; i < PROFI_OBJECTS; i++)
		PROF_IMPL_STORE(frame->objects[i], 0);
}

static void begin(struct profi_log *log, struct profi_node *node)
{
	struct profi_buffer *buffer = profi_buffer_of(log);

	if (!profi_trace.keeps_records) {
		write_step(log, PROFI_STEP_BEGIN, node->event);
		return;
	}
	mark_traced(log, node);
	/* A fork abandons open calls without an end. */
	if (profi_extras(node)->timeline_frame)
		clear_frame(profi_extras(node)->timeline_frame);
	if (has_objects(buffer) && profi_frame_of(log, node))
		take_objects(log, profi_extras(node)->timeline_frame->objects);
	if (profi_trace.has_memory) {
		add_values(log, profi_now());
		flush(buffer, log);
	}
}

static void add_objects(struct profi_buffer *buffer, const uint64_t *objects, unsigned first,
			uint64_t ticks)
{
	for (unsigned i = 0; i < PROFI_OBJECTS; i++)
		if (objects[i])
			profi_buffer_add(buffer,
					 (struct profi_record){ticks, objects[i], 0,
							       PROFI_RECORD_OBJECT,
							       (uint16_t)(first + i)},
					 profi_trace.exporter->bytes.object, ticks);
}

static void end(struct profi_log *log, struct profi_node *node, uint64_t start, uint64_t ticks,
		bool is_aside)
{
	struct profi_record call = {start, ticks, (uint32_t)node->event->id,
				    is_aside ? PROFI_RECORD_ASIDE : PROFI_RECORD_CALL, 0};
	struct profi_buffer *buffer = profi_buffer_of(log);
	struct profi_timeline_frame *frame = profi_extras(node)->timeline_frame;
	uint64_t objects[PROFI_OBJECTS];
	bool ends_with_objects;

	if (!profi_trace.keeps_records) {
		write_step(log, PROFI_STEP_END, node->event);
		return;
	}
	ends_with_objects = take_objects(log, objects);
	if (frame) {
		call.start -= frame->skipped_ticks;
		call.value += frame->skipped_ticks;
	}
	if (add_slice(buffer, call, mark_traced(log, node))) {
		if (frame)
			add_objects(buffer, frame->objects, 0, call.start);
		if (ends_with_objects)
			add_objects(buffer, objects, PROFI_OBJECTS, call.start);
	}
	if (frame)
		clear_frame(frame);
	add_values(log, call.start + call.value);
	flush(buffer, log);
}

static void message(struct profi_log *log, const struct profi_node *node,
		    const struct profi_message *moved)
{
	struct profi_buffer *buffer = profi_buffer_of(log);

	if (!profi_trace.keeps_records)
		return;
	profi_message_record(buffer, node, moved);
	flush(buffer, log);
}

static void stage(struct profi_log *log, prof_stage_t left, uint64_t start, uint64_t ticks)
{
	const struct profi_record visit = {start, ticks, (uint32_t)left, PROFI_RECORD_STAGE, 0};
	const struct profi_name *name = profi_names_at(&profi_registry.stages, left);
	const struct profi_stage_log *entered = profi_stage_of(log->head.stage);
	const struct profi_exporter *exporter = profi_trace.exporter;
	struct profi_buffer *buffer = profi_buffer_of(log);

	sum_other_flops(log, name);
	if (!profi_trace.keeps_records) {
		if (entered->name->id != left && (start || entered->root.head.start_ticks))
			write_step(log, PROFI_STEP_STAGE, entered->name);
		return;
	}
	/* In the child of a fork, the visit and the buffer are still the parent's. */
	if (!visit.start || buffer->strand.thread != log->thread_number)
		return;
	add_slice(buffer, visit, exporter->bytes.stage + exporter->name_bytes(name->text));
	flush(buffer, log);
}

const struct profi_observer profi_trace_observer = {
	.device = profi_queues_record,
	.catch_up = catch_up,
	.thread_ends = thread_ends,
	.begin = begin,
	.end = end,
	.message = message,
	.stage = stage,
	.try_stop = profi_try_stop_traced,
};
