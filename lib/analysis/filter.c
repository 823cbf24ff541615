/* SPDX-License-Identifier: MIT */
#include "analysis/filter.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/shares.h"
#include "profile/programs.h"
#include "profile/spots.h"

/* A name such as "a[i]" matches itself, though as a pattern it would not. */
static bool matches(const char *const *patterns, const char *name)
{
	if (!*patterns)
		return true;
	for (; *patterns; patterns++)
		if (strcmp(*patterns, name) == 0 || fnmatch(*patterns, name, 0) == 0)
			return true;
	return false;
}

static bool has_stage(const struct profi_profile *profile, const struct profi_filter *filter,
		      uint32_t id)
{
	const char *stage = profi_text(profile, id);

	return matches(filter->stages, stage) ||
	       matches(filter->stages, profi_stage_own_name(profile, stage));
}

static bool passes(const struct profi_profile *profile, const struct profi_filter *filter,
		   const struct profi_row *row, double least_ns)
{
	uint64_t device_ns =
		row->values[PROFI_DEVICE_TIME].count / profi_max(row->values[PROFI_RANKS].count, 1);

	return (double)profi_max(row->values[PROFI_WALL].count, device_ns) >= least_ns &&
	       has_stage(profile, filter, row->stage) &&
	       matches(filter->names, profi_text(profile, row->name));
}

static uint32_t count_events(const struct profi_profile *profile)
{
	uint32_t count = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		count += row->kind == PROFI_ROW_EVENT;
	return count;
}

/* The stage keeps the times of what goes, so that shares of all time stay what they were. */
static int filter_rows(struct profi_profile *profile, const struct profi_filter *filter)
{
	double least_ns = filter->least_share * (double)profi_profile_summary(profile).elapsed_ns;
	bool *goes = calloc((size_t)profile->rows.count + 1, sizeof *goes);
	uint32_t count = profile->rows.count, kept = 0;
	struct profi_row *rows;
	int error = goes ? 0 : -ENOMEM;

	for (uint32_t i = 0; i < count && !error; i++) {
		const struct profi_row row = ((struct profi_row *)profile->rows.items)[i];
		struct profi_row *stage;

		if (row.kind != PROFI_ROW_EVENT || passes(profile, filter, &row, least_ns))
			continue;
		goes[i] = true;
		stage = profi_profile_row(profile, PROFI_ROW_STAGE, profi_text(profile, row.stage),
					  NULL);
		if (!stage) {
			error = -ENOMEM;
			break;
		}
		stage->values[PROFI_FILTERED].count += row.values[PROFI_SELF].count;
		stage->values[PROFI_FILTERED_OVERLAP].count += profi_mpi_overlap_ns(profile, &row);
	}
	rows = profile->rows.items;
	for (uint32_t i = 0; i < profile->rows.count && !error; i++) {
		if (i < count && goes[i])
			profi_row_free(&rows[i]);
		else
			rows[kept++] = rows[i];
	}
	if (kept)
		profi_table_keep(&profile->rows, sizeof *rows, kept);
	free(goes);
	return error;
}

static int filter_paths(struct profi_profile *profile)
{
	struct profi_path *paths = profile->paths.items;
	uint32_t count = profile->paths.count, kept = 0;
	struct {
		bool stays;
		uint32_t position;
	} *fates = calloc((size_t)count + 1, sizeof *fates);

	if (!fates)
		return -ENOMEM;
	for (uint32_t i = count; i--;) {
		if (profi_profile_event(profile, paths[i].stage, paths[i].name))
			fates[i].stays = true;
		if (fates[i].stays && paths[i].parent != PROFI_NONE)
			fates[paths[i].parent].stays = true;
	}
	for (uint32_t i = 0; i < count; i++) {
		if (!fates[i].stays) {
			profi_path_free(&paths[i]);
			continue;
		}
		if (paths[i].parent != PROFI_NONE)
			paths[i].parent = fates[paths[i].parent].position;
		fates[i].position = kept;
		paths[kept++] = paths[i];
	}
	if (count)
		profi_table_keep(&profile->paths, sizeof *paths, kept);
	free(fates);
	return 0;
}

/* Those outside events stay only with a whole stage. */
static void filter_spots(struct profi_profile *profile, const struct profi_filter *filter,
			 struct profi_table *table)
{
	struct profi_spot *spots = table->items;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < table->count; i++)
		if (spots[i].event == PROFI_NONE
			    ? !*filter->names && has_stage(profile, filter, spots[i].stage)
			    : profi_profile_event(profile, spots[i].stage, spots[i].event) != NULL)
			spots[kept++] = spots[i];
	if (spots)
		profi_table_keep(table, sizeof *spots, kept);
}

static int note_filter(struct profi_profile *profile, const struct profi_filter *filter,
		       uint32_t all_events)
{
	char *message = NULL;
	size_t size;
	FILE *text = open_memstream(&message, &size);
	int error = -ENOMEM;

	if (!text)
		return error;
	fprintf(text, "only %" PRIu32 " of %" PRIu32 " events are kept, by", count_events(profile),
		all_events);
	for (const char *const *pattern = filter->stages; *pattern; pattern++)
		fprintf(text, " --stage '%s'", *pattern);
	for (const char *const *pattern = filter->names; *pattern; pattern++)
		fprintf(text, " --name '%s'", *pattern);
	if (filter->least_share > 0)
		fprintf(text, " --min-share %g%%", 100 * filter->least_share);
	fprintf(text, "; stages and totals are those of the whole run, and findings are left out");
	if (fclose(text) == 0)
		error = profi_profile_add_problem(profile, "filtered", "", message, 1);
	free(message);
	return error;
}

int profi_filter_apply(struct profi_profile *profile, const struct profi_filter *filter)
{
	uint32_t all_events = count_events(profile);

	if (!*filter->stages && !*filter->names && filter->least_share <= 0)
		return 0;
	if (filter_rows(profile, filter) || filter_paths(profile))
		return -ENOMEM;
	filter_spots(profile, filter, &profile->hot_spots);
	filter_spots(profile, filter, &profile->callers);
	return count_events(profile) || profile->hot_spots.count
		       ? note_filter(profile, filter, all_events)
		       : -ENOENT;
}

int profi_flatten(struct profi_profile *profile)
{
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		profi_path_free(path);
	profi_table_free(&profile->paths);
	profile->sorting.is_flat = true;
	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows) {
		struct profi_path *path;

		if (row->kind != PROFI_ROW_EVENT)
			continue;
		path = profi_profile_path(profile, profi_text(profile, row->stage),
					  profi_text(profile, row->name), PROFI_NONE);
		if (!path)
			return -ENOMEM;
		path->flags = row->flags & ~(PROFI_LACKS_WAIT | PROFI_LACKS_WORK);
		memcpy(path->values, row->values, sizeof path->values);
	}
	return 0;
}
