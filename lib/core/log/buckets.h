/* SPDX-License-Identifier: MIT */
/*
 * A node's histogram of durations. The exponent and three more bits of ticks + 1, as a double, pick
 * a bucket: eight to each power of two. The node has a byte for each of the buckets where most
 * calls fall, and its window has the rest. Each call is filed by the next, since a store to an
 * address that depends on the clock just read stalls the processor.
 */
#ifndef PROFI_BUCKETS_H
#define PROFI_BUCKETS_H

#include "core/log/log.h"

#define PROFI_BUCKET_SHIFT 49

/* In near_first, so that no call seems near: it has no place yet; STOP must look for samples. */
#define PROFI_NEAR_UNPLACED 0x4000U
#define PROFI_NEAR_SAMPLED 0x8000U

PROFI_IN_CALLER uint32_t profi_bucket_of(uint64_t ticks)
{
	double length;

#if defined(__x86_64__) && defined(__SSE2__) && !defined(__AVX__) && !defined(__clang__)
	/* gcc would clear the register first, though nothing soon waits for the result. */
	__asm__("cvtsi2sd{q %1, %0| %0, %1}" : "=x"(length) : "r"(ticks + 1));
#else
	length = (double)(int64_t)(ticks + 1);
#endif
	return (uint32_t)(prof_impl_bits(length) >> PROFI_BUCKET_SHIFT);
}

PROFI_IN_CALLER uint32_t profi_first_near(const struct prof_impl_node *node)
{
	return node->near_first & ~PROFI_NEAR_SAMPLED;
}

/* Of the call that is still to be filed, or 0 if there is none. */
PROFI_IN_CALLER uint32_t profi_latest_bucket(const struct prof_impl_node *node)
{
	return (uint16_t)(node->near_first + node->latest);
}

PROFI_IN_CALLER void profi_set_latest(struct prof_impl_node *node, uint32_t bucket)
{
	PROF_IMPL_STORE(node->latest, (uint16_t)(bucket - node->near_first));
}

PROFI_IN_CALLER void profi_place_near(const struct prof_impl_log *self, struct prof_impl_node *node,
				      uint32_t first)
{
	uint32_t latest = profi_latest_bucket(node);

	PROF_IMPL_STORE(node->near_first,
			(uint16_t)(first | (self->samples ? PROFI_NEAR_SAMPLED : 0)));
	profi_set_latest(node, latest);
}

/* Does so once, as the second call ends. Few later ones are much shorter, and more are longer. */
PROFI_IN_CALLER void profi_place_first_near(const struct prof_impl_log *self,
					    struct prof_impl_node *node, uint64_t ticks)
{
	const uint32_t below = 5;

	if (node->near_first == PROFI_NEAR_UNPLACED)
		profi_place_near(
			self, node,
			(uint32_t)profi_min(profi_latest_bucket(node), profi_bucket_of(ticks)) -
				below);
}

/* NULL if there is no window, or it lacks the bucket. */
PROFI_IN_CALLER uint64_t *profi_window_count(struct profi_window *window, uint32_t bucket)
{
	return window && bucket - window->first < window->length
		       ? &window->counts[bucket - window->first]
		       : NULL;
}

PROFI_IN_CALLER uint64_t *profi_far_count(const struct profi_node *node, uint32_t bucket)
{
	return profi_window_count(node->window, bucket);
}

PROFI_IN_CALLER bool profi_window_holds_near(const struct profi_node *node)
{
	uint32_t first = profi_first_near(&node->head);

	return profi_far_count(node, first) && profi_far_count(node, first + PROF_IMPL_NEAR - 1);
}

/* Into a window that holds them. All go at once, as the window is seldom in the cache. */
PROFI_IN_CALLER void profi_empty_near(struct profi_node *node)
{
	uint64_t *counts =
		&node->window->counts[profi_first_near(&node->head) - node->window->first];

	for (int i = 0; i < PROF_IMPL_NEAR; i++) {
		prof_impl_add(&counts[i], node->head.near_counts[i]);
		PROF_IMPL_STORE(node->head.near_counts[i], 0);
	}
}

/* A bucket that is not near has had so many calls that the near ones may be in the wrong place. */
PROFI_IN_CALLER bool profi_is_crowded(const struct prof_impl_node *node, uint64_t far_count)
{
	return far_count >= 7 && !(far_count & (far_count + 1)) &&
	       far_count >= node->sequence / 2 / 16;
}

/* For a new node, and for one that is cleared. */
void profi_buckets_empty(struct profi_node *node);

/* With the sequence odd. Without memory they are missing from the percentiles, and a problem. */
void profi_buckets_add(struct profi_log *log, struct profi_node *node, uint32_t bucket,
		       uint64_t calls);

/* The same for the latest call, as one of so many ticks is about to take its place. */
void profi_buckets_file_latest(struct profi_log *log, struct profi_node *node, uint64_t ticks);

#endif
