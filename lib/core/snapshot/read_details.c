/* SPDX-License-Identifier: MIT */
#include "core/snapshot/read_details.h"

enum {
	ATTEMPTS = 16
};

/* It ends with the calls that have come since the last update. False if it kept changing. */
static bool copy_course(const struct profi_node *node, const struct profi_progress *progress,
			struct profi_course *copy)
{
	uint64_t sequence = PROFI_LOAD(node->head.sequence), moment = PROFI_LOAD(progress->moment);
	const struct profi_course_bin rest = {
		profi_since(sequence / 2, PROFI_LOAD(progress->calls)) * PROFI_CALL_PARTS,
		profi_since(PROFI_LOAD(node->head.total_ticks), PROFI_LOAD(progress->total_ticks))};

	copy->shift = PROFI_LOAD(progress->course.shift);
	for (int i = 0; i < PROFI_COURSE_BINS; i++)
		copy->bins[i] =
			(struct profi_course_bin){PROFI_LOAD(progress->course.bins[i].call_parts),
						  PROFI_LOAD(progress->course.bins[i].time)};
	profi_course_add(copy, moment, moment, rest);
	return sequence % 2 == 0 && sequence == PROFI_LOAD(node->head.sequence);
}

int profi_read_course(const struct profi_log *log, const struct profi_node *node,
		      const struct profi_view *view, struct profi_course **course)
{
	const struct profi_node_figures *figures = PROFI_LOAD(profi_extras(node)->figures);
	const struct profi_progress *progress = figures ? PROFI_LOAD(figures->progress) : NULL;
	struct profi_course in_ticks, in_ns = {0};
	uint64_t end;

	if (!progress || !PROFI_LOAD(progress->calls) || profi_log_is_void(view, log))
		return 0;
	/* A busy node has moved on by a few calls at most. */
	for (int i = 0; i < ATTEMPTS && !copy_course(node, progress, &in_ticks); i++)
		continue;
	end = PROFI_LOAD(progress->moment);
	for (uint64_t i = 0, length = profi_course_length(&in_ticks); i < length; i++)
		profi_course_add(
			&in_ns, profi_view_ns(view, i << in_ticks.shift),
			profi_view_ns(view, profi_min((i + 1) << in_ticks.shift, end)),
			(struct profi_course_bin){in_ticks.bins[i].call_parts,
						  profi_view_ns(view, in_ticks.bins[i].time)});
	return profi_course_merge(course, &in_ns);
}

static struct profi_wait_sample sample_in_ns(const struct profi_wait_sample *in_ticks,
					     const struct profi_view *view)
{
	struct profi_wait_sample sample = {in_ticks->role, in_ticks->size_class, 1,
					   .calls = PROFI_LOAD(in_ticks->calls),
					   .time = profi_view_ns(view, PROFI_LOAD(in_ticks->time))};

	for (int i = 0; i < PROFI_SAMPLED_CALLS; i++) {
		uint64_t ticks = PROFI_LOAD(in_ticks->lengths[i]);

		sample.lengths[i] = ticks == PROFI_NOT_SAMPLED ? ticks : profi_view_ns(view, ticks);
	}
	return sample;
}

int profi_read_samples(const struct profi_log *log, const struct profi_node *node,
		       const struct profi_view *view, const struct profi_cut *cut,
		       struct profi_wait_samples **samples)
{
	const struct profi_counts *counts = PROFI_LOAD(profi_extras(node)->counts);
	const struct profi_wait_log *each = counts && !profi_log_is_void(view, log)
						    ? PROFI_LOAD(counts->newest_sampling)
						    : NULL;
	int error = 0;

	for (; each && !error; each = each->older) {
		const struct profi_wait_sample sample = sample_in_ns(&each->sample, view);

		error = sample.calls ? profi_wait_samples_add(samples, &sample) : 0;
	}
	if (error || !cut || !cut->mpi_ns)
		return error;
	return profi_wait_samples_add(samples,
				      &(struct profi_wait_sample){PROFI_ROLE_OPEN, .threads = 1,
								  .calls = 1, .time = cut->mpi_ns});
}
