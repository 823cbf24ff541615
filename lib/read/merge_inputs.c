/* SPDX-License-Identifier: MIT */
/* A run is put together from its ranks before it meets other runs. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "profile/pack.h"
#include "read/input.h"
#include "read/ranges.h"

enum {
	MANY_INPUTS = 50,
	MOST_THREADS = 8,
};

/* What one input holds of one run. */
struct piece {
	uint32_t run_id[3];
	uint64_t first_rank, last_rank;
	const char *path;
	void *packed; /* the whole input, kept by the piece of its least run only */
	size_t size;
};

struct pieces {
	struct piece *items;
	size_t count;
};

/* Parsing is nearly all of the work, so threads share it. */
struct reading {
	const struct profi_read_options *options;
	char *const *paths;
	size_t count;
	atomic_size_t next;
	atomic_size_t done;
	bool *is_read; /* by input */
	pthread_mutex_t lock;
	struct pieces all; /* needs the lock, as does the error */
	int error;
};

/* A profile does not list its ranks. They reach at least from the first to the last it names. */
static void find_ranks(struct piece *piece, const struct profi_profile *profile)
{
	uint64_t first = UINT64_MAX, last = 0;
	union profi_value rank;

	PROFI_EACH_ITEM (const struct profi_metadata, entry, profile->metadata)
		first = profi_min(first, entry->rank);
	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows) {
		if (profi_row_value(row, PROFI_SLOWEST_RANK, &rank)) {
			first = profi_min(first, rank.count);
			last = profi_max(last, rank.count);
		}
	}
	piece->first_rank = first == UINT64_MAX ? 0 : first;
	piece->last_rank = profi_max(
		last, piece->first_rank + profi_max(profi_profile_summary(profile).ranks, 1) - 1);
}

/* Packed, a thousand inputs take little memory. */
static int add_pieces(struct pieces *all, const struct profi_profile *profile, const char *path)
{
	const struct profi_run *runs = profile->runs.items, least = profi_profile_summary(profile);
	struct piece *items =
		reallocarray(all->items, all->count + profile->runs.count, sizeof *items);
	int error = 0;

	if (!items)
		return -ENOMEM;
	all->items = items;
	for (uint32_t i = 0; i < profile->runs.count && !error; i++) {
		struct piece *piece = &items[all->count++];

		*piece = (struct piece){.last_rank = UINT64_MAX, .path = path};
		memcpy(piece->run_id, runs[i].id, sizeof piece->run_id);
		if (profile->runs.count == 1)
			find_ranks(piece, profile);
		if (memcmp(runs[i].id, least.id, sizeof least.id) == 0)
			error = profi_profile_pack(profile, &piece->packed, &piece->size);
	}
	return error;
}

static void keep_input(struct reading *reading, size_t i, struct profi_profile *profile)
{
	pthread_mutex_lock(&reading->lock);
	if (!reading->error)
		reading->error = add_pieces(&reading->all, profile, reading->paths[i]);
	pthread_mutex_unlock(&reading->lock);
	reading->is_read[i] = true;
	reading->done++;
}

static void show_progress(const struct reading *reading)
{
	if (reading->count >= MANY_INPUTS)
		reading->options->show_progress(profi_phrase_of("read %zu of %zu inputs",
								(size_t)reading->done,
								reading->count)
							.text);
}

/* False once no input is left to try. */
static bool try_next(struct reading *reading)
{
	struct profi_profile profile = {0};
	size_t i = reading->next++;

	if (i < reading->count && profi_input_try(&profile, reading->paths[i]) &&
	    profile.runs.count)
		keep_input(reading, i, &profile);
	profi_profile_free(&profile);
	return i < reading->count;
}

static void *help(void *reading)
{
	while (try_next(reading))
		continue;
	return NULL;
}

static void try_all(struct reading *reading)
{
	pthread_t helpers[MOST_THREADS];
	size_t started = 0, wanted = 1;
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof cpus, &cpus) == 0)
		wanted = profi_min(profi_min((size_t)CPU_COUNT(&cpus), MOST_THREADS),
				   reading->count);
	while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, help, reading))
		started++;
	while (try_next(reading))
		show_progress(reading);
	while (started)
		pthread_join(helpers[--started], NULL);
}

/* Folders, pipes, large files and bad ones, in their order, so that the messages are too. */
static bool read_the_rest(struct reading *reading)
{
	bool is_fine = true;

	for (size_t i = 0; i < reading->count && is_fine; i++) {
		struct profi_profile profile = {0};

		if (reading->is_read[i])
			continue;
		show_progress(reading);
		if (!profi_input_read(&profile, reading->paths[i], reading->options))
			return false;
		is_fine = profile.runs.count > 0;
		if (is_fine)
			keep_input(reading, i, &profile);
		else
			reading->options->complain("%s: it holds no run",
						   profi_show(reading->paths[i]).text);
		profi_profile_free(&profile);
	}
	return is_fine;
}

static int compare_runs(const struct piece *a, const struct piece *b)
{
	return memcmp(a->run_id, b->run_id, sizeof a->run_id);
}

static int by_run_and_rank(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;
	int order = compare_runs(a, b);

	if (!order)
		order = profi_compare(a->first_rank, b->first_rank);
	return order ? order : strcmp(a->path, b->path);
}

static bool are_distinct(const struct pieces *all, const struct profi_read_options *options)
{
	for (size_t i = 1; i < all->count; i++) {
		const struct piece *a = &all->items[i - 1], *b = &all->items[i];
		bool has_several_runs = a->last_rank == UINT64_MAX || b->last_rank == UINT64_MAX;

		if (compare_runs(a, b) || a->last_rank < b->first_rank)
			continue;
		if (strcmp(a->path, b->path) == 0)
			options->complain("%s: it is given twice", profi_show(a->path).text);
		else
			options->complain(
				"%s: it holds the same run as %s, %s; give only one of them",
				profi_show(b->path).text, profi_show(a->path).text,
				has_several_runs ? "and one has it merged with other runs"
						 : "and their ranks overlap");
		return false;
	}
	return true;
}

static int merge_piece(struct profi_profile *run, const struct piece *piece)
{
	struct profi_profile part = {0};
	int error = piece->packed ? profi_profile_unpack(&part, piece->packed, piece->size) : 0;

	return error ? error : profi_profile_absorb(run, &part);
}

/*
 * A profile does not say how large its job was, so only ranks below the last are missed. Those
 * below the first are no problem of the profile, since a later merge may still bring them.
 */
static int note_missing_ranks(struct profi_profile *run, const struct piece *pieces, size_t count,
			      const struct profi_read_options *options)
{
	struct profi_ranges missing = {0};
	struct profi_phrase message;
	uint64_t next = 0;

	if (count < 2 || profi_profile_has_problem(run, PROFI_RANK_MISSING))
		return 0;
	for (size_t i = 0; i < count; i++) {
		if (pieces[i].first_rank > next)
			profi_ranges_add(&missing, next, pieces[i].first_rank - 1);
		next = pieces[i].last_rank + 1;
	}
	if (!missing.count)
		return 0;
	message = profi_phrase_of("no input holds %s", profi_ranges_text(&missing, "rank").text);
	options->complain("warning: %s of the run of %s", message.text,
			  profi_show(pieces->path).text);
	if (missing.count == pieces->first_rank)
		return 0;
	return profi_profile_add_problem(run, PROFI_RANK_MISSING, "", message.text, missing.count);
}

static int append_run(struct profi_profile *profile, const struct piece *pieces, size_t count,
		      const struct profi_read_options *options)
{
	struct profi_profile run = {0};
	int error = 0;

	for (size_t i = 0; i < count && !error; i++)
		error = merge_piece(&run, &pieces[i]);
	if (!error)
		error = note_missing_ranks(&run, pieces, count, options);
	if (!error && run.runs.count)
		error = profi_profile_append(profile, &run);
	profi_profile_free(&run);
	return error;
}

/* In the sorted order, so that reals round one way whatever the order of the inputs. */
static bool merge_pieces(struct profi_profile *profile, const struct pieces *all,
			 const struct profi_read_options *options)
{
	int error = 0;

	for (size_t first = 0, end = 0; first < all->count && !error; first = end) {
		while (end < all->count && !compare_runs(&all->items[first], &all->items[end]))
			end++;
		error = append_run(profile, &all->items[first], end - first, options);
	}
	if (error) {
		options->complain("cannot merge the inputs: %s", strerror(-error));
		profi_profile_free(profile);
	}
	return !error;
}

static bool read_and_merge(struct profi_profile *profile, struct reading *reading)
{
	struct pieces *all = &reading->all;

	if (reading->is_read) {
		try_all(reading);
		if (!read_the_rest(reading))
			return false;
	}
	if (!all->count || reading->error) {
		reading->options->complain("there is not enough memory to read the inputs");
		return false;
	}
	show_progress(reading);
	qsort(all->items, all->count, sizeof *all->items, by_run_and_rank);
	return are_distinct(all, reading->options) && merge_pieces(profile, all, reading->options);
}

bool profi_inputs_merge(struct profi_profile *profile, char *const *paths, size_t count,
			const struct profi_read_options *options)
{
	struct reading reading = {.options = options,
				  .paths = paths,
				  .count = count,
				  .lock = PTHREAD_MUTEX_INITIALIZER};
	bool is_merged;

	if (count == 1)
		return profi_input_read(profile, paths[0], options);
	reading.is_read = calloc(count, sizeof *reading.is_read);
	is_merged = read_and_merge(profile, &reading);
	options->show_progress(NULL);
	for (size_t i = 0; i < reading.all.count; i++)
		free(reading.all.items[i].packed);
	free(reading.all.items);
	free(reading.is_read);
	return is_merged;
}
