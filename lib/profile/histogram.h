/* SPDX-License-Identifier: MIT */
/*
 * A sparse histogram on one fixed scale, so that any two merge exactly. Values below 64 have a
 * bucket each; above, each power of two is cut into 32 equal buckets.
 */
#ifndef PROFI_HISTOGRAM_H
#define PROFI_HISTOGRAM_H

#include <stdint.h>

struct profi_bucket {
	uint64_t low; /* the smallest value that falls in it */
	uint64_t count;
};

/* All zero is empty. */
struct profi_histogram {
	struct profi_bucket *buckets; /* ascending, and none empty */
	uint32_t length;
	uint32_t capacity;
};

/* The smallest value that shares a bucket with this one. */
uint64_t profi_histogram_low(uint64_t value);

int profi_histogram_add(struct profi_histogram *histogram, uint64_t value, uint64_t count);
int profi_histogram_merge(struct profi_histogram *into, const struct profi_histogram *from);

/* Scales all counts alike, so that they add up to no more than the total. */
void profi_histogram_shrink(struct profi_histogram *histogram, uint64_t total);

/* The middle of the first bucket that brings the count to this percentage; 0 if it is empty. */
uint64_t profi_histogram_quantile(const struct profi_histogram *histogram, unsigned percent);

void profi_histogram_free(struct profi_histogram *histogram);

#endif
