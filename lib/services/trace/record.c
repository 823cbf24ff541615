/* SPDX-License-Identifier: MIT */
/* The recorder for a .json trace, in all the cases that the core's own short way leaves out. */
#include "base/resident.h"
#include "services/trace/buffer.h"
#include "services/trace/json.h"

static bool has_objects(const struct profi_buffer *buffer)
{
	return buffer->objects[0] || buffer->objects[1] || buffer->objects[2];
}

bool profi_needs_every_start(const struct profi_buffer *buffer)
{
	return profi_trace.is_text || profi_trace.has_memory || has_objects(buffer);
}

bool profi_take_objects(struct profi_log *log, uint64_t objects[PROFI_OBJECTS])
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

void profi_sum_other_flops(struct profi_log *log, uint32_t left_stage)
{
	double all =
		log->timeline->other_flops + prof_impl_real(log->stages[left_stage]->head.flops);
	double own = prof_impl_real(log->head.stage->flops);

	log->timeline->other_flops = all > own ? all - own : 0;
}

static void add_counter(struct profi_buffer *buffer, enum profi_record_kind kind, uint64_t ticks,
			uint64_t value, uint64_t *last)
{
	if (value != *last)
		profi_buffer_add(buffer, (struct profi_record){ticks, value, 0, (uint16_t)kind, 0},
				 PROFI_COUNTER_COST, ticks);
	*last = value;
}

static void add_counters(struct profi_log *log, uint64_t ticks)
{
	struct profi_buffer *buffer = profi_buffer_of(log);
	struct profi_memory memory;

	if (ticks > buffer->head.full_ticks)
		return;
	add_counter(buffer, PROFI_RECORD_FLOPS, ticks, profi_flop_total(log),
		    &buffer->head.last_flops);
	if (!profi_trace.has_memory || !profi_memory_read(&memory))
		return;
	add_counter(buffer, PROFI_RECORD_RESIDENT, ticks, memory.resident_bytes,
		    &buffer->resident_bytes);
	add_counter(buffer, PROFI_RECORD_PEAK, ticks, memory.peak_bytes, &buffer->peak_bytes);
}

static bool add_slice(struct profi_buffer *buffer, struct profi_record slice, uint64_t cost)
{
	bool is_kept = profi_buffer_add(buffer, slice, cost, slice.start);

	buffer->head.slices += is_kept;
	if (!is_kept)
		prof_impl_add(&buffer->head.dropped, 1);
	return is_kept;
}

static void mark_traced(struct profi_node *node)
{
	if (!node->timeline_cost)
		node->timeline_cost =
			PROFI_SLICE_COST + (uint32_t)profi_trace_text_size(node->event->text);
	node->head.key |= PROFI_KEY_OBSERVED;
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

	mark_traced(node);
	/* A fork abandons open calls without an end. */
	if (node->timeline_frame)
		clear_frame(node->timeline_frame);
	if (has_objects(buffer) && profi_frame_of(log, node))
		profi_take_objects(log, node->timeline_frame->objects);
	if (profi_trace.has_memory) {
		add_counters(log, profi_now());
		profi_buffer_flush(buffer, log);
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
					 PROFI_OBJECT_COST, ticks);
}

static void end(struct profi_log *log, struct profi_node *node, uint64_t start, uint64_t ticks,
		bool is_aside)
{
	struct profi_record call = {start, ticks, (uint32_t)node->event->id,
				    is_aside ? PROFI_RECORD_ASIDE : PROFI_RECORD_CALL, 0};
	struct profi_buffer *buffer = profi_buffer_of(log);
	struct profi_timeline_frame *frame = node->timeline_frame;
	uint64_t objects[PROFI_OBJECTS];
	bool ends_with_objects = profi_take_objects(log, objects);

	mark_traced(node);
	if (frame) {
		call.start -= frame->skipped_ticks;
		call.value += frame->skipped_ticks;
	}
	if (add_slice(buffer, call, node->timeline_cost)) {
		if (frame)
			add_objects(buffer, frame->objects, 0, call.start);
		if (ends_with_objects)
			add_objects(buffer, objects, PROFI_OBJECTS, call.start);
	}
	if (frame)
		clear_frame(frame);
	add_counters(log, call.start + call.value);
	profi_buffer_flush(buffer, log);
}

static void stage(struct profi_log *log, prof_stage_t left, uint64_t start, uint64_t ticks)
{
	const struct profi_record visit = {start, ticks, (uint32_t)left, PROFI_RECORD_STAGE, 0};
	const struct profi_name *name = profi_names_at(&profi_registry.stages, left);
	struct profi_buffer *buffer = profi_buffer_of(log);

	profi_sum_other_flops(log, visit.id);
	/* In the child of a fork, the visit and the buffer are still the parent's. */
	if (!visit.start || buffer->strand.thread != log->thread_number)
		return;
	add_slice(buffer, visit,
		  PROFI_SLICE_COST + PROFI_CATEGORY_COST + profi_trace_text_size(name->text));
	profi_buffer_flush(buffer, log);
}

const struct profi_observer profi_json_observer = {
	.device = profi_queues_record,
	.begin = begin,
	.end = end,
	.stage = stage,
	.try_stop = profi_try_stop_traced,
};
