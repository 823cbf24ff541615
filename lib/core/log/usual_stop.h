/* SPDX-License-Identifier: MIT */
/* The steps of the usual STOP. Every copy of prof takes them itself. */
#ifndef PROFI_USUAL_STOP_H
#define PROFI_USUAL_STOP_H

#include "core/log/buckets.h"
#include "core/log/floats.h"

/* In integers, so that nothing is rounded, which a program may have asked to trap. */
PROFI_IN_CALLER void profi_add_product(uint64_t sum[2], uint64_t a, uint64_t b)
{
#if defined(__x86_64__) && !defined(__clang_analyzer__)
	uint64_t high;

	__asm__ __volatile__("mul{q} %4\n\tadd{q %2, %0| %0, %2}\n\tadc{q %3, %1| %1, %3}"
			     : "+m"(sum[0]), "+m"(sum[1]), "+a"(a), "=&d"(high)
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
	prof_impl_add(&node->self_ticks, self_ticks);
	if (PROF_IMPL_UNLIKELY(ticks < node->min_ticks))
		PROF_IMPL_STORE(node->min_ticks, ticks);
	if (PROF_IMPL_UNLIKELY(ticks > node->max_ticks))
		PROF_IMPL_STORE(node->max_ticks, ticks);
	profi_set_latest(node, profi_bucket_of(ticks));
	PROF_IMPL_STORE(node->start_ticks, 0);
	PROF_IMPL_STORE(node->child_ticks, 0);
	profi_add_product(node->squares, ticks, ticks);
}

PROFI_IN_CALLER void profi_add_call(struct prof_impl_node *node, uint64_t ticks,
				    uint64_t self_ticks)
{
	prof_impl_add(&node->total_ticks, ticks);
	profi_add_details(node, ticks, self_ticks);
}

/* The end of the innermost call, between reading the clock and recording it. */
struct profi_timing {
	uint64_t ticks;
	uint64_t self_ticks;
	uint64_t total_ticks; /* the node's, with the call */
};

PROFI_IN_CALLER void profi_count_near(struct prof_impl_node *node, size_t position)
{
#if defined(__x86_64__) && !defined(__clang__)
	__asm__ __volatile__("inc{q} %0\n\tinc{b} %1"
			     : "+m"(node->sequence), "+m"(node->near_counts[position]));
#else
	prof_impl_add(&node->sequence, 1);
	PROF_IMPL_STORE(node->near_counts[position], (uint8_t)(node->near_counts[position] + 1));
#endif
}

/* The cases of profi_buckets_file_latest() that need no memory. It makes the sequence odd. */
PROFI_IN_CALLER bool profi_try_filing(const struct prof_impl_log *self, struct prof_impl_node *node,
				      uint64_t ticks)
{
	uint32_t bucket = profi_latest_bucket(node), position;
	uint64_t *far_count;
	bool is_near;

	if (profi_has_unread_samples(self->samples))
		return false;
	if (!bucket) {
		prof_impl_add(&node->sequence, 1);
		return true;
	}
	profi_place_first_near(self, node, ticks);
	position = bucket - profi_first_near(node);
	is_near = position < PROF_IMPL_NEAR;
	if (is_near && node->near_counts[position] != UINT8_MAX) {
		profi_count_near(node, position);
		return true;
	}
	far_count = profi_far_count(profi_node_of(node), bucket);
	if (!far_count || (is_near ? !profi_window_holds_near(profi_node_of(node))
				   : profi_is_crowded(node, *far_count)))
		return false;
	prof_impl_add(&node->sequence, 1);
	prof_impl_add(far_count, 1);
	if (is_near)
		profi_empty_near(profi_node_of(node));
	return true;
}

PROFI_IN_CALLER bool profi_is_due(const struct prof_impl_node *node, uint64_t total_ticks)
{
#if defined(__x86_64__) && defined(__GCC_ASM_FLAG_OUTPUTS__) && !defined(__clang__)
	bool is_due;

	/* gcc would make the atomic load an instruction of its own. */
	__asm__ __volatile__("cmp{q %2, %1| %1, %2}"
			     : "=@cca"(is_due)
			     : "r"(total_ticks), "m"(node->due_ticks));
	return is_due;
#else
	return total_ticks > __atomic_load_n(&node->due_ticks, __ATOMIC_RELAXED);
#endif
}

PROFI_IN_CALLER struct profi_timing profi_timing_of(const struct prof_impl_node *node,
						    uint64_t ticks)
{
	return (struct profi_timing){ticks, ticks - node->child_ticks, node->total_ticks + ticks};
}

/* Fails if the clock has stepped back, or others are due to hear of the calls. */
PROFI_IN_CALLER bool profi_read_end(struct prof_impl_log *self, const struct prof_impl_node *node,
				    struct profi_timing *timing)
{
	uint64_t now = prof_impl_ticks();

	PROF_IMPL_STORE(self->stop_ticks, now);
	*timing = profi_timing_of(node, now - node->start_ticks);
	return !PROF_IMPL_UNLIKELY((int64_t)timing->self_ticks < 0) &&
	       !PROF_IMPL_UNLIKELY(profi_is_due(node, timing->total_ticks));
}

/* The usual case of profi_try_filing(). */
PROFI_IN_CALLER bool profi_try_filing_near(struct prof_impl_node *node)
{
	size_t position = node->latest;

	if (PROF_IMPL_UNLIKELY(position >= PROF_IMPL_NEAR) ||
	    PROF_IMPL_UNLIKELY(node->near_counts[position] == UINT8_MAX))
		return false;
	profi_count_near(node, position);
	return true;
}

/* Reads the clock, files the call before, and makes the sequence odd. Or else records nothing. */
PROFI_IN_CALLER bool profi_time_call(struct prof_impl_log *self, struct prof_impl_node *node,
				     struct profi_timing *timing)
{
	return profi_read_end(self, node, timing) &&
	       (profi_try_filing_near(node) || profi_try_filing(self, node, timing->ticks));
}

/* Records the call that was timed and pops it, which makes the sequence even. Gives the new top. */
PROFI_IN_CALLER struct prof_impl_node *profi_pop_call(struct prof_impl_log *self,
						      struct prof_impl_node *node,
						      const struct profi_timing *timing)
{
	struct prof_impl_node *below;

	PROF_IMPL_STORE(node->total_ticks, timing->total_ticks);
	profi_add_details(node, timing->ticks, timing->self_ticks);
	prof_impl_add(&node->sequence, 1);
	below = node->below;
	prof_impl_add(&below->child_ticks, timing->ticks);
	PROF_IMPL_STORE(self->top, below);
	return below;
}

/* The square of a whole number is soon too long for a double. */
PROFI_IN_CALLER void profi_add_distance(struct profi_flops *sums, double flops)
{
	PROFI_HOLD_FLOATS();
	double distance = flops - prof_impl_real(sums->first);

	prof_impl_add_real(&sums->distances, distance);
	prof_impl_add_real(&sums->squares, distance * distance);
}

/* Those of a call. */
PROFI_IN_CALLER void profi_add_flops(struct profi_work *work, uint64_t bits)
{
	struct profi_flops *sums = &work->flops;
	uint32_t zeroings = PROFI_LOAD(work->zeroings_asked);

	if (PROF_IMPL_UNLIKELY(zeroings != work->zeroings_done)) {
		PROF_IMPL_STORE(sums->total, 0);
		PROF_IMPL_STORE(sums->calls, 0);
		PROF_IMPL_STORE(sums->first, bits);
		PROF_IMPL_STORE(sums->distances, 0);
		PROF_IMPL_STORE(sums->squares, 0);
		PROF_IMPL_STORE(work->zeroings_done, zeroings);
	}
	prof_impl_add(&sums->calls, 1);
	prof_impl_add_real(&sums->total, prof_impl_real(bits));
	if (PROF_IMPL_UNLIKELY(bits != sums->first))
		profi_add_distance(sums, prof_impl_real(bits));
}

/* Work is held by the innermost frame, and handed down when that ends. */
PROFI_IN_CALLER void profi_pass_work_down(struct prof_impl_node *node)
{
	struct prof_impl_node *below = node->below;

	if (PROF_IMPL_OFTEN(profi_node_of(below)->parent != NULL)) {
		below->key |= PROF_IMPL_KEY_WORK;
		prof_impl_add_real(&below->open_flops, prof_impl_real(node->open_flops));
		prof_impl_add(&below->open_bytes, node->open_bytes);
	}
	PROF_IMPL_STORE(node->open_flops, 0);
	PROF_IMPL_STORE(node->open_bytes, 0);
}

/* Whether a STOP can do the next without the library. */
PROFI_IN_CALLER bool profi_can_end_work(const struct profi_node *node)
{
	return PROF_IMPL_LIKELY(node->work) && !PROF_IMPL_UNLIKELY(prof_impl_rounding_traps());
}

/* Records the work of the innermost call, and hands it down. The caller takes the mark away. */
PROFI_IN_CALLER void profi_end_work(struct profi_node *node)
{
	struct profi_work *work = node->work;

	if (PROF_IMPL_LIKELY(node->head.open_flops))
		profi_add_flops(work, node->head.open_flops);
	prof_impl_add(&work->bytes, node->head.open_bytes);
	profi_pass_work_down(&node->head);
}

/* A node's key once a re-entry has been stopped. */
PROFI_IN_CALLER uint64_t profi_without_reentry(uint64_t key)
{
	return (key - PROF_IMPL_KEY_REENTRY) | PROFI_KEY_REENTERED;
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
	PROF_IMPL_STORE(node->skips, (uint16_t)(node->skips - 1));
	prof_impl_add(&node->sequence, step);
}

#endif
