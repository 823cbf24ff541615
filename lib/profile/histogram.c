/* SPDX-License-Identifier: MIT */
#include "profile/histogram.h"

#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "base/numbers.h"

/* A bucket is picked by this many leading bits of a value. */
enum {
	KEPT_BITS = 6
};

static uint64_t width_at(uint64_t value)
{
	if (value >> KEPT_BITS == 0)
		return 1;
	return UINT64_C(1) << (64 - KEPT_BITS - __builtin_clzll(value));
}

uint64_t profi_histogram_low(uint64_t value)
{
	return value & ~(width_at(value) - 1);
}

static int reserve(struct profi_histogram *histogram, uint32_t length)
{
	struct profi_bucket *buckets;

	if (length <= histogram->capacity)
		return 0;
	if (length < 2 * histogram->capacity)
		length = 2 * histogram->capacity;
	buckets = profi_realloc(histogram->buckets, length * sizeof *buckets);
	if (!buckets)
		return -ENOMEM;
	histogram->buckets = buckets;
	histogram->capacity = length;
	return 0;
}

/* Adds at or after *position, and leaves it there, so that ascending buckets take one pass. */
static int add_bucket(struct profi_histogram *histogram, uint32_t *position,
		      struct profi_bucket bucket)
{
	uint32_t at = *position;

	while (at < histogram->length && histogram->buckets[at].low < bucket.low)
		at++;
	*position = at;
	if (at < histogram->length && histogram->buckets[at].low == bucket.low) {
		uint64_t *count = &histogram->buckets[at].count;

		if (__builtin_add_overflow(*count, bucket.count, count))
			*count = UINT64_MAX;
		return 0;
	}
	if (reserve(histogram, histogram->length + 1))
		return -ENOMEM;
	memmove(&histogram->buckets[at + 1], &histogram->buckets[at],
		(histogram->length++ - at) * sizeof bucket);
	histogram->buckets[at] = bucket;
	return 0;
}

int profi_histogram_add(struct profi_histogram *histogram, uint64_t value, uint64_t count)
{
	struct profi_bucket bucket = {profi_histogram_low(value), count};
	uint32_t position = histogram->length;

	if (!count)
		return 0;
	while (position && histogram->buckets[position - 1].low >= bucket.low)
		position--;
	return add_bucket(histogram, &position, bucket);
}

int profi_histogram_merge(struct profi_histogram *into, const struct profi_histogram *from)
{
	uint32_t position = 0;
	int error = reserve(into, from->length);

	if (!error && !into->length && from->length) {
		memcpy(into->buckets, from->buckets, from->length * sizeof *from->buckets);
		into->length = from->length;
		return 0;
	}
	for (uint32_t i = 0; i < from->length && !error; i++)
		error = add_bucket(into, &position, from->buckets[i]);
	return error;
}

static uint64_t total_of(const struct profi_histogram *histogram)
{
	uint64_t total = 0;

	for (uint32_t i = 0; i < histogram->length; i++)
		total += histogram->buckets[i].count;
	return total;
}

void profi_histogram_shrink(struct profi_histogram *histogram, uint64_t total)
{
	uint64_t before = total_of(histogram), seen = 0, given = 0;
	uint32_t kept = 0;

	if (before <= total)
		return;
	for (uint32_t i = 0; i < histogram->length; i++) {
		const struct profi_bucket bucket = histogram->buckets[i];
		uint64_t due = total;

		seen += bucket.count;
		if (seen < before)
			due = profi_min(
				total,
				profi_whole((double)seen / (double)before * (double)total + 0.5));
		if (due > given) {
			histogram->buckets[kept++] = (struct profi_bucket){bucket.low, due - given};
			given = due;
		}
	}
	histogram->length = kept;
}

uint64_t profi_histogram_quantile(const struct profi_histogram *histogram, unsigned percent)
{
	uint64_t total = total_of(histogram), seen = 0;
	uint64_t wanted = total / 100 * percent + (total % 100 * percent + 99) / 100;

	for (uint32_t i = 0; i < histogram->length; i++) {
		const struct profi_bucket *bucket = &histogram->buckets[i];

		seen += bucket->count;
		if (seen >= wanted)
			return bucket->low + width_at(bucket->low) / 2;
	}
	return 0;
}

void profi_histogram_free(struct profi_histogram *histogram)
{
	profi_free(histogram->buckets);
	*histogram = (struct profi_histogram){0};
}
