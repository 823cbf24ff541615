/* SPDX-License-Identifier: MIT */
/* Histories, each rank's times, and samples of MPI calls, from JSON. */
#include <stdlib.h>
#include <string.h>

#include "read/json/fields.h"

static uint64_t ns_at(struct profi_json_reader *in, const json_t *array, size_t i, const char *key)
{
	return profi_json_value(in, json_array_get(array, i), key, PROFI_UNIT_NS).count;
}

static uint32_t shift_of(struct profi_json_reader *in, uint64_t width, uint32_t most,
			 const char *key)
{
	bool is_fine = width && !(width & (width - 1)) && width >> most <= 1;

	return profi_require(in, is_fine, key, "is not a power of two that prof uses")
		       ? (uint32_t)__builtin_ctzll(width | UINT64_C(1) << most)
		       : 0;
}

struct profi_course *profi_json_read_course(struct profi_json_reader *in, const json_t *object)
{
	const json_t *history = profi_member_of_type(in, object, "history", JSON_OBJECT);
	const json_t *calls = profi_member_of_type(in, history, "calls", JSON_ARRAY);
	const json_t *times = profi_member_of_type(in, history, "time_s", JSON_ARRAY);
	size_t length = json_array_size(calls);
	struct profi_course *course;

	if (!history ||
	    !profi_require(in, length <= PROFI_COURSE_BINS && length == json_array_size(times),
			   "history", "has too many bins, or not a time for each"))
		return NULL;
	course = calloc(1, sizeof *course);
	if (!profi_require_memory(in, course != NULL) || !course)
		return course;
	course->shift =
		shift_of(in, profi_json_ns(in, history, "bin_s"), PROFI_COURSE_MOST_SHIFT, "bin_s");
	for (size_t i = 0; i < length; i++) {
		double count =
			profi_json_value(in, json_array_get(calls, i), "calls", PROFI_UNIT_REAL)
				.real;

		course->bins[i] = (struct profi_course_bin){
			profi_whole(count * PROFI_CALL_PARTS + 0.5), ns_at(in, times, i, "time_s")};
	}
	return course;
}

static struct profi_rank_bin read_bin(struct profi_json_reader *in, const json_t *object)
{
	uint64_t time_ns = profi_json_ns(in, object, "time_s");
	uint64_t work_ns = profi_json_ns(in, object, "outside_mpi_s");
	struct profi_rank_bin bin = {(uint32_t)profi_max(profi_json_rank(in, object, "ranks"), 1),
				     profi_json_rank(in, object, "rank"),
				     PROFI_NONE,
				     {time_ns, time_ns, time_ns},
				     {work_ns, work_ns, work_ns}};

	if (profi_member(object, "host"))
		bin.host = profi_strings_find(&in->profile->strings,
					      profi_json_name(in, object, "host"));
	if (bin.ranks == 1)
		return bin;
	bin.time.least_ns = profi_json_ns(in, object, "min_time_s");
	bin.time.most_ns = profi_json_ns(in, object, "max_time_s");
	bin.work.least_ns = profi_json_ns(in, object, "min_outside_mpi_s");
	bin.work.most_ns = profi_json_ns(in, object, "max_outside_mpi_s");
	return bin;
}

struct profi_spread *profi_json_read_spread(struct profi_json_reader *in, const json_t *object)
{
	const json_t *by_rank = profi_member_of_type(in, object, "by_rank", JSON_OBJECT);
	const json_t *bins = profi_member_of_type(in, by_rank, "bins", JSON_ARRAY);
	uint32_t shift, first = PROFI_NONE, last = 0;
	struct profi_spread *spread;

	if (!json_array_size(bins))
		return NULL;
	shift = shift_of(in, profi_json_count(in, by_rank, "bin_ranks"), PROFI_SPREAD_MOST_SHIFT,
			 "bin_ranks");
	for (size_t i = 0; i < json_array_size(bins); i++) {
		uint32_t bin = profi_json_rank(in, json_array_get(bins, i), "rank") >> shift;

		first = (uint32_t)profi_min(first, bin);
		last = (uint32_t)profi_max(last, bin);
	}
	if (!profi_require(in, last < PROFI_SPREAD_BINS, "by_rank",
			   "has a rank beyond its last bin"))
		return NULL;
	spread = profi_spread_new(shift, first, last - first + 1);
	profi_require_memory(in, spread != NULL);
	for (size_t i = 0; spread && i < json_array_size(bins); i++) {
		const struct profi_rank_bin bin = read_bin(in, json_array_get(bins, i));

		if (in->has_failed)
			break;
		spread->bins[(bin.busiest >> shift) - first] = bin;
	}
	return spread;
}

static void read_sample(struct profi_json_reader *in, const json_t *object,
			struct profi_wait_samples **samples)
{
	static const char *const roles[PROFI_ROLES] = {PROFI_ROLE_KEYS};
	const json_t *lengths = profi_member_of_type(in, object, "lengths_s", JSON_ARRAY);
	const char *role = profi_json_name(in, object, "role");
	struct profi_wait_sample sample = {.role = 1};

	/* A role of a later version is passed over, as an unknown key is. */
	while (strcmp(role, roles[sample.role]) != 0)
		if (++sample.role == PROFI_ROLES)
			return;
	sample.size_class = (uint32_t)profi_min(profi_json_count(in, object, "size_class"),
						PROFI_SIZE_CLASSES - 1);
	sample.threads = profi_json_count(in, object, "threads");
	sample.calls = profi_json_count(in, object, "calls");
	sample.time = profi_json_ns(in, object, "time_s");
	for (size_t i = 0; i < PROFI_SAMPLED_CALLS; i++)
		sample.lengths[i] =
			i < json_array_size(lengths) && !json_is_null(json_array_get(lengths, i))
				? ns_at(in, lengths, i, "lengths_s")
				: PROFI_NOT_SAMPLED;
	profi_require_memory(in, profi_wait_samples_add(samples, &sample) == 0);
}

struct profi_wait_samples *profi_json_read_samples(struct profi_json_reader *in,
						   const json_t *object)
{
	const json_t *array = profi_member_of_type(in, object, "wait_samples", JSON_ARRAY);
	struct profi_wait_samples *samples = NULL;

	for (size_t i = 0; i < json_array_size(array) && !in->has_failed; i++)
		read_sample(in, json_array_get(array, i), &samples);
	return samples;
}
