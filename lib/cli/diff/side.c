/* SPDX-License-Identifier: MIT */
#include "cli/diff/side.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/cli.h"
#include "read/input.h"

struct files {
	char **paths;
	size_t count;
};

static bool lacks_memory(void)
{
	cli_complain("there is no memory for the runs");
	return false;
}

static bool add_file(struct files *files, const char *folder, const char *name)
{
	char **paths = realloc(files->paths, (files->count + 1) * sizeof *paths);
	const char *slash = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";

	if (!paths)
		return lacks_memory();
	files->paths = paths;
	if (asprintf(&paths[files->count], "%s%s%s", folder, slash, name) < 0)
		return lacks_memory();
	files->count++;
	return true;
}

static int is_json(const struct dirent *entry)
{
	const char *dot = strrchr(entry->d_name, '.');

	return entry->d_name[0] != '.' && dot && strcasecmp(dot, ".json") == 0;
}

/* A folder stands for its .json files. Anything else is for the reader to take or to refuse. */
static bool add_input(struct files *files, const char *path)
{
	struct dirent **entries = NULL;
	int count = scandir(path, &entries, is_json, alphasort);
	bool added = count > 0 || add_file(files, "", path);

	for (int i = 0; i < count; i++) {
		added = added && add_file(files, path, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return added;
}

static int keep_run(void *taker, struct profi_profile *run)
{
	struct profi_diff_side *side = taker;

	side->runs[side->count++] = *run;
	*run = (struct profi_profile){0};
	return 0;
}

static bool read_files(struct profi_diff_side *side, const struct files *files)
{
	side->runs = calloc(files->count + 1, sizeof *side->runs);
	if (!side->runs)
		return lacks_memory();
	return profi_inputs_each_run(files->paths, files->count, &cli_read_defaults, keep_run,
				     side);
}

bool cli_diff_side_read(struct profi_diff_side *side, char *const *paths, size_t count)
{
	struct files files = {0};
	bool done = true;

	for (size_t i = 0; done && i < count; i++)
		done = add_input(&files, paths[i]);
	done = done && read_files(side, &files);
	for (size_t i = 0; i < files.count; i++)
		free(files.paths[i]);
	free(files.paths);
	return done;
}

void cli_diff_side_free(struct profi_diff_side *side)
{
	for (size_t i = 0; i < side->count; i++)
		profi_profile_free(&side->runs[i]);
	free(side->runs);
}

static void warn_of_side(const struct profi_diff_side *side)
{
	uint64_t ranks = profi_profile_summary(&side->runs[0]).ranks;
	bool is_unfinished = false, lacks_ranks = false, is_merged = false, is_mixed = false;

	for (size_t i = 0; i < side->count; i++) {
		is_unfinished |= profi_profile_has_problem(&side->runs[i], PROFI_UNFINISHED);
		lacks_ranks |= profi_profile_has_problem(&side->runs[i], PROFI_RANK_MISSING);
		is_merged |= side->runs[i].runs.count > 1;
		is_mixed |= profi_profile_summary(&side->runs[i]).ranks != ranks;
	}
	if (is_unfinished)
		cli_complain("warning: the %s side has an unfinished run, whose figures fall short",
			     side->title);
	if (lacks_ranks)
		cli_complain("warning: the %s side has a run that lacks ranks", side->title);
	if (is_merged)
		cli_complain("warning: the %s side has runs merged into one profile, which count "
			     "as one mean run; give their own files to have the noise measured",
			     side->title);
	if (is_mixed)
		cli_complain("warning: the runs of the %s side differ in their number of ranks",
			     side->title);
}

void cli_diff_sides_warn(const struct profi_diff_side *old, const struct profi_diff_side *new)
{
	struct profi_run before = profi_profile_summary(&old->runs[0]);
	struct profi_run after = profi_profile_summary(&new->runs[0]);

	warn_of_side(old);
	warn_of_side(new);
	if (before.ranks != after.ranks)
		cli_complain("warning: the number of ranks differs: %" PRIu64 " old, %" PRIu64
			     " new",
			     before.ranks, after.ranks);
	else if (before.threads != after.threads)
		cli_complain("warning: the number of threads differs: %" PRIu64 " old, %" PRIu64
			     " new",
			     before.threads, after.threads);
}
