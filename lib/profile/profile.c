/* SPDX-License-Identifier: MIT */
/* Building a profile, and looking things up in it. */
#include "profile/profile.h"

#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "profile/track.h"

#define BETWEEN_MESSAGES "; "

enum {
	MOST_MESSAGES = 4
};

bool profi_profile_intern(struct profi_profile *profile, const char *text, uint32_t *id)
{
	*id = text ? profi_strings_get(&profile->strings, text) : PROFI_NONE;
	return !text || *id != PROFI_NONE;
}

struct profi_row *profi_profile_row(struct profi_profile *profile, enum profi_row_kind kind,
				    const char *stage, const char *name)
{
	uint32_t key[3] = {0, 0, kind};
	uint32_t before = profile->rows.count;
	struct profi_row *row;

	if (!profi_profile_intern(profile, stage, &key[0]) ||
	    !profi_profile_intern(profile, name, &key[1]))
		return NULL;
	row = profi_table_get(&profile->rows, sizeof *row, key);
	if (profile->rows.count != before)
		row->class_name = PROFI_NONE;
	return row;
}

struct profi_path *profi_profile_path(struct profi_profile *profile, const char *stage,
				      const char *name, uint32_t parent)
{
	uint32_t key[3] = {0, 0, parent};

	if (!profi_profile_intern(profile, stage, &key[0]) ||
	    !profi_profile_intern(profile, name, &key[1]))
		return NULL;
	return profi_table_get(&profile->paths, sizeof(struct profi_path), key);
}

struct profi_run *profi_profile_run(struct profi_profile *profile, const uint32_t id[3])
{
	return profi_table_get(&profile->runs, sizeof(struct profi_run), id);
}

/* Here and below, the lesser text wins a tie, so that the order of a merge does not matter. */
static size_t first_length(const char *list)
{
	const char *end = strstr(list, BETWEEN_MESSAGES);

	return end ? (size_t)(end - list) : strlen(list);
}

static const char *after_first(const char *list)
{
	size_t length = first_length(list);

	return list + length + (list[length] ? strlen(BETWEEN_MESSAGES) : 0);
}

/* Threads that are in one event may wait for different things. Both lists are in order. */
static bool list_messages(struct profi_profile *profile, uint32_t *id, const char *b)
{
	const char *a = profi_text(profile, *id);
	char *list = profi_malloc(strlen(a) + strlen(b) + sizeof BETWEEN_MESSAGES), *end = list;
	bool is_done;

	for (int i = 0; list && i < MOST_MESSAGES && (*a || *b); i++) {
		const char **first = !*b || (*a && strcmp(a, b) <= 0) ? &a : &b;

		end = mempcpy(stpcpy(end, i ? BETWEEN_MESSAGES : ""), *first, first_length(*first));
		*first = after_first(*first);
	}
	if (list)
		*end = '\0';
	is_done = list && profi_profile_intern(profile, list, id);
	profi_free(list);
	return is_done;
}

int profi_profile_add_problem(struct profi_profile *profile, const char *kind, const char *name,
			      const char *message, uint64_t count)
{
	uint32_t key[3] = {0}, message_id;
	uint32_t before = profile->problems.count;
	struct profi_problem *problem;

	if (!profi_profile_intern(profile, kind, &key[0]) ||
	    !profi_profile_intern(profile, name, &key[1]) ||
	    !profi_profile_intern(profile, message, &message_id))
		return -ENOMEM;
	problem = profi_table_get(&profile->problems, sizeof *problem, key);
	if (!problem)
		return -ENOMEM;
	problem->count += count;
	if (profile->problems.count == before && *name && strcmp(kind, PROFI_UNFINISHED) == 0)
		return list_messages(profile, &problem->message, message) ? 0 : -ENOMEM;
	if (profile->problems.count != before ||
	    strcmp(message, profi_text(profile, problem->message)) < 0)
		problem->message = message_id;
	return 0;
}

int profi_profile_add_metadata(struct profi_profile *profile, const char *key, const char *value,
			       uint32_t rank)
{
	uint32_t table_key[3] = {0}, value_id;
	struct profi_metadata *entry;

	if (!profi_profile_intern(profile, key, &table_key[0]))
		return -ENOMEM;
	/* Only a value that stays is copied, so the host names of all ranks do not pile up. */
	entry = profi_table_find(&profile->metadata, sizeof *entry, table_key);
	if (entry &&
	    (entry->rank < rank ||
	     (entry->rank == rank && strcmp(profi_text(profile, entry->value), value) <= 0)))
		return 0;
	if (!profi_profile_intern(profile, value, &value_id))
		return -ENOMEM;
	entry = profi_table_get(&profile->metadata, sizeof *entry, table_key);
	if (!entry)
		return -ENOMEM;
	entry->value = value_id;
	entry->rank = rank;
	return 0;
}

int profi_profile_add_peak(struct profi_profile *profile, const char *name, uint64_t bytes)
{
	uint32_t key[3] = {0};
	struct profi_peak *peak = profi_profile_intern(profile, name, &key[0])
					  ? profi_table_get(&profile->peaks, sizeof *peak, key)
					  : NULL;

	if (!peak)
		return -ENOMEM;
	peak->bytes = profi_max(peak->bytes, bytes);
	return 0;
}

void profi_profile_free_series(struct profi_profile *profile)
{
	PROFI_EACH_ITEM (struct profi_series, series, profile->series)
		profi_table_free(&series->tracks);
	profi_table_free(&profile->series);
}

void profi_programs_free(struct profi_table *programs)
{
	PROFI_EACH_ITEM (struct profi_program, program, *programs)
		profi_free(program->ranges);
	profi_table_free(programs);
}

bool profi_is_mpi_call(const struct profi_profile *profile, const struct profi_row *row)
{
	const char *class_name = profi_text(profile, row->class_name);

	return class_name && strcmp(class_name, "MPI") == 0;
}

bool profi_profile_has_own_events(const struct profi_profile *profile)
{
	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows) {
		const char *name = profi_text(profile, row->name);

		if (name && row->values[PROFI_CALLS].count && !profi_is_mpi_call(profile, row) &&
		    strncmp(name, "omp ", strlen("omp ")) != 0 &&
		    strncmp(name, "acc ", strlen("acc ")) != 0)
			return true;
	}
	return false;
}

void profi_path_free(struct profi_path *path)
{
	profi_free(path->spread);
	profi_free(path->samples);
	path->spread = NULL;
	path->samples = NULL;
}

void profi_profile_free(struct profi_profile *profile)
{
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		profi_path_free(path);
	profi_free(profile->spread);
	profile->spread = NULL;
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows)
		profi_row_free(row);
	profi_strings_free(&profile->strings);
	profi_table_free(&profile->rows);
	profi_table_free(&profile->paths);
	profi_table_free(&profile->problems);
	profi_table_free(&profile->metadata);
	profi_table_free(&profile->runs);
	profi_table_free(&profile->peers);
	profi_table_free(&profile->peaks);
	profi_table_free(&profile->counter_names);
	profi_table_free(&profile->counters);
	profi_table_free(&profile->hot_spots);
	profi_table_free(&profile->callers);
	profi_profile_free_series(profile);
	profi_programs_free(&profile->programs);
	profi_histogram_free(&profile->message_bytes);
}

const struct profi_row *profi_profile_find_row(const struct profi_profile *profile,
					       enum profi_row_kind kind, const char *stage,
					       const char *name)
{
	uint32_t key[3] = {profi_strings_find(&profile->strings, stage),
			   name ? profi_strings_find(&profile->strings, name) : PROFI_NONE, kind};

	if (name && key[1] == PROFI_NONE)
		return NULL;
	return profi_table_find(&profile->rows, sizeof(struct profi_row), key);
}

const char *profi_profile_find_metadata(const struct profi_profile *profile, const char *key)
{
	uint32_t table_key[3] = {profi_strings_find(&profile->strings, key)};
	const struct profi_metadata *entry =
		profi_table_find(&profile->metadata, sizeof *entry, table_key);

	return entry ? profi_text(profile, entry->value) : NULL;
}

bool profi_profile_has_problem(const struct profi_profile *profile, const char *kind_text)
{
	uint32_t kind = profi_strings_find(&profile->strings, kind_text);

	PROFI_EACH_ITEM (const struct profi_problem, problem, profile->problems)
		if (problem->kind == kind)
			return true;
	return false;
}

static bool id_is_less(const uint32_t a[3], const uint32_t b[3])
{
	int i = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;

	return a[i] < b[i];
}

struct profi_run profi_profile_summary(const struct profi_profile *profile)
{
	const struct profi_run *runs = profile->runs.items;
	struct profi_run all = {0};

	if (profile->runs.count == 1)
		return *runs;
	for (uint32_t i = 0; i < profile->runs.count; i++) {
		if (i == 0 || id_is_less(runs[i].id, all.id))
			memcpy(all.id, runs[i].id, sizeof all.id);
		all.ranks = profi_max(all.ranks, runs[i].ranks);
		all.threads = profi_max(all.threads, runs[i].threads);
		all.elapsed_ns += runs[i].elapsed_ns;
		all.paused_ns += runs[i].paused_ns;
		all.overhead_ns += runs[i].overhead_ns;
	}
	return all;
}

struct profi_run profi_profile_smallest(const struct profi_profile *profile)
{
	struct profi_run least = profi_profile_summary(profile);

	PROFI_EACH_ITEM (const struct profi_run, run, profile->runs) {
		least.ranks = profi_min(least.ranks, run->ranks);
		least.threads = profi_min(least.threads, run->threads);
	}
	return least;
}

int profi_profile_join_runs(struct profi_profile *profile, const uint32_t id[3])
{
	struct profi_run figures = profi_profile_summary(profile), *run;

	memcpy(figures.id, id, sizeof figures.id);
	profi_table_free(&profile->runs);
	run = profi_profile_run(profile, figures.id);
	if (run)
		*run = figures;
	return run ? 0 : -ENOMEM;
}
