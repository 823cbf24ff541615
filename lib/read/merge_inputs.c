/* SPDX-License-Identifier: MIT */
/* A run is put together from its ranks before it meets other runs. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "read/folder.h"
#include "read/input.h"
#include "read/join_run.h"

enum {
	MANY_INPUTS = 50,
	MOST_THREADS = 8,
};

/* Parsing is nearly all of the work, so threads share it. */
struct reading {
	const struct profi_read_options *options;
	const struct profi_listed_input *inputs;
	size_t count;
	atomic_size_t next;
	atomic_size_t done;
	bool *is_read; /* by input */
	pthread_mutex_t lock;
	struct profi_pieces all; /* needs the lock, as does the error */
	int error;
};

static void keep_input(struct reading *reading, size_t i, struct profi_profile *profile)
{
	pthread_mutex_lock(&reading->lock);
	if (!reading->error)
		reading->error = profi_pieces_add(&reading->all, profile, &reading->inputs[i]);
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

	if (i < reading->count && profi_input_try(&profile, reading->inputs[i].path) &&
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
		if (!profi_input_read(&profile, reading->inputs[i].path, reading->options))
			return false;
		is_fine = profile.runs.count > 0;
		if (is_fine)
			keep_input(reading, i, &profile);
		else
			reading->options->complain("%s: it holds no run",
						   profi_show(reading->inputs[i].path).text);
		profi_profile_free(&profile);
	}
	return is_fine;
}

/* In the sorted order, so that reals round one way whatever the order of the inputs. */
static bool join_runs(const struct reading *reading, profi_run_taker take, void *taker)
{
	const struct profi_pieces *all = &reading->all;
	int error = 0;

	for (size_t first = 0, count; first < all->count && !error; first += count) {
		struct profi_profile run = {0};

		count = profi_pieces_of_run(&all->items[first], all->count - first);
		error = profi_join_run(&run, &all->items[first], count, reading->options);
		if (!error && run.runs.count)
			error = take(taker, &run);
		profi_profile_free(&run);
	}
	if (error)
		reading->options->complain("cannot merge the inputs: %s", strerror(-error));
	return !error;
}

static bool read_all(struct reading *reading)
{
	if (reading->is_read) {
		try_all(reading);
		if (!read_the_rest(reading))
			return false;
	}
	if (!reading->all.count || reading->error) {
		reading->options->complain("there is not enough memory to read the inputs");
		return false;
	}
	show_progress(reading);
	profi_pieces_drop_copies(&reading->all);
	return profi_pieces_sort(&reading->all, reading->options);
}

/* It may be large, and needs no packing. */
static bool read_alone(const char *path, const struct profi_read_options *options,
		       profi_run_taker take, void *taker)
{
	struct profi_profile profile = {0};
	int error;

	if (!profi_input_read(&profile, path, options))
		return false;
	error = profi_note_missing_ranks(&profile, path, options);
	if (!error)
		error = take(taker, &profile);
	if (error)
		options->complain("%s: %s", profi_show(path).text, strerror(-error));
	profi_profile_free(&profile);
	return !error;
}

static bool read_listed(const struct profi_input_list *list,
			const struct profi_read_options *options, profi_run_taker take, void *taker)
{
	struct reading reading = {.options = options,
				  .inputs = list->items,
				  .count = list->count,
				  .lock = PTHREAD_MUTEX_INITIALIZER};
	bool is_done;

	if (list->count <= 1)
		return list->count && read_alone(list->items->path, options, take, taker);
	reading.is_read = calloc(list->count, sizeof *reading.is_read);
	is_done = read_all(&reading) && join_runs(&reading, take, taker);
	options->show_progress(NULL);
	profi_pieces_free(&reading.all);
	free(reading.is_read);
	return is_done;
}

static bool read_paths(char *const *paths, size_t count, bool prefers_live,
		       const struct profi_read_options *options, profi_run_taker take, void *taker)
{
	struct profi_input_list list = {0};
	bool is_done = true;

	for (size_t i = 0; is_done && i < count; i++)
		is_done = profi_input_list_add(&list, &(struct profi_source){paths[i], options},
					       prefers_live);
	is_done = is_done && read_listed(&list, options, take, taker);
	profi_input_list_free(&list);
	return is_done;
}

bool profi_inputs_each_run(char *const *paths, size_t count,
			   const struct profi_read_options *options, profi_run_taker take,
			   void *taker)
{
	return read_paths(paths, count, false, options, take, taker);
}

static int append_run(void *taker, struct profi_profile *run)
{
	struct profi_profile *profile = taker;

	if (profile->runs.count)
		return profi_profile_append(profile, run);
	*profile = *run;
	*run = (struct profi_profile){0};
	return 0;
}

bool profi_inputs_merge(struct profi_profile *profile, char *const *paths, size_t count,
			const struct profi_read_options *options)
{
	if (read_paths(paths, count, true, options, append_run, profile))
		return true;
	profi_profile_free(profile);
	*profile = (struct profi_profile){0};
	return false;
}
