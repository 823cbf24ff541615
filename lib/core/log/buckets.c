/* SPDX-License-Identifier: MIT */
#include "core/log/buckets.h"

#include <string.h>

#include "core/state/problems.h"

enum {
	FIRST_MARGIN = 2,
};

void profi_buckets_empty(struct profi_node *node)
{
	if (!node->head.near_first)
		node->head.near_first = PROFI_NEAR_UNPLACED;
	profi_set_latest(&node->head, 0);
	memset(node->head.near_counts, 0, sizeof node->head.near_counts);
	if (node->window)
		memset(node->window->counts, 0, node->window->length * sizeof(uint64_t));
}

/* Makes the window hold the buckets from first to before end, if there is memory. It at least grows
 * by half. */
static void widen(struct profi_log *log, struct profi_node *node, uint32_t first, uint32_t end)
{
	const struct profi_window *old = node->window;
	struct profi_window *window;

	if (profi_far_count(node, first) && profi_far_count(node, end - 1))
		return;
	if (old) {
		first = first < old->first ? first - old->length / 2 : old->first;
		end = end > old->first + old->length ? end + old->length / 2
						     : old->first + old->length;
	} else {
		first -= FIRST_MARGIN;
		end += FIRST_MARGIN;
	}
	window = profi_arena_take(&log->arena, sizeof *window + (end - first) * sizeof(uint64_t));
	if (!window)
		return;
	window->first = first;
	window->length = end - first;
	if (old)
		memcpy(&window->counts[old->first - first], old->counts,
		       old->length * sizeof(uint64_t));
	PROF_IMPL_STORE(node->window, window);
}

void profi_buckets_add(struct profi_log *log, struct profi_node *node, uint32_t bucket,
		       uint64_t calls)
{
	if (calls)
		widen(log, node, bucket, bucket + 1);
	if (profi_far_count(node, bucket))
		prof_impl_add(profi_far_count(node, bucket), calls);
	else if (calls)
		profi_problem(PROFI_OUT_OF_MEMORY, node->event->text, NULL, 0,
			      "a call is missing from the percentiles, for want of memory");
}

/* False without memory. */
static bool empty_near(struct profi_log *log, struct profi_node *node)
{
	widen(log, node, profi_first_near(&node->head),
	      profi_first_near(&node->head) + PROF_IMPL_NEAR);
	if (!profi_window_holds_near(node))
		return false;
	profi_empty_near(node);
	return true;
}

static uint64_t far_calls(const struct profi_node *node, uint32_t bucket)
{
	return profi_far_count(node, bucket) ? *profi_far_count(node, bucket) : 0;
}

/* To where most calls have been. Of places that are as good, it takes the middle one. */
static void move_near(struct profi_log *log, struct profi_node *node)
{
	uint64_t calls = 0, most = 0;
	uint32_t low = 0, high = 0, end;

	if (!empty_near(log, node))
		return;
	end = node->window->first + node->window->length;
	for (uint32_t first = node->window->first + 1 - PROF_IMPL_NEAR; first < end; first++) {
		calls += far_calls(node, first + PROF_IMPL_NEAR - 1) - far_calls(node, first - 1);
		if (calls > most)
			low = high = first;
		else if (calls == most && high == first - 1)
			high = first;
		most = profi_max(most, calls);
	}
	profi_place_near(&log->head, &node->head, (low + high) / 2);
}

void profi_buckets_file_latest(struct profi_log *log, struct profi_node *node, uint64_t ticks)
{
	struct prof_impl_node *head = &node->head;
	uint32_t bucket = profi_latest_bucket(head), position;

	if (!bucket)
		return;
	profi_place_first_near(&log->head, head, ticks);
	if (bucket - profi_first_near(head) >= PROF_IMPL_NEAR && profi_far_count(node, bucket) &&
	    profi_is_crowded(head, *profi_far_count(node, bucket)))
		move_near(log, node);
	position = bucket - profi_first_near(head);
	if (position < PROF_IMPL_NEAR &&
	    (head->near_counts[position] < UINT8_MAX || empty_near(log, node)))
		PROF_IMPL_STORE(head->near_counts[position],
				(uint8_t)(head->near_counts[position] + 1));
	else
		profi_buckets_add(log, node, bucket, 1);
}
