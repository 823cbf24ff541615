/* SPDX-License-Identifier: MIT */
/* Recording a call that has ended, in all the cases that the inline code leaves out. */
#include <string.h>

#include "core/counts.h"
#include "core/problems.h"
#include "core/record.h"
#include "core/timeline.h"

enum {
	FIRST_MARGIN = 8
};

/* Widens the window to hold the previous call, with a margin that doubles. */
__attribute__((noinline)) static void widen_window(struct profi_log *log, struct profi_node *node)
{
	const struct profi_window *old = node->window;
	uint32_t bucket = (uint32_t)(node->head.latest >> PROF_IMPL_BUCKET_SHIFT);
	uint32_t first = bucket - FIRST_MARGIN, end = bucket + FIRST_MARGIN;
	struct profi_window *window;

	if (old) {
		first = bucket < old->first ? bucket - old->length / 2 : old->first;
		end = bucket < old->first ? old->first + old->length : bucket + old->length / 2;
	}
	window = profi_arena_take(&log->arena, sizeof *window + (end - first) * sizeof(uint64_t));
	if (!window) {
		profi_problem(PROFI_OUT_OF_MEMORY, node->event->text, NULL, 0,
			      "a call is missing from the percentiles, for want of memory");
		return;
	}
	window->first = first;
	window->length = end - first;
	if (old)
		memcpy(&window->counts[old->first - first], old->counts,
		       old->length * sizeof(uint64_t));
	PROF_IMPL_STORE(node->window, window);
	node->head.buckets = window->counts;
	node->head.first_bucket = (uint16_t)first;
	node->head.bucket_count = (uint16_t)window->length;
}

static inline void add_flops(struct profi_node *node, double flops)
{
	struct profi_flops *sums = &node->flops;
	uint32_t zeroings = PROFI_LOAD(node->zeroings_asked);
	double distance;

	if (PROF_IMPL_UNLIKELY(!sums->calls || zeroings != node->zeroings_done)) {
		PROF_IMPL_STORE(sums->total, 0);
		PROF_IMPL_STORE(sums->calls, 0);
		PROF_IMPL_STORE(sums->first, prof_impl_bits(flops));
		PROF_IMPL_STORE(sums->distances, 0);
		PROF_IMPL_STORE(sums->squares, 0);
		PROF_IMPL_STORE(node->zeroings_done, zeroings);
	}
	distance = flops - prof_impl_real(sums->first);
	prof_impl_add(&sums->calls, 1);
	prof_impl_add_real(&sums->total, flops);
	prof_impl_add_real(&sums->distances, distance);
	prof_impl_add_real(&sums->squares, distance * distance);
}

void profi_add_call_flops(struct profi_node *node, double flops)
{
	add_flops(node, flops);
}

/* Work is held by the innermost frame, and handed down when that ends. */
static inline void finish_work(struct profi_node *node, double flops_above, uint64_t bytes_above)
{
	struct profi_node *below = profi_node_of(node->head.below);
	double flops = prof_impl_real(node->head.open_flops);
	uint64_t bytes = node->head.open_bytes;

	if (below->event) {
		below->head.key |= PROF_IMPL_KEY_WORK;
		prof_impl_add_real(&below->head.open_flops, flops);
		prof_impl_add(&below->head.open_bytes, bytes);
	}
	if (prof_impl_bits(flops + flops_above))
		add_flops(node, flops + flops_above);
	prof_impl_add(&node->bytes, bytes + bytes_above);
	PROF_IMPL_STORE(node->head.open_flops, 0);
	PROF_IMPL_STORE(node->head.open_bytes, 0);
}

void profi_finish_work(struct profi_node *node)
{
	node->head.key &= ~PROF_IMPL_KEY_WORK;
	finish_work(node, -0.0, 0);
}

void profi_stop(struct prof_impl_log *self, prof_event_t event, const char *file, int line)
{
	struct prof_impl_node *head = self->top;
	struct prof_impl_ending ending;

	/* The common reason to be here is that the call logged work, and nothing else is unusual.
	 */
	if ((uint32_t)event >= prof_impl_gate(self) ||
	    head->key != ((uint32_t)event | PROF_IMPL_KEY_WORK) ||
	    !prof_impl_time_call(self, head, &ending)) {
		if (self->top->key & PROFI_KEY_TRACED)
			profi_stop_traced(self, event, file, line);
		else
			profi_stop_in_general(profi_log_of(self), event, file, line);
		return;
	}
	head->key = (uint32_t)event;
	prof_impl_add(&head->sequence, 1);
	finish_work(profi_node_of(head), -0.0, 0); /* unlike 0.0, adding it compiles to nothing */
	prof_impl_pop(self, head, &ending);
}

/* Takes a call out from under those that began after it, which then lie on the frame below. */
__attribute__((noinline)) static void unlink_overlapped(struct profi_log *log,
							struct profi_node *node, uint64_t now)
{
	struct profi_node *above = profi_top(log);
	uint64_t bytes = 0;
	double flops = 0;

	/* What they hold belongs to this call too, but they will hand it down themselves. */
	for (;; above = profi_below(above)) {
		flops += prof_impl_real(above->head.open_flops);
		bytes += above->head.open_bytes;
		if (above->head.key & PROFI_KEY_COUNTS)
			profi_counts_share(log, node, above);
		if (profi_below(above) == node)
			break;
	}
	prof_impl_add(&node->head.child_ticks, profi_since(now, profi_covers_from(above)));
	finish_work(node, flops, bytes);
	profi_node_move(above, profi_below(node), now);
	log->has_overlapped = true;
}

static void finish_call(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	struct prof_impl_node *head = &node->head, *below = head->below;
	uint64_t uncovered = profi_since(node->moved_ticks, head->start_ticks);
	uint64_t ticks = now - head->start_ticks, bucket = prof_impl_bucket(head);
	bool stepped_back;

	PROF_IMPL_STORE(log->head.stop_ticks, now);
	if (bucket >= head->bucket_count && head->sequence) {
		widen_window(log, node);
		bucket = prof_impl_bucket(head);
	}
	prof_impl_add(&head->sequence, 1);
	if (head->key & PROFI_KEY_COUNTS)
		profi_counts_finish(log, node);
	if (log->head.top != head) {
		unlink_overlapped(log, node, now);
	} else {
		if (head->key & PROF_IMPL_KEY_WORK)
			finish_work(node, 0, 0);
		PROF_IMPL_STORE(log->head.top, below);
	}
	stepped_back = (int64_t)(ticks - head->child_ticks) < 0;
	if (stepped_back)
		ticks = head->child_ticks;
	if (bucket < head->bucket_count)
		prof_impl_add(&head->buckets[bucket], 1);
	prof_impl_add_call(head, ticks, ticks - head->child_ticks);
	prof_impl_add(&head->sequence, 1);
	prof_impl_add(&below->child_ticks, profi_since(ticks, uncovered));

	if (head->key & PROFI_KEY_SLOW) {
		PROF_IMPL_STORE(node->moved_ticks, 0);
		PROF_IMPL_STORE(node->call_reentries, 0);
		PROF_IMPL_STORE(head->below, &node->parent->head);
		if (PROFI_LOAD(node->event->off))
			log->head.cache[node->event->id] = &profi_no_node.head;
	}
	head->key = (uint32_t)node->event->id;
	if (stepped_back)
		profi_problem(PROFI_CLOCK_BACKWARDS, node->event->text, NULL, 0,
			      "the clock stepped back during a call, whose time is too short");
}

__attribute__((noinline)) static void finish_traced_call(struct profi_log *log,
							 struct profi_node *node, uint64_t now)
{
	uint64_t start = node->head.start_ticks, before = node->head.total_ticks;
	bool is_aside = node->moved_ticks >= now;

	finish_call(log, node, now);
	profi_recorder->end(log, node,
			    (struct profi_record){start, node->head.total_ticks - before,
						  (uint32_t)node->event->id,
						  is_aside ? PROFI_RECORD_ASIDE : PROFI_RECORD_CALL,
						  0});
}

void profi_finish_call(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	if (PROF_IMPL_UNLIKELY(log->timeline))
		finish_traced_call(log, node, now);
	else
		finish_call(log, node, now);
}
