/* SPDX-License-Identifier: MIT */
#include "core/log/buckets.h"

#include <string.h>

#include "core/state/problems.h"

enum {
	FIRST_MARGIN = 2,
	NEAR_BELOW = 5, /* few calls are much shorter than the first ones, and more are longer */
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

/* The margin doubles each time. */
static void widen(struct profi_log *log, struct profi_node *node, uint32_t bucket)
{
	const struct profi_window *old = node->window;
	uint32_t first = bucket - FIRST_MARGIN, end = bucket + FIRST_MARGIN;
	struct profi_window *window;

	if (old) {
		first = bucket < old->first ? bucket - old->length / 2 : old->first;
		end = bucket < old->first ? old->first + old->length : bucket + old->length / 2;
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
	if (calls && !profi_far_count(node, bucket))
		widen(log, node, bucket);
	if (profi_far_count(node, bucket))
		prof_impl_add(profi_far_count(node, bucket), calls);
	else if (calls)
		profi_problem(PROFI_OUT_OF_MEMORY, node->event->text, NULL, 0,
			      "a call is missing from the percentiles, for want of memory");
}

static void empty_near(struct profi_log *log, struct profi_node *node, uint32_t position)
{
	profi_buckets_add(log, node, profi_first_near(&node->head) + position,
			  node->head.near_counts[position]);
	PROF_IMPL_STORE(node->head.near_counts[position], 0);
}

static void place_near(const struct profi_log *log, struct prof_impl_node *head, uint32_t first)
{
	uint32_t latest = profi_latest_bucket(head);

	PROF_IMPL_STORE(head->near_first,
			(uint16_t)(first | (log->head.samples ? PROFI_NEAR_SAMPLED : 0)));
	profi_set_latest(head, latest);
}

/* To where most calls have been. */
static void move_near(struct profi_log *log, struct profi_node *node)
{
	const struct profi_window *window;
	uint64_t calls = 0, most = 0;
	uint32_t last = 0;

	for (uint32_t position = 0; position < PROF_IMPL_NEAR; position++)
		empty_near(log, node, position);
	window = node->window;
	for (uint32_t i = 0; i < window->length; i++) {
		calls += window->counts[i] -
			 (i < PROF_IMPL_NEAR ? 0 : window->counts[i - PROF_IMPL_NEAR]);
		last = calls > most ? i : last;
		most = profi_max(most, calls);
	}
	place_near(log, &node->head, window->first + last + 1 - PROF_IMPL_NEAR);
}

void profi_buckets_file_latest(struct profi_log *log, struct profi_node *node, uint64_t ticks)
{
	struct prof_impl_node *head = &node->head;
	uint32_t bucket = profi_latest_bucket(head), position;

	if (!bucket)
		return;
	if (head->near_first == PROFI_NEAR_UNPLACED)
		place_near(log, head,
			   (uint32_t)profi_min(bucket, profi_bucket_of(ticks)) - NEAR_BELOW);
	else if (bucket - profi_first_near(head) >= PROF_IMPL_NEAR &&
		 profi_far_count(node, bucket) && profi_is_crowded(*profi_far_count(node, bucket)))
		move_near(log, node);
	position = bucket - profi_first_near(head);
	if (position >= PROF_IMPL_NEAR) {
		profi_buckets_add(log, node, bucket, 1);
		return;
	}
	if (head->near_counts[position] == UINT8_MAX)
		empty_near(log, node, position);
	PROF_IMPL_STORE(head->near_counts[position], (uint8_t)(head->near_counts[position] + 1));
}
