/* SPDX-License-Identifier: MIT */
/* Jobs with known figures: each rank's profile is built by hand, and all merge as real ones do. */
#ifndef TESTS_REPORT_JOBS_H
#define TESTS_REPORT_JOBS_H

#include "profile/by_rank.h"
#include "profile/pack.h"
#include "report/words.h"

enum {
	STEPS = 20
};

/* One call. With a role it is MPI's. */
struct step {
	const char *stage, *parent, *name;
	double ms;
	enum profi_role role;
	uint64_t bytes;
};

/* The rank that is being built, and its clock. */
static struct profi_profile *building;
static uint64_t building_ns;

static inline void add_call_to(const char *stage, const char *name, uint32_t path, uint64_t ns,
			       bool is_mpi)
{
	struct profi_row *row = profi_profile_row(building, PROFI_ROW_EVENT, stage, name);
	union profi_value *values = ((struct profi_path *)building->paths.items)[path].values;
	union profi_value call[PROFI_STORED_METRICS] = {{0}};
	struct profi_course course = {0};

	call[PROFI_CALLS].count = 1;
	call[PROFI_TIME].count = call[PROFI_SELF].count = call[PROFI_MIN].count =
		call[PROFI_MAX].count = ns;
	call[PROFI_MPI_TIME].count = is_mpi ? ns : 0;
	profi_values_merge(row->values, call, PROFI_STORED_METRICS);
	profi_values_merge(values, call, PROFI_TREE_METRICS);
	profi_course_add(&course, building_ns, building_ns + ns,
			 (struct profi_course_bin){PROFI_CALL_PARTS, ns});
	assert_int_equal(profi_course_merge(&row->course, &course), 0);
	assert_int_equal(profi_histogram_add(&row->durations_ns, ns, 1), 0);
}

static inline uint32_t path_at(const char *stage, const char *name, uint32_t parent)
{
	const struct profi_path *path = profi_profile_path(building, stage, name, parent);

	assert_non_null(path);
	return (uint32_t)(path - (struct profi_path *)building->paths.items);
}

static inline void add_sample(struct profi_path *path, struct step step, uint64_t ns)
{
	struct profi_wait_sample sample = {step.role, profi_size_class(step.bytes), .calls = 1,
					   .time = ns};
	uint64_t earlier = 0;

	for (uint32_t i = 0; path->samples && i < path->samples->count; i++)
		if (path->samples->items[i].size_class == sample.size_class)
			earlier = path->samples->items[i].calls;
	sample.threads = !earlier;
	for (uint64_t i = 0; i < PROFI_SAMPLED_CALLS; i++)
		sample.lengths[i] = i == earlier ? ns : PROFI_NOT_SAMPLED;
	assert_int_equal(profi_wait_samples_add(&path->samples, &sample), 0);
}

static inline void add_traffic(union profi_value *values, struct step step)
{
	if (step.role == PROFI_ROLE_POLL)
		return;
	values[PROFI_MESSAGES_SENT].count += !!(step.role & PROFI_ROLE_SEND);
	values[PROFI_BYTES_SENT].count += step.role & PROFI_ROLE_SEND ? step.bytes : 0;
	values[PROFI_MESSAGES_RECEIVED].count += !!(step.role & PROFI_ROLE_RECEIVE);
	values[PROFI_COLLECTIVES].count += step.role == PROFI_ROLE_COLLECTIVE;
}

/* A parent is an event around just this call. */
#define CALL(...) add_step((struct step){.name = __VA_ARGS__})
static inline void add_step(struct step step)
{
	const char *stage = step.stage ? step.stage : "main";
	uint32_t parent = step.parent ? path_at(stage, step.parent, ROOT) : ROOT;
	uint32_t path = path_at(stage, step.name, parent);
	uint64_t ns = (uint64_t)(step.ms * 1e6 + 0.5);
	union profi_value *whole;

	add_call_to(stage, step.name, path, ns, step.role);
	if (step.parent) {
		add_call_to(stage, step.parent, parent, ns, step.role);
		add_traffic(values_of(building, PROFI_ROW_EVENT, stage, step.parent), step);
	}
	if (step.role) {
		profi_profile_row(building, PROFI_ROW_EVENT, stage, step.name)->class_name =
			profi_strings_get(&building->strings, "MPI");
		add_sample((struct profi_path *)building->paths.items + path, step, ns);
		add_traffic(values_of(building, PROFI_ROW_EVENT, stage, step.name), step);
	}
	whole = values_of(building, PROFI_ROW_STAGE, stage, NULL);
	whole[PROFI_TIME].count += ns;
	whole[PROFI_MPI_TIME].count += step.role ? ns : 0;
	add_traffic(whole, step);
	building_ns += ns;
}

static inline void unbracketed(double ms)
{
	union profi_value *whole = values_of(building, PROFI_ROW_STAGE, "main", NULL);

	whole[PROFI_TIME].count += (uint64_t)(ms * 1e6);
	whole[PROFI_SELF].count += (uint64_t)(ms * 1e6);
	building_ns += (uint64_t)(ms * 1e6);
}

typedef void (*program)(uint32_t rank, int step);

/* Ranks 0 and 1 are on host "a", 2 and 3 on "b", and so on. */
static inline struct profi_profile *rank_of(program run, uint32_t rank, uint32_t ranks, int steps)
{
	building = new_profile(0, 1);
	building_ns = 0;
	for (int step = 0; step < steps; step++)
		run(rank, step);
	((struct profi_run *)building->runs.items)->elapsed_ns = building_ns;
	((struct profi_run *)building->runs.items)->job_ranks = ranks;
	PROFI_EACH_ITEM (struct profi_row, row, building->rows) {
		profi_row_seal_thread(row);
		profi_row_seal_rank(row, rank);
	}
	PROFI_EACH_ITEM (struct profi_path, path, building->paths) {
		path->values[PROFI_THREADS].count = 1;
		profi_seal_wall(path->values, &path->flags);
	}
	assert_int_equal(profi_profile_add_metadata(building, "host",
						    format("%c", 'a' + rank / 2 % 26), rank),
			 0);
	assert_int_equal(profi_profile_seal_part(building, rank, ranks), 0);
	return building;
}

static inline struct profi_profile *job_of(program run, uint32_t ranks, int steps)
{
	struct profi_profile *job = keep(calloc(1, sizeof *job), release_profile);

	for (uint32_t rank = 0; rank < ranks; rank++) {
		struct profi_profile received = {0};
		size_t size;
		void *data;

		assert_int_equal(profi_profile_pack(rank_of(run, rank, ranks, steps), &data, &size),
				 0);
		assert_int_equal(profi_profile_unpack(&received, data, size), 0);
		assert_int_equal(profi_profile_absorb(job, &received), 0);
		free(data);
	}
	assert_int_equal(profi_profile_settle(job), 0);
	return job;
}

static inline json_t *json_of(const struct profi_profile *profile)
{
	return parse_profile(report_as(profile, "r.json"));
}

/* The ranks meet after each step's work, of which the longest takes so long. */
static inline void meet(double own_ms, double longest_ms)
{
	CALL("MPI_Allreduce", longest_ms - own_ms + 0.02, PROFI_ROLE_COLLECTIVE, 8);
}

#endif
