/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "profile/pack.h"
#include "profile/programs.h"
#include "profile/spots.h"
#include "profile/validity.h"

enum {
	MOST_METRICS = 256
};

/* After the first error every read gives 0 or "", and every loop ends. */
struct unpacker {
	const unsigned char *at, *end;
	int error;
	struct profi_profile *profile;
	uint64_t row_metrics, tree_metrics;
	bool is_version_2;
	bool has_wall;
	enum profi_metric_id metric_at[MOST_METRICS]; /* PROFI_NOTHING for one that is not known */
};

static bool require(struct unpacker *in, bool condition, int error)
{
	if (!condition && !in->error) {
		in->error = error;
		in->at = in->end;
	}
	return !in->error;
}

static inline uint64_t take(struct unpacker *in)
{
	uint64_t number = 0;

	for (unsigned shift = 0; shift < 64 && in->at < in->end; shift += 7) {
		number |= (uint64_t)(*in->at & 0x7f) << shift;
		if (*in->at++ < 0x80)
			return number;
	}
	require(in, false, -EBADMSG);
	return 0;
}

static uint32_t take_up_to(struct unpacker *in, uint32_t most)
{
	uint64_t number = take(in);

	return require(in, number <= most, -EBADMSG) ? (uint32_t)number : 0;
}

/* A position among this many, or PROFI_NONE. */
static uint32_t take_id(struct unpacker *in, uint32_t count)
{
	return take_up_to(in, count) - 1;
}

static uint32_t take_optional_string(struct unpacker *in)
{
	return take_id(in, in->profile->strings.table.count);
}

static uint32_t take_string(struct unpacker *in)
{
	uint32_t id = take_optional_string(in);

	require(in, id != PROFI_NONE, -EBADMSG);
	return id;
}

static const char *take_text(struct unpacker *in)
{
	const unsigned char *start = in->at;
	const unsigned char *nul = memchr(start, 0, (size_t)(in->end - start));

	if (!nul) {
		require(in, false, -EBADMSG);
		return "";
	}
	in->at = nul + 1;
	return (const char *)start;
}

/* Adds an item whose key must be new. NULL after any error. */
static void *add_item(struct unpacker *in, struct profi_table *table, size_t size,
		      const uint32_t key[3])
{
	uint32_t before = table->count;
	void *item = in->error ? NULL : profi_table_get(table, size, key);

	require(in, item != NULL, -ENOMEM);
	return require(in, table->count > before, -EBADMSG) ? item : NULL;
}

static void take_values(struct unpacker *in, uint64_t packed, union profi_value *values,
			size_t count)
{
	for (uint64_t i = 0; i < packed; i++) {
		union profi_value value = {take(in)};
		enum profi_metric_id id = in->metric_at[i];

		if (id >= count)
			continue;
		values[id] = value;
		/* The sign alone spares nearly every value a look at the table. */
		if (value.count > INT64_MAX)
			require(in, profi_value_is_valid(id, value), -EBADMSG);
	}
}

static void take_histogram(struct unpacker *in, struct profi_histogram *histogram)
{
	for (uint64_t left = take(in); left && !in->error; left--) {
		uint64_t low = take(in);

		require(in, profi_histogram_add(histogram, low, take(in)) == 0, -ENOMEM);
	}
}

/* Gives 0 where the version has nothing of the kind. */
static uint32_t take_length(struct unpacker *in, uint32_t most)
{
	return in->is_version_2 ? 0 : take_up_to(in, most);
}

static struct profi_course *take_course(struct unpacker *in)
{
	uint32_t length = take_length(in, PROFI_COURSE_BINS);
	struct profi_course *course = length ? profi_calloc(1, sizeof *course) : NULL;

	require(in, course || !length, -ENOMEM);
	if (course)
		course->shift = take_up_to(in, PROFI_COURSE_MOST_SHIFT);
	for (uint32_t i = 0; course && i < length; i++) {
		course->bins[i].call_parts = take(in);
		course->bins[i].time = take(in);
	}
	return course;
}

static void take_times(struct unpacker *in, struct profi_times_of_ranks *times, uint32_t ranks)
{
	times->sum_ns = take(in);
	times->least_ns = ranks == 1 ? times->sum_ns : take(in);
	times->most_ns = ranks == 1 ? times->sum_ns : take(in);
}

static struct profi_spread *take_spread(struct unpacker *in)
{
	uint32_t count = take_length(in, PROFI_SPREAD_BINS), shift, first;
	struct profi_spread *spread;

	if (!count)
		return NULL;
	shift = take_up_to(in, PROFI_SPREAD_MOST_SHIFT);
	first = take_up_to(in, PROFI_SPREAD_BINS - count);
	spread = profi_spread_new(shift, first, count);
	require(in, spread != NULL, -ENOMEM);
	for (uint32_t i = 0; spread && i < count; i++) {
		struct profi_rank_bin *bin = &spread->bins[i];

		bin->ranks = take_up_to(in, UINT32_MAX);
		if (!bin->ranks)
			continue;
		bin->busiest = take_up_to(in, UINT32_MAX);
		require(in, bin->busiest >> shift == first + i, -EBADMSG);
		bin->host = take_optional_string(in);
		take_times(in, &bin->time, bin->ranks);
		take_times(in, &bin->work, bin->ranks);
	}
	return spread;
}

static void take_samples(struct unpacker *in, struct profi_wait_samples **samples)
{
	for (uint32_t left = take_length(in, UINT32_MAX); left && !in->error; left--) {
		struct profi_wait_sample sample;

		sample.role = take_up_to(in, PROFI_ROLES - 1);
		sample.size_class = take_up_to(in, PROFI_SIZE_CLASSES - 1);
		sample.threads = take(in);
		sample.calls = take(in);
		sample.time = take(in);
		for (int call = 0; call < PROFI_SAMPLED_CALLS; call++)
			sample.lengths[call] = take(in) - 1;
		if (require(in, sample.role != 0, -EBADMSG))
			require(in, profi_wait_samples_add(samples, &sample) == 0, -ENOMEM);
	}
}

static void take_header(struct unpacker *in)
{
	uint64_t magic = take(in);

	in->is_version_2 = magic == PROFI_PACK_MAGIC_2;
	require(in, magic == PROFI_PACK_MAGIC || in->is_version_2, -EBADMSG);
	in->row_metrics = take_up_to(in, MOST_METRICS);
	in->tree_metrics = take_up_to(in, (uint32_t)in->row_metrics);
	for (uint64_t i = 0; i < in->row_metrics; i++) {
		const char *key = take_text(in);
		bool in_place = i < PROFI_STORED_METRICS && strcmp(key, profi_metrics[i].key) == 0;

		in->metric_at[i] = in_place ? (enum profi_metric_id)i : profi_metric_of(key);
		in->has_wall |= in->metric_at[i] == PROFI_WALL;
	}
}

static void take_new_string(struct unpacker *in)
{
	uint32_t expected = in->profile->strings.table.count;
	uint32_t id = profi_strings_get(&in->profile->strings, take_text(in));

	require(in, id != PROFI_NONE, -ENOMEM);
	require(in, id == expected, -EBADMSG);
}

static void take_row(struct unpacker *in)
{
	struct profi_row *row;
	uint32_t key[3];

	key[0] = take_string(in);
	key[1] = take_optional_string(in);
	key[2] = take_up_to(in, PROFI_ROW_OUTSIDE);
	require(in, (key[2] == PROFI_ROW_EVENT) == (key[1] != PROFI_NONE), -EBADMSG);
	row = add_item(in, &in->profile->rows, sizeof *row, key);
	if (!row)
		return;
	row->class_name = take_optional_string(in);
	row->flags = take_up_to(in, UINT32_MAX);
	take_values(in, in->row_metrics, row->values, PROFI_STORED_METRICS);
	if (!in->has_wall && row->kind != PROFI_ROW_OUTSIDE)
		profi_stand_in_for_wall(row->values, &row->flags);
	take_histogram(in, &row->durations_ns);
	row->course = take_course(in);
	row->spread = take_spread(in);
}

static void take_path(struct unpacker *in)
{
	struct profi_table *paths = &in->profile->paths;
	struct profi_path *path;
	uint32_t key[3];

	key[0] = take_string(in);
	key[1] = take_string(in);
	key[2] = take_id(in, paths->count);
	require(in,
		key[2] == PROFI_NONE || ((struct profi_path *)paths->items)[key[2]].stage == key[0],
		-EBADMSG);
	path = add_item(in, paths, sizeof *path, key);
	if (!path)
		return;
	path->flags = take_up_to(in, UINT32_MAX);
	take_values(in, in->tree_metrics, path->values, PROFI_TREE_METRICS);
	if (!in->has_wall)
		profi_stand_in_for_wall(path->values, &path->flags);
	path->spread = take_spread(in);
	take_samples(in, &path->samples);
}

static void take_problem(struct unpacker *in)
{
	struct profi_problem *problem;
	uint32_t key[3] = {0};

	key[0] = take_string(in);
	key[1] = take_string(in);
	problem = add_item(in, &in->profile->problems, sizeof *problem, key);
	if (!problem)
		return;
	problem->message = take_string(in);
	problem->count = take(in);
}

static void take_metadata(struct unpacker *in)
{
	const uint32_t key[3] = {take_string(in)};
	struct profi_metadata *entry = add_item(in, &in->profile->metadata, sizeof *entry, key);

	if (!entry)
		return;
	entry->value = take_string(in);
	entry->rank = take_up_to(in, PROFI_NONE - 1);
}

static void take_run(struct unpacker *in)
{
	struct profi_run *run;
	uint32_t id[3];

	for (int word = 0; word < 3; word++)
		id[word] = take_up_to(in, UINT32_MAX);
	run = add_item(in, &in->profile->runs, sizeof *run, id);
	if (!run)
		return;
	run->ranks = take(in);
	run->threads = take(in);
	run->elapsed_ns = take(in);
	run->paused_ns = take(in);
	run->overhead_ns = take(in);
	if (in->is_version_2)
		return;
	run->job_ranks = take(in);
	run->start_date_ns = take(in);
	run->end_date_ns = take(in);
	run->pid = take_up_to(in, UINT32_MAX);
	run->is_forked = take_up_to(in, 1);
}

static void take_program(struct unpacker *in)
{
	struct profi_program *program;
	uint32_t key[3] = {0};

	key[0] = take_string(in);
	key[1] = take_up_to(in, UINT32_MAX);
	program = add_item(in, &in->profile->programs, sizeof *program, key);
	if (!program)
		return;
	program->name = take_string(in);
	for (uint64_t left = take(in); left && !in->error; left--) {
		struct profi_rank_range range;

		range.first = take_up_to(in, PROFI_NONE - 1);
		range.last = take_up_to(in, PROFI_NONE - 1);
		if (require(in, range.first <= range.last, -EBADMSG))
			require(in, profi_program_add_ranks(program, range) == 0, -ENOMEM);
	}
}

static void take_peer(struct unpacker *in)
{
	struct profi_peer *peer;
	uint32_t key[3] = {0};

	key[0] = take_id(in, UINT32_MAX);
	key[1] = take_id(in, UINT32_MAX);
	require(in, (key[0] == PROFI_NONE) == (key[1] == PROFI_NONE), -EBADMSG);
	peer = add_item(in, &in->profile->peers, sizeof *peer, key);
	if (!peer)
		return;
	peer->messages = take(in);
	peer->bytes = take(in);
}

static void take_counter_name(struct unpacker *in)
{
	const uint32_t key[3] = {take_string(in)};

	add_item(in, &in->profile->counter_names, sizeof(struct profi_counter_name), key);
}

static void take_counter(struct unpacker *in)
{
	struct profi_counter *counter;
	uint32_t key[3];

	for (int word = 0; word < 3; word++)
		key[word] = take_string(in);
	counter = add_item(in, &in->profile->counters, sizeof *counter, key);
	if (!counter)
		return;
	counter->sum.value = take(in);
	counter->sum.calls = take(in);
}

static void take_peak(struct unpacker *in)
{
	const uint32_t key[3] = {take_string(in)};
	struct profi_peak *peak = add_item(in, &in->profile->peaks, sizeof *peak, key);

	if (peak)
		peak->bytes = take(in);
}

static void take_spot(struct unpacker *in, enum profi_spot_kind kind)
{
	struct profi_named_spot named;
	struct profi_spot spot;

	spot.stage = take_string(in);
	spot.event = take_optional_string(in);
	spot.function = take_optional_string(in);
	spot.library = take_optional_string(in);
	spot.file = take_optional_string(in);
#define TAKE_FIGURE(name) spot.figures.name = take(in);
	PROFI_SPOT_FIGURES(TAKE_FIGURE)
	if (in->error)
		return;
	named = profi_spot_named(in->profile, &spot);
	require(in, profi_profile_add_spot(in->profile, kind, &named, false) == 0, -ENOMEM);
}

static double take_real(struct unpacker *in)
{
	return (union profi_value){.count = __builtin_bswap64(take(in))}.real;
}

/* Named counts the tracks of each kind that have a name. */
static void take_track(struct unpacker *in, struct profi_series *series, uint32_t *named)
{
	struct profi_track *track;
	uint32_t key[3] = {0};

	key[0] = take_up_to(in, PROFI_TRACK_KINDS - 1);
	key[1] = take_optional_string(in);
	require(in,
		key[1] == PROFI_NONE || (profi_track_kind_has_names(key[0]) &&
					 ++named[key[0]] <= PROFI_MAX_NAMED_TRACKS),
		-EBADMSG);
	track = add_item(in, &series->tracks, sizeof *track, key);
	if (!track)
		return;
	track->peak = take_real(in);
	for (uint32_t bin = 0; bin < profi_axis_bins(&series->axis); bin++) {
		track->bins[bin].sum = take_real(in);
		track->bins[bin].ns = take(in);
	}
}

static void take_series(struct unpacker *in)
{
	uint32_t id[3], named[PROFI_TRACK_KINDS] = {0};
	struct profi_series *series;
	struct profi_axis axis;

	for (int word = 0; word < 3; word++)
		id[word] = take_up_to(in, UINT32_MAX);
	axis.shift = take_up_to(in, PROFI_MAX_SHIFT);
	axis.first_ns = take(in);
	axis.last_ns = take(in);
	require(in, axis.last_ns <= (uint64_t)PROFI_MAX_BINS << axis.shift, -EBADMSG);
	series = add_item(in, &in->profile->series, sizeof *series, id);
	if (!series)
		return;
	series->axis = axis;
	series->samples = take(in);
	require(in, profi_samples_are_valid(series->samples, &axis), -EBADMSG);
	for (uint64_t left = take(in); left && !in->error; left--)
		take_track(in, series, named);
}

int profi_profile_unpack(struct profi_profile *profile, const void *data, size_t size)
{
	static void (*const sections[])(struct unpacker *) = {
		take_new_string, take_row,  take_path,  take_problem,
		take_metadata,   take_run,  take_peer,  take_counter_name,
		take_counter,    take_peak, take_series};
	struct unpacker in = {.at = data, .profile = profile};

	if (!size)
		return -EBADMSG;
	in.end = in.at + size;
	take_header(&in);
	for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
		for (uint64_t left = take(&in); left && !in.error; left--)
			sections[i](&in);
	take_histogram(&in, &profile->message_bytes);
	for (uint64_t left = in.is_version_2 ? 0 : take(&in); left && !in.error; left--)
		take_program(&in);
	profile->spread = take_spread(&in);
	for (enum profi_spot_kind kind = 0; kind < PROFI_SPOT_KINDS; kind++)
		for (uint32_t left = take_length(&in, UINT32_MAX); left && !in.error; left--)
			take_spot(&in, kind);
	if (!require(&in, in.at == in.end, -EBADMSG))
		profi_profile_free(profile);
	return in.error;
}
