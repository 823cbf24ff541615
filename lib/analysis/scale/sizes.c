/* SPDX-License-Identifier: MIT */
/* Which runs are repeats of one size, and which size is another's baseline. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/scale/accounts.h"
#include "analysis/scale/scale.h"

enum {
	VALUE_COLUMNS = 32,
};

int profi_scale_take_run(void *study, struct profi_profile *run)
{
	struct profi_scale *scale = study;
	struct profi_scale_run *runs = realloc(scale->runs, (scale->run_count + 1) * sizeof *runs);

	if (!runs)
		return -ENOMEM;
	scale->runs = runs;
	runs[scale->run_count++] = (struct profi_scale_run){.profile = *run};
	*run = (struct profi_profile){0};
	return 0;
}

static void warn(struct profi_scale *scale, struct profi_phrase warning)
{
	if (scale->warning_count < PROFI_SCALE_MOST_WARNINGS)
		scale->warnings[scale->warning_count++] = warning;
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* By the widest event or team, since a main thread that only waits for workers is no processor. */
static uint64_t threads_of(const struct profi_profile *run)
{
	const struct profi_run summary = profi_profile_summary(run);
	const char *at_once = profi_profile_find_metadata(run, "threads_at_once");
	uint64_t all = at_once ? strtoull(at_once, NULL, 10)
			       : profi_rounded_ratio(summary.threads, summary.ranks);
	uint64_t widest = 1;

	PROFI_EACH_ITEM (const struct profi_row, row, run->rows) {
		widest =
			profi_max(widest, profi_rounded_ratio(row->values[PROFI_TEAM_THREADS].count,
							      row->values[PROFI_TEAM_TIME].count));
		if (row->kind == PROFI_ROW_EVENT)
			widest = profi_max(widest, profi_scale_width(run, row));
	}
	return widest == 1 && all > 2 ? all : widest;
}

/* 0 if it is not set. */
static uint64_t setting_of(const struct profi_scale_run *run, const char *key)
{
	const char *value = profi_profile_find_metadata(&run->profile, key);

	return value ? strtoul(value, NULL, 10) % UINT32_MAX : 0;
}

static bool tells_threads(const struct profi_scale *scale, const char *key)
{
	bool varies = false;

	for (size_t i = 0; i < scale->run_count; i++) {
		if (scale->runs[i].place.threads > 1 || !setting_of(&scale->runs[i], key))
			return false;
		varies |= setting_of(&scale->runs[i], key) != setting_of(scale->runs, key);
	}
	return varies;
}

/* Threads that record nothing, as those of a BLAS library, show only in the settings. */
static void take_threads_from_settings(struct profi_scale *scale)
{
	/* A library goes by its own before OpenMP's. */
	static const char *const keys[] = {"MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS",
					   "OMP_NUM_THREADS"};

	for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
		if (!tells_threads(scale, keys[i]))
			continue;
		for (size_t j = 0; j < scale->run_count; j++)
			scale->runs[j].place.threads = setting_of(&scale->runs[j], keys[i]);
		warn(scale,
		     profi_phrase_of("prof saw one thread to a rank, so the threads are those "
				     "of %s",
				     keys[i]));
		return;
	}
}

static double number_of(const char *value)
{
	char *end;
	double number = value ? strtod(value, &end) : (double)NAN;

	return value && end != value && !*end && isfinite(number) ? number : (double)NAN;
}

static bool is_unfinished(const struct profi_scale_run *run)
{
	return profi_profile_has_problem(&run->profile, PROFI_UNFINISHED);
}

static bool lacks_ranks(const struct profi_scale_run *run)
{
	return profi_profile_has_problem(&run->profile, PROFI_RANK_MISSING);
}

static bool lacks_value(const struct profi_scale_run *run)
{
	return !run->place.value;
}

/* The reader does not tell which file a run came from, but its id can be searched for. */
static struct profi_phrase title_of(const struct profi_scale_run *run)
{
	return profi_phrase_of("id %08" PRIx32 "..., %" PRIu64 " rank%s",
			       profi_profile_summary(&run->profile).id[0], run->place.ranks,
			       plural(run->place.ranks));
}

static void leave_out(struct profi_scale *scale, bool (*is_unfit)(const struct profi_scale_run *),
		      const char *reason)
{
	struct profi_phrase first = {""};
	size_t kept = 0, count = scale->run_count;

	for (size_t i = 0; i < count; i++) {
		if (!is_unfit(&scale->runs[i])) {
			scale->runs[kept++] = scale->runs[i];
			continue;
		}
		if (kept == i)
			first = title_of(&scale->runs[i]);
		profi_profile_free(&scale->runs[i].profile);
	}
	scale->run_count = kept;
	if (kept < count)
		warn(scale, profi_phrase_of("left out %zu run%s %s (%s%s)", count - kept,
					    plural(count - kept), reason, first.text,
					    count - kept > 1 ? ", and more" : ""));
}

static int compare_values(const struct profi_scale_place *a, const struct profi_scale_place *b)
{
	if (!isnan(a->number))
		return (a->number > b->number) - (a->number < b->number);
	return a->value && b->value ? strverscmp(a->value, b->value) : 0;
}

/* Of two layouts of as many processors, the one with fewer threads comes first. */
static int compare_layouts(const struct profi_scale_place *a, const struct profi_scale_place *b)
{
	int order = profi_compare(profi_scale_processors(a), profi_scale_processors(b));

	return order ? order : profi_compare(a->threads, b->threads);
}

static int by_value(const void *left, const void *right)
{
	const struct profi_scale_place *a = &((const struct profi_scale_run *)left)->place;
	const struct profi_scale_place *b = &((const struct profi_scale_run *)right)->place;
	int order = compare_values(a, b);

	return order ? order : compare_layouts(a, b);
}

static int by_layout(const void *left, const void *right)
{
	const struct profi_scale_place *a = left, *b = right; /* with which a size begins */
	int order = compare_layouts(a, b);

	return order ? order : compare_values(a, b);
}

static void group_runs(struct profi_scale *scale)
{
	bool are_numbers = true;

	scale->size_count = 0;
	for (size_t i = 0; i < scale->run_count; i++)
		are_numbers &= !isnan(scale->runs[i].place.number);
	for (size_t i = 0; !are_numbers && i < scale->run_count; i++)
		scale->runs[i].place.number = (double)NAN;
	qsort(scale->runs, scale->run_count, sizeof *scale->runs, by_value);
	for (size_t i = 0; i < scale->run_count; i++) {
		const struct profi_scale_run *run = &scale->runs[i];

		if (!i || by_value(run - 1, run))
			scale->sizes[scale->size_count++] =
				(struct profi_scale_size){.place = run->place, .runs = run};
		scale->sizes[scale->size_count - 1].run_count++;
	}
}

/* In strong scaling, each value that was run at several sizes is a problem of its own. */
static void choose_baselines(struct profi_scale *scale)
{
	struct profi_scale_size *sizes = scale->sizes, *last = &sizes[scale->size_count - 1];
	bool has_series = false;

	scale->has_ideal = scale->is_weak;
	for (size_t i = 1; i < scale->size_count; i++) {
		scale->has_ideal |= compare_layouts(&sizes[i].place, &sizes[0].place) != 0;
		has_series |=
			!scale->is_weak && !compare_values(&sizes[i].place, &sizes[i - 1].place);
	}
	if (!has_series)
		qsort(sizes, scale->size_count, sizeof *sizes, by_layout);
	/* The findings are about the last size, which so must have another to be compared with. */
	while (has_series && compare_values(&last->place, &last[-1].place)) {
		const struct profi_scale_size lone = *last;

		memmove(sizes + 1, sizes, (scale->size_count - 1) * sizeof *sizes);
		*sizes = lone;
	}
	for (size_t i = 1; has_series && i < scale->size_count; i++)
		sizes[i].baseline = compare_values(&sizes[i].place, &sizes[i - 1].place)
					    ? i
					    : sizes[i - 1].baseline;
}

/* Whether it is expected to differ between repeats. */
static bool is_incidental(const char *key)
{
	static const char *const prefixes[] = {
		"date", "pid",  "host", "threads_at_once", PROFI_PROCESSOR_WAIT, "SLURM_",
		"PBS_", "LSB_", "FLUX_"};

	for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
		if (strncmp(key, prefixes[i], strlen(prefixes[i])) == 0)
			return true;
	return false;
}

/* Or between sizes, as the settings of threads, binding and devices are. */
static bool goes_with_size(const char *key)
{
	static const char *const parts[] = {"OMP",      "_NUM_THREADS", "thread_cap",
					    "AFFINITY", "I_MPI_",       "_VISIBLE_DEVICES"};

	for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
		if (strstr(key, parts[i]))
			return true;
	return is_incidental(key);
}

/* A metadata key that tells one of some runs from the first, or NULL. The command says least. */
static const char *difference_from(const struct profi_scale_run *first_run,
				   const struct profi_scale_size *size,
				   bool (*is_expected)(const char *key))
{
	const struct profi_profile *first = &first_run->profile;
	const char *found = NULL;

	PROFI_EACH_ITEM (const struct profi_metadata, entry, first->metadata) {
		const char *key = profi_text(first, entry->key);

		for (size_t i = 0; i < size->run_count && !is_expected(key); i++) {
			const char *value =
				profi_profile_find_metadata(&size->runs[i].profile, key);

			if (value && strcmp(value, profi_text(first, entry->value)) != 0 &&
			    (!found || strcmp(found, "command") == 0))
				found = key;
		}
	}
	return found;
}

static const char *difference_in(const struct profi_scale_size *size)
{
	return difference_from(size->runs, size, is_incidental);
}

/* A problem that grows would look like a serial part. */
static void warn_of_problems(struct profi_scale *scale)
{
	for (size_t i = 0; scale->has_ideal && !scale->is_weak && i < scale->size_count; i++) {
		const struct profi_scale_size *size = &scale->sizes[i];
		const char *key = size->baseline == i
					  ? NULL
					  : difference_from(scale->sizes[size->baseline].runs, size,
							    goes_with_size);

		if (key) {
			warn(scale, profi_phrase_of("the sizes count as one problem, but differ in "
						    "\"%.64s\"; give --weak if it grows with them",
						    profi_show(key).text));
			return;
		}
	}
}

static void warn_of_repeats(struct profi_scale *scale)
{
	for (size_t i = 0; i < scale->size_count; i++) {
		const char *key = difference_in(&scale->sizes[i]);

		if (key && !(scale->key && strcmp(key, scale->key) == 0)) {
			warn(scale,
			     profi_phrase_of("the runs at %s count as repeats, but differ in "
					     "\"%.64s\"; --by tells them apart",
					     profi_scale_size_title(scale, i).text,
					     profi_show(key).text));
			return;
		}
	}
}

/* Of the smallest size that has such runs, as it is usual for all larger ones to. */
static void warn_of_crowding(struct profi_scale *scale)
{
	for (size_t i = 0; i < scale->size_count; i++) {
		const struct profi_scale_size *size = &scale->sizes[i];
		size_t count = 0;

		for (size_t run = 0; run < size->run_count; run++)
			count += profi_profile_find_metadata(&size->runs[run].profile,
							     PROFI_PROCESSOR_WAIT) != NULL;
		if (count) {
			warn(scale,
			     profi_phrase_of("%zu run%s at %s waited for processors, which looks "
					     "like a serial part or a late rank; give each thread "
					     "a free core",
					     count, count > 1 ? "s" : "",
					     profi_scale_size_title(scale, i).text));
			return;
		}
	}
}

static struct profi_phrase why_too_few(const struct profi_scale *scale)
{
	const char *key = scale->size_count && !scale->key ? difference_in(scale->sizes) : NULL;
	struct profi_phrase why = {"no run is left"};

	if (scale->size_count)
		why = profi_phrase_of("there is only one size, %s, and scaling needs two",
				      profi_scale_size_title(scale, 0).text);
	for (size_t i = 0; i < scale->warning_count; i++)
		why = profi_phrase_of("%s; %s", why.text, scale->warnings[i].text);
	return key ? profi_phrase_of(
			     "%s; the runs differ in \"%.64s\", which --by can place them by",
			     why.text, profi_show(key).text)
		   : why;
}

static bool place_run(struct profi_scale *scale, struct profi_scale_run *run,
		      struct profi_phrase *why)
{
	const struct profi_run most = profi_profile_summary(&run->profile);
	const struct profi_run fewest = profi_profile_smallest(&run->profile);

	run->place.ranks = profi_max(most.ranks, 1);
	run->place.threads = threads_of(&run->profile);
	run->place.value =
		scale->key ? profi_profile_find_metadata(&run->profile, scale->key) : NULL;
	run->place.number = number_of(run->place.value);
	if (fewest.ranks == most.ranks && fewest.threads == most.threads)
		return true;
	*why = profi_phrase_of(
		"a profile blends runs of different sizes (%s); give their own files",
		title_of(run).text);
	return false;
}

bool profi_scale_place_runs(struct profi_scale *scale, struct profi_phrase *why)
{
	bool is_filtered = false, is_merged = false;

	for (size_t i = 0; i < scale->run_count; i++) {
		if (!place_run(scale, &scale->runs[i], why))
			return false;
		is_filtered |= profi_profile_has_problem(&scale->runs[i].profile, "filtered");
		is_merged |= scale->runs[i].profile.runs.count > 1;
	}
	leave_out(scale, is_unfinished, "that did not finish");
	leave_out(scale, lacks_ranks, "with ranks missing");
	if (scale->key)
		leave_out(scale, lacks_value,
			  profi_phrase_of("without the metadata \"%.64s\"",
					  profi_show(scale->key).text)
				  .text);
	take_threads_from_settings(scale);
	scale->sizes = calloc(scale->run_count + 1, sizeof *scale->sizes);
	if (!scale->sizes) {
		*why = profi_phrase_of("%s", strerror(ENOMEM));
		return false;
	}
	group_runs(scale);
	if (scale->size_count < 2) {
		*why = why_too_few(scale);
		return false;
	}
	choose_baselines(scale);
	warn_of_crowding(scale);
	warn_of_repeats(scale);
	warn_of_problems(scale);
	if (is_filtered)
		warn(scale,
		     profi_phrase_of("the events that a filter took out of a profile count as "
				     "time outside events"));
	if (is_merged)
		warn(scale,
		     profi_phrase_of("runs that were merged into one profile count as one mean "
				     "run; give their own files to have their spread"));
	return true;
}

struct profi_phrase profi_scale_size_title(const struct profi_scale *scale, size_t size)
{
	const struct profi_scale_place *place = &scale->sizes[size].place;
	struct profi_phrase layout, key, value;
	bool has_ranks = false, has_threads = false, varies = scale->size_count == 1;

	for (size_t i = 0; i < scale->size_count; i++) {
		has_ranks |= scale->sizes[i].place.ranks > 1;
		has_threads |= scale->sizes[i].place.threads > 1;
		varies |= compare_layouts(&scale->sizes[i].place, place) != 0;
	}
	layout = profi_phrase_of("%" PRIu64 " rank%s", place->ranks, plural(place->ranks));
	if (has_threads)
		layout = profi_phrase_of("%s%s%" PRIu64 " thread%s", has_ranks ? layout.text : "",
					 has_ranks ? " x " : "", place->threads,
					 plural(place->threads));
	if (!scale->key)
		return layout;
	return profi_phrase_of(
		"%s=%s%s%s", profi_clip(key.text, sizeof key.text, scale->key, VALUE_COLUMNS),
		profi_clip(value.text, sizeof value.text, place->value, VALUE_COLUMNS),
		varies ? ", " : "", varies ? layout.text : "");
}
