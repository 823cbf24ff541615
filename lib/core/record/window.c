/* SPDX-License-Identifier: MIT */
#include "core/record/window.h"

#include <string.h>

#include "core/state/problems.h"

enum {
	FIRST_MARGIN = 8
};

/* The margin doubles each time. */
__attribute__((noinline)) bool profi_widen_window(struct profi_log *log, struct profi_node *node,
						  uint32_t bucket)
{
	const struct profi_window *old = node->window;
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
		return false;
	}
	window->first = first;
	window->length = end - first;
	if (old)
		memcpy(&window->counts[old->first - first], old->counts,
		       old->length * sizeof(uint64_t));
	PROF_IMPL_STORE(node->window, window);
	node->head.buckets = window->counts;
	node->head.first_bucket = first;
	node->head.bucket_count = window->length;
	return true;
}
