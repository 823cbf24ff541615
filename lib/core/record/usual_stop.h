/* SPDX-License-Identifier: MIT */
/* The steps of the usual STOP. Every copy of prof takes them itself. */
#ifndef PROFI_USUAL_STOP_H
#define PROFI_USUAL_STOP_H

#include <prof.h>

#define PROFI_IN_CALLER __attribute__((always_inline)) static inline

/*
 * In a node's key: only bursts of its calls are timed. The library starts those, so the node is
 * out of the cache while it has no skips.
 */
#define PROFI_KEY_ESTIMATED 0x04000000U

/* The exponent and three more bits of a double pick its bucket: eight to each power of two. */
#define PROFI_BUCKET_SHIFT 49

/*
 * Where the previous call goes in the histogram. Each call is filed by the next, since a store to
 * an address that depends on the clock just read stalls the processor.
 */
PROFI_IN_CALLER uint32_t profi_last_bucket(const struct prof_impl_node *node)
{
	return (uint32_t)(node->latest >> PROFI_BUCKET_SHIFT) - node->first_bucket;
}

PROFI_IN_CALLER uint64_t *profi_buckets(const struct prof_impl_node *node)
{
	return node->window + 1;
}

/* The second half of the window's first word. */
PROFI_IN_CALLER uint32_t profi_bucket_count(const struct prof_impl_node *node)
{
	uint32_t count = 0;

	if (node->window)
		__builtin_memcpy(&count, (const char *)node->window + sizeof count, sizeof count);
	return count;
}

PROFI_IN_CALLER int profi_has_unread_samples(const struct prof_impl_samples *samples)
{
	return samples && samples->written &&
	       __atomic_load_n(samples->written, __ATOMIC_RELAXED) !=
		       __atomic_load_n(&samples->read, __ATOMIC_ACQUIRE);
}

/* In integers, so that nothing is rounded, which a program may have asked to trap. */
PROFI_IN_CALLER void profi_add_product(uint64_t sum[2], uint64_t a, uint64_t b)
{
#if defined(__x86_64__) && !defined(__clang_analyzer__)
	uint64_t high;

	__asm__ __volatile__("mul{q} %4\n\tadd{q %2, %0| %0, %2}\n\tadc{q %3, %1| %1, %3}"
			     : "+m"(sum[0]), "+m"(sum[1]), "+&a"(a), "=&d"(high)
			     : "r"(b));
#else
	uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
	uint64_t high = (a >> 32) * (b >> 32) + (middle >> 32) +
			(((uint32_t)a * (b >> 32) + (uint32_t)middle) >> 32);
	uint64_t low = sum[0] + a * b;

	PROF_IMPL_STORE(sum[1], sum[1] + high + (low < sum[0]));
	PROF_IMPL_STORE(sum[0], low);
#endif
}

/* Adds a finished call to all of its node but the total. The caller has made the sequence odd. */
PROFI_IN_CALLER void profi_add_details(struct prof_impl_node *node, uint64_t ticks,
				       uint64_t self_ticks)
{
	double length = (double)(int64_t)(ticks + 1);

	prof_impl_add(&node->self_ticks, self_ticks);
	if (PROF_IMPL_UNLIKELY(ticks < node->min_ticks))
		PROF_IMPL_STORE(node->min_ticks, ticks);
	if (PROF_IMPL_UNLIKELY(ticks > node->max_ticks))
		PROF_IMPL_STORE(node->max_ticks, ticks);
	prof_impl_store_real(&node->latest, length);
	profi_add_product(node->squares, ticks, ticks);
	PROF_IMPL_STORE(node->start_ticks, 0);
	PROF_IMPL_STORE(node->child_ticks, 0);
}

PROFI_IN_CALLER void profi_add_call(struct prof_impl_node *node, uint64_t ticks,
				    uint64_t self_ticks)
{
	prof_impl_add(&node->total_ticks, ticks);
	profi_add_details(node, ticks, self_ticks);
}

/* The end of the innermost call, between reading the clock and recording it. */
struct profi_timing {
	uint32_t bucket;
	uint64_t ticks;
	uint64_t self_ticks;
	uint64_t total_ticks; /* the node's, with the call */
};

/*
 * Fails, and records nothing, if the window lacks a bucket, the clock has stepped back, other
 * threads are due to hear of the calls, or samples wait to be charged.
 */
PROFI_IN_CALLER int profi_time_call(struct prof_impl_log *self, const struct prof_impl_node *node,
				    struct profi_timing *timing)
{
	uint64_t now = prof_impl_ticks();

	PROF_IMPL_STORE(self->stop_ticks, now);
	timing->bucket = profi_last_bucket(node);
	timing->ticks = now - node->start_ticks;
	timing->self_ticks = timing->ticks - node->child_ticks;
	timing->total_ticks = node->total_ticks + timing->ticks;
	return !PROF_IMPL_UNLIKELY((int64_t)timing->self_ticks < 0) &&
	       (PROF_IMPL_LIKELY(timing->bucket < node->quick_buckets) ||
		(timing->bucket < profi_bucket_count(node) &&
		 !profi_has_unread_samples(self->samples))) &&
	       !PROF_IMPL_UNLIKELY(timing->total_ticks >
				   __atomic_load_n(&node->due_ticks, __ATOMIC_RELAXED));
}

/* Records the call and pops it. The caller has made the sequence odd, and this makes it even. */
PROFI_IN_CALLER void profi_pop_call(struct prof_impl_log *self, struct prof_impl_node *node,
				    const struct profi_timing *timing)
{
	struct prof_impl_node *below = node->below;

	prof_impl_add(&profi_buckets(node)[timing->bucket], 1);
	PROF_IMPL_STORE(node->total_ticks, timing->total_ticks);
	profi_add_details(node, timing->ticks, timing->self_ticks);
	prof_impl_add(&node->sequence, 1);
	prof_impl_add(&below->child_ticks, timing->ticks);
	PROF_IMPL_STORE(self->top, below);
}

/* The call is not its gap's last, and nothing inside it was timed. */
PROFI_IN_CALLER int profi_is_only_counted(const struct prof_impl_node *node)
{
	return PROF_IMPL_LIKELY(node->skips > 1) && PROF_IMPL_LIKELY(!node->child_ticks);
}

/* Counts such a call. The step leaves the sequence even. */
PROFI_IN_CALLER void profi_pop_untimed(struct prof_impl_log *self, struct prof_impl_node *node,
				       uint64_t step)
{
	PROF_IMPL_STORE(self->top, node->below);
	PROF_IMPL_STORE(node->start_ticks, 0);
	PROF_IMPL_STORE(node->skips, node->skips - 1);
	prof_impl_add(&node->sequence, step);
}

#endif
