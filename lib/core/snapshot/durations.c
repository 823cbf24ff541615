/* SPDX-License-Identifier: MIT */
#include "core/snapshot/durations.h"

#include "base/clock.h"
#include "core/log/buckets.h"

enum {
	ATTEMPTS = 256,
	CALLS_PER_NEWCOMER = 64, /* that ends during a reading, and so is only in some buckets */
};

/* What tells whether the owner has moved counts, or added many. */
struct progress {
	uint64_t calls;
	uint32_t first_near;
	uint64_t emptied; /* the calls that the window has in the near buckets */
};

static struct progress progress_of(const struct profi_node *node)
{
	struct profi_window *window = PROFI_LOAD(node->window);
	struct progress now = {PROFI_LOAD(node->head.sequence) / 2,
			       PROFI_LOAD(node->head.near_first) & ~PROFI_NEAR_SAMPLED, 0};

	for (uint32_t i = 0; window && i < PROF_IMPL_NEAR; i++) {
		const uint64_t *count = profi_window_count(window, now.first_near + i);

		now.emptied += count ? PROFI_LOAD(*count) : 0;
	}
	return now;
}

static bool is_much_the_same(struct progress before, struct progress after)
{
	return after.first_near == before.first_near && after.emptied == before.emptied &&
	       after.calls - before.calls <= before.calls / CALLS_PER_NEWCOMER;
}

/* The middle of the whole numbers of ticks that fall in a bucket, which goes by ticks + 1. */
static double bucket_ticks(uint64_t bucket)
{
	double low = prof_impl_real(bucket << PROFI_BUCKET_SHIFT);
	double next = prof_impl_real((bucket + 1) << PROFI_BUCKET_SHIFT);

	return next - low <= 1 ? low - 1 : (low + next - 1) / 2 - 1;
}

PROFI_IN_CALLER int add_bucket(struct profi_histogram *histogram, double ns_per_tick,
			       uint32_t bucket, uint64_t count)
{
	return count ? profi_histogram_add(histogram,
					   profi_ticks_to_ns(bucket_ticks(bucket), ns_per_tick),
					   count)
		     : 0;
}

static int add_filed(const struct profi_node *node, uint32_t first_near, double ns_per_tick,
		     struct profi_histogram *histogram)
{
	const struct profi_window *window = PROFI_LOAD(node->window);
	int error = 0;

	for (uint32_t i = 0; i < PROF_IMPL_NEAR && !error; i++)
		error = add_bucket(histogram, ns_per_tick, first_near + i,
				   PROFI_LOAD(node->head.near_counts[i]));
	for (uint32_t i = 0; window && i < window->length && !error; i++)
		error = add_bucket(histogram, ns_per_tick, window->first + i,
				   PROFI_LOAD(window->counts[i]));
	return error;
}

static int read_filed(const struct profi_node *node, double ns_per_tick,
		      struct profi_histogram *histogram)
{
	for (int attempt = 1;; attempt++) {
		struct progress before = progress_of(node);
		int error = add_filed(node, before.first_near, ns_per_tick, histogram);

		if (error || attempt == ATTEMPTS || is_much_the_same(before, progress_of(node)))
			return error;
		profi_histogram_free(histogram);
	}
}

static int add_latest(const struct profi_node *copy, double ns_per_tick,
		      struct profi_histogram *histogram)
{
	uint64_t stored = profi_extras(copy)->latest;

	if (stored)
		return profi_histogram_add(
			histogram, profi_ticks_to_ns(prof_impl_real(stored) - 1, ns_per_tick), 1);
	if (!profi_latest_bucket(&copy->head))
		return 0;
	if (copy->head.sequence / 2 == 1)
		return profi_histogram_add(
			histogram, profi_ticks_to_ns((double)copy->head.max_ticks, ns_per_tick), 1);
	return add_bucket(histogram, ns_per_tick, profi_latest_bucket(&copy->head), 1);
}

int profi_read_durations(const struct profi_node *node, const struct profi_node *copy,
			 double ns_per_tick, struct profi_histogram *histogram)
{
	uint64_t calls = copy->head.sequence / 2;
	int error = calls > 1 ? read_filed(node, ns_per_tick, histogram) : 0;

	if (!error)
		error = add_latest(copy, ns_per_tick, histogram);
	profi_histogram_shrink(histogram, calls);
	return error;
}
