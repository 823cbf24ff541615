/* SPDX-License-Identifier: MIT */
#include "services/trace/buffer.h"

#include <sys/mman.h>

#include "base/guard.h"
#include "base/process/stack.h"
#include "core/state/problems.h"
#include "services/trace/exporter.h"

enum {
	/* Credit doubles, so that a thread which records little holds little. */
	FIRST_GRANT = 512,
	LARGEST_GRANT = 64 * 1024,
	SERIES_SHARE = 8,
	RESERVE_SHARE = 16,
};

struct profi_trace_cap profi_trace_cap;

static struct profi_trace_cap *const cap = &profi_trace_cap;

void profi_buffers_reset(void)
{
	cap->granted = cap->full_ticks = cap->dropped = 0;
	profi_spool_discard();
}

static void empty(struct profi_buffer *buffer)
{
	buffer->head = (struct profi_timeline){.records = buffer->records,
					       .full_ticks = UINT64_MAX,
					       .flops_cost = profi_trace.exporter->bytes.value};
	buffer->strand.last_batch = buffer->grant = 0;
	buffer->resident_bytes = buffer->peak_bytes = 0;
	buffer->resets = profi_registry.resets;
}

/* Pages that are never reached cost nothing, and the program may be timing its own malloc. */
struct profi_buffer *profi_buffer_create(void)
{
	struct profi_buffer *buffer = mmap(NULL, sizeof *buffer, PROT_READ | PROT_WRITE,
					   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (buffer == MAP_FAILED) {
		profi_problem(PROFI_OUT_OF_MEMORY, "", NULL, 0,
			      "calls are missing from the trace, for want of memory");
		return NULL;
	}
	empty(buffer);
	return buffer;
}

void profi_buffer_follow_reset(struct profi_buffer *buffer)
{
	if (buffer->resets != profi_registry.resets)
		empty(buffer);
}

void profi_buffer_return_credit(struct profi_buffer *buffer)
{
	profi_buffer_follow_reset(buffer);
	cap->granted -= buffer->head.credit;
	buffer->head.credit = 0;
}

void profi_buffer_hand_over(struct profi_buffer *buffer, uint64_t thread)
{
	profi_buffer_return_credit(buffer);
	if (buffer->head.count || buffer->strand.last_batch)
		profi_spool_write(&buffer->strand, &buffer->head, true);
	cap->dropped += buffer->head.dropped;
	empty(buffer);
	buffer->strand = (struct profi_strand){.thread = thread};
	for (int i = 0; i < PROFI_OBJECTS; i++)
		buffer->objects[i] = 0;
}

/* For all records of this process. */
static uint64_t allowance(void)
{
	uint64_t share = profi_since(profi_trace_share(), profi_trace.exporter->bytes.frame);

	return profi_trace.has_series ? share - share / SERIES_SHARE : share;
}

/* The reserve is for the calls that enclose those which were kept, and is given out exactly. */
static bool get_credit(struct profi_buffer *buffer, uint64_t cost, uint64_t began_ticks)
{
	uint64_t all = allowance(), usual = profi_since(all - all / RESERVE_SHARE, cap->granted);
	uint64_t track = buffer->grant ? 0 : profi_trace.exporter->bytes.track, grant = cost;

	if (!cap->full_ticks && track + cost > usual)
		cap->full_ticks = profi_now();
	if (cap->full_ticks) {
		buffer->head.full_ticks = cap->full_ticks;
		if (began_ticks > cap->full_ticks || track + cost > profi_since(all, cap->granted))
			return false;
	} else {
		grant = profi_min(profi_max(2 * buffer->grant, FIRST_GRANT), LARGEST_GRANT);
		grant = profi_max(profi_min(grant, (usual - track) / 2), cost);
	}
	cap->granted += track + grant;
	buffer->head.credit = buffer->grant = grant;
	return true;
}

bool profi_buffer_add(struct profi_buffer *buffer, struct profi_record record, uint64_t cost,
		      uint64_t began_ticks)
{
	struct profi_timeline *head = &buffer->head;
	bool is_paid = cost <= head->credit;

	if (buffer->is_busy || head->count == PROFI_BUFFER_RECORDS)
		return false;
	if (!is_paid && began_ticks <= head->full_ticks) {
		PROFI_KEEP_ERRNO();

		profi_lock();
		profi_buffer_return_credit(buffer);
		is_paid = get_credit(buffer, cost, began_ticks);
		profi_unlock();
	}
	if (!is_paid)
		return false;
	head->credit -= cost;
	buffer->records[head->count] = record;
	PROF_IMPL_STORE(head->count, head->count + 1);
	return true;
}

struct profi_timeline_frame *profi_frame_of(struct profi_log *log, struct profi_node *node)
{
	node->head.key |= PROFI_KEY_SLOW;
	return PROFI_NEED(&log->arena, node, timeline_frame);
}

static void show_flush(struct profi_log *log, uint64_t start, uint64_t ticks)
{
	for (struct profi_node *node = profi_top(log); node->event; node = profi_below(node)) {
		struct profi_timeline_frame *frame = profi_frame_of(log, node);

		if (frame)
			prof_impl_add(&frame->skipped_ticks, ticks);
	}
	profi_skip_time(log, ticks);
	profi_buffer_add(profi_buffer_of(log),
			 (struct profi_record){start, ticks, 0, PROFI_RECORD_FLUSH, 0},
			 profi_trace.exporter->bytes.flush, 0);
}

static void spool(void *arg)
{
	struct profi_buffer *buffer = arg;

	profi_buffer_follow_reset(buffer);
	profi_spool_write(&buffer->strand, &buffer->head, false);
}

void profi_buffer_flush(struct profi_buffer *buffer, struct profi_log *log)
{
	if (buffer->head.count < PROFI_RECORDS_PER_FLUSH || buffer->is_busy)
		return;

	PROFI_GUARDED();
	uint64_t start = profi_now();

	buffer->is_busy = true;
	profi_lock();
	profi_on_spare_stack(spool, buffer);
	buffer->head.count = buffer->head.slices = 0;
	buffer->is_busy = false;
	profi_unlock();
	if (log && log->timeline)
		show_flush(log, start, profi_since(profi_now(), start));
}
