/* SPDX-License-Identifier: MIT */
#include "profile/course.h"

#include <errno.h>
#include <prof.h>

#include "base/heap.h"
#include "base/numbers.h"

static void set_bin(struct profi_course_bin *bin, struct profi_course_bin value)
{
	PROF_IMPL_STORE(bin->call_parts, value.call_parts);
	PROF_IMPL_STORE(bin->time, value.time);
}

static void add_to_bin(struct profi_course_bin *bin, struct profi_course_bin more)
{
	set_bin(bin, (struct profi_course_bin){bin->call_parts + more.call_parts,
					       bin->time + more.time});
}

struct profi_course_bin profi_course_sum(const struct profi_course *course, uint32_t first,
					 uint32_t end)
{
	struct profi_course_bin sum = {0};

	for (uint32_t i = first; i < end && i < PROFI_COURSE_BINS; i++) {
		sum.call_parts += course->bins[i].call_parts;
		sum.time += course->bins[i].time;
	}
	return sum;
}

static void widen(struct profi_course *course, uint32_t shift)
{
	uint32_t each = 1U << profi_min(shift - course->shift, 6);
	uint32_t length = each > 1 ? profi_course_length(course) : 0;

	for (uint32_t i = 0; i < length; i++)
		set_bin(&course->bins[i], profi_course_sum(course, i * each, (i + 1) * each));
	PROF_IMPL_STORE(course->shift, shift);
}

static uint64_t part_of(uint64_t amount, double share)
{
	return profi_min(profi_whole((double)amount * share + 0.5), amount);
}

void profi_course_add(struct profi_course *course, uint64_t from, uint64_t to,
		      struct profi_course_bin amounts)
{
	uint32_t shift = course->shift;

	to = profi_max(to, 1);
	from = profi_min(from, to - 1);
	while ((to - 1) >> shift >= PROFI_COURSE_BINS)
		shift++;
	widen(course, shift);
	for (uint64_t last = (to - 1) >> shift; from >> shift < last;) {
		uint64_t end = ((from >> shift) + 1) << shift;
		double share = (double)(end - from) / (double)(to - from);
		const struct profi_course_bin part = {part_of(amounts.call_parts, share),
						      part_of(amounts.time, share)};

		add_to_bin(&course->bins[from >> shift], part);
		amounts.call_parts -= part.call_parts;
		amounts.time -= part.time;
		from = end;
	}
	add_to_bin(&course->bins[from >> shift], amounts);
}

int profi_course_merge(struct profi_course **into, const struct profi_course *from)
{
	if (!from)
		return 0;
	if (!*into)
		*into = profi_calloc(1, sizeof **into);
	if (!*into)
		return -ENOMEM;
	widen(*into, (uint32_t)profi_max((*into)->shift, from->shift));
	for (uint64_t i = 0; i < PROFI_COURSE_BINS; i++)
		add_to_bin(&(*into)->bins[i >> ((*into)->shift - from->shift)], from->bins[i]);
	return 0;
}

uint32_t profi_course_length(const struct profi_course *course)
{
	uint32_t length = PROFI_COURSE_BINS;

	while (length && !course->bins[length - 1].call_parts && !course->bins[length - 1].time)
		length--;
	return length;
}
