/* SPDX-License-Identifier: MIT */
#include "profile/pack.h"

#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "profile/programs.h"
#include "profile/series.h"
#include "profile/spots.h"

enum {
	LONGEST_NUMBER = 10
};

struct packer {
	unsigned char *data;
	size_t size;
	size_t capacity;
	bool failed;
};

static bool reserve(struct packer *out, size_t more)
{
	if (!out->failed && more > out->capacity - out->size) {
		size_t capacity = 2 * out->capacity + more + 4096;
		unsigned char *data = profi_realloc(out->data, capacity);

		out->failed = !data;
		if (data) {
			out->data = data;
			out->capacity = capacity;
		}
	}
	return !out->failed;
}

static inline void put(struct packer *out, uint64_t number)
{
	if (out->capacity - out->size < LONGEST_NUMBER && !reserve(out, LONGEST_NUMBER))
		return;
	for (; number >= 0x80; number >>= 7)
		out->data[out->size++] = (unsigned char)(number | 0x80);
	out->data[out->size++] = (unsigned char)number;
}

/* PROFI_NONE becomes 0, which takes one byte. */
static void put_id(struct packer *out, uint32_t id)
{
	put(out, (uint32_t)(id + 1));
}

static void put_text(struct packer *out, const char *text)
{
	size_t size = strlen(text) + 1;

	if (reserve(out, size)) {
		memcpy(out->data + out->size, text, size);
		out->size += size;
	}
}

static void put_values(struct packer *out, const union profi_value *values, size_t count)
{
	for (size_t id = 0; id < count; id++)
		put(out, values[id].count);
}

static void put_histogram(struct packer *out, const struct profi_histogram *histogram)
{
	put(out, histogram->length);
	for (uint32_t i = 0; i < histogram->length; i++) {
		put(out, histogram->buckets[i].low);
		put(out, histogram->buckets[i].count);
	}
}

static void put_course(struct packer *out, const struct profi_course *course)
{
	uint32_t length = course ? profi_course_length(course) : 0;

	put(out, length);
	if (length)
		put(out, course->shift);
	for (uint32_t i = 0; i < length; i++) {
		put(out, course->bins[i].call_parts);
		put(out, course->bins[i].time);
	}
}

static void put_times(struct packer *out, const struct profi_times_of_ranks *times, uint32_t ranks)
{
	put(out, times->sum_ns);
	if (ranks == 1)
		return;
	put(out, times->least_ns);
	put(out, times->most_ns);
}

static void put_spread(struct packer *out, const struct profi_spread *spread)
{
	put(out, spread ? spread->count : 0);
	if (!spread)
		return;
	put(out, spread->shift);
	put(out, spread->first);
	for (const struct profi_rank_bin *bin = spread->bins; bin < spread->bins + spread->count;
	     bin++) {
		put(out, bin->ranks);
		if (!bin->ranks)
			continue;
		put(out, bin->busiest);
		put_id(out, bin->host);
		put_times(out, &bin->time, bin->ranks);
		put_times(out, &bin->work, bin->ranks);
	}
}

static void put_samples(struct packer *out, const struct profi_wait_samples *samples)
{
	put(out, samples ? samples->count : 0);
	for (uint32_t i = 0; samples && i < samples->count; i++) {
		const struct profi_wait_sample *sample = &samples->items[i];

		put(out, sample->role);
		put(out, sample->size_class);
		put(out, sample->threads);
		put(out, sample->calls);
		put(out, sample->time);
		for (int call = 0; call < PROFI_SAMPLED_CALLS; call++)
			put(out, sample->lengths[call] + 1);
	}
}

static void put_row(struct packer *out, const struct profi_row *row)
{
	put_id(out, row->stage);
	put_id(out, row->name);
	put(out, row->kind);
	put_id(out, row->class_name);
	put(out, row->flags);
	put_values(out, row->values, PROFI_STORED_METRICS);
	put_histogram(out, &row->durations_ns);
	put_course(out, row->course);
	put_spread(out, row->spread);
}

static void put_path(struct packer *out, const struct profi_path *path)
{
	put_id(out, path->stage);
	put_id(out, path->name);
	put_id(out, path->parent);
	put(out, path->flags);
	put_values(out, path->values, PROFI_TREE_METRICS);
	put_spread(out, path->spread);
	put_samples(out, path->samples);
}

static void put_problem(struct packer *out, const struct profi_problem *problem)
{
	put_id(out, problem->kind);
	put_id(out, problem->name);
	put_id(out, problem->message);
	put(out, problem->count);
}

static void put_metadata(struct packer *out, const struct profi_metadata *entry)
{
	put_id(out, entry->key);
	put_id(out, entry->value);
	put(out, entry->rank);
}

static void put_run(struct packer *out, const struct profi_run *run)
{
	for (int word = 0; word < 3; word++)
		put(out, run->id[word]);
	put(out, run->ranks);
	put(out, run->threads);
	put(out, run->elapsed_ns);
	put(out, run->paused_ns);
	put(out, run->overhead_ns);
	put(out, run->job_ranks);
	put(out, run->start_date_ns);
	put(out, run->end_date_ns);
	put(out, run->pid);
	put(out, run->is_forked);
}

static void put_program(struct packer *out, const struct profi_program *program)
{
	put_id(out, program->file);
	put(out, program->fingerprint);
	put_id(out, program->name);
	put(out, program->range_count);
	for (uint32_t i = 0; i < program->range_count; i++) {
		put(out, program->ranges[i].first);
		put(out, program->ranges[i].last);
	}
}

static void put_peer(struct packer *out, const struct profi_peer *peer)
{
	put_id(out, peer->from);
	put_id(out, peer->to);
	put(out, peer->messages);
	put(out, peer->bytes);
}

static void put_counter_name(struct packer *out, const struct profi_counter_name *counter)
{
	put_id(out, counter->name);
}

static void put_counter(struct packer *out, const struct profi_counter *counter)
{
	put_id(out, counter->stage);
	put_id(out, counter->name);
	put_id(out, counter->counter);
	put(out, counter->sum.value);
	put(out, counter->sum.calls);
}

static void put_peak(struct packer *out, const struct profi_peak *peak)
{
	put_id(out, peak->name);
	put(out, peak->bytes);
}

static void put_spot(struct packer *out, const struct profi_spot *spot)
{
	put_id(out, spot->stage);
	put_id(out, spot->event);
	put_id(out, spot->function);
	put_id(out, spot->library);
	put_id(out, spot->file);
#define PUT_FIGURE(name) put(out, spot->figures.name);
	PROFI_SPOT_FIGURES(PUT_FIGURE)
}

static void put_real(struct packer *out, double real)
{
	/* The low bits of a whole number are 0, and take no room once they are the high ones. */
	put(out, __builtin_bswap64((union profi_value){.real = real}.count));
}

static void put_series(struct packer *out, const struct profi_series *series)
{
	for (int word = 0; word < 3; word++)
		put(out, series->run_id[word]);
	put(out, series->axis.shift);
	put(out, series->axis.first_ns);
	put(out, series->axis.last_ns);
	put(out, series->samples);
	put(out, series->tracks.count);
	PROFI_EACH_ITEM (const struct profi_track, track, series->tracks) {
		put(out, track->kind);
		put_id(out, track->name);
		put_real(out, track->peak);
		for (uint32_t bin = 0; bin < profi_axis_bins(&series->axis); bin++) {
			put_real(out, track->bins[bin].sum);
			put(out, track->bins[bin].ns);
		}
	}
}

#define PUT_TABLE(out, table, kind)                                                      \
	do {                                                                             \
		put(out, (table).count);                                                 \
		for (uint32_t i = 0; i < (table).count; i++)                             \
			put_##kind(out, (const struct profi_##kind *)(table).items + i); \
	} while (0)

int profi_profile_pack(const struct profi_profile *profile, void **data, size_t *size)
{
	struct packer out = {0};

	put(&out, PROFI_PACK_MAGIC);
	put(&out, PROFI_STORED_METRICS);
	put(&out, PROFI_TREE_METRICS);
	for (int id = 0; id < PROFI_STORED_METRICS; id++)
		put_text(&out, profi_metrics[id].key);
	put(&out, profile->strings.table.count);
	for (uint32_t id = 0; id < profile->strings.table.count; id++)
		put_text(&out, profi_text(profile, id));
	PUT_TABLE(&out, profile->rows, row);
	PUT_TABLE(&out, profile->paths, path);
	PUT_TABLE(&out, profile->problems, problem);
	PUT_TABLE(&out, profile->metadata, metadata);
	PUT_TABLE(&out, profile->runs, run);
	PUT_TABLE(&out, profile->peers, peer);
	PUT_TABLE(&out, profile->counter_names, counter_name);
	PUT_TABLE(&out, profile->counters, counter);
	PUT_TABLE(&out, profile->peaks, peak);
	PUT_TABLE(&out, profile->series, series);
	put_histogram(&out, &profile->message_bytes);
	PUT_TABLE(&out, profile->programs, program);
	put_spread(&out, profile->spread);
	PUT_TABLE(&out, profile->hot_spots, spot);
	PUT_TABLE(&out, profile->callers, spot);
	if (out.failed)
		profi_free(out.data);
	*data = out.failed ? NULL : out.data;
	*size = out.failed ? 0 : out.size;
	return out.failed ? -ENOMEM : 0;
}
