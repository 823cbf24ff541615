/* SPDX-License-Identifier: MIT */
#include "read/live_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "profile/programs.h"
#include "profile/same_rank.h"

static int is_live_file(const struct dirent *entry)
{
	return fnmatch("*.live", entry->d_name, 0) == 0;
}

static int note_unreadable(struct profi_live_job *job, const struct profi_source *source,
			   const char *name, const char *why)
{
	job->unreadable_files++;
	profi_remark(source, "cannot read \"%s\": %s", profi_show(name).text, why);
	return profi_profile_add_problem(&job->profile, "live_failed", name, why, 1);
}

/* There is room for it among the processes. Fails only for want of memory. */
static int read_file(struct profi_live_job *job, const struct profi_source *source,
		     const char *name)
{
	struct profi_live_process *process = &job->processes.items[job->processes.count];
	const char *why;
	char *path;
	int error;

	if (asprintf(&path, "%s/%s", source->path, name) < 0)
		return -ENOMEM;
	error = profi_live_read(path, process, &why);
	free(path);
	if (error)
		return note_unreadable(job, source, name, why);
	if (process->is_forked && !process->profile.rows.count)
		profi_live_process_free(process);
	else
		job->processes.count++;
	return 0;
}

static int read_files(struct profi_live_job *job, const struct profi_source *source)
{
	struct dirent **entries;
	int count = scandir(source->path, &entries, is_live_file, alphasort);
	int error;

	if (count < 0)
		return -errno;
	job->processes.items = calloc((size_t)count + 1, sizeof *job->processes.items);
	error = job->processes.items ? 0 : -ENOMEM;
	for (int i = 0; i < count; i++) {
		if (!error)
			error = read_file(job, source, entries[i]->d_name);
		free(entries[i]);
	}
	free((void *)entries);
	return error;
}

static struct profi_ranges missing_ranks(const struct profi_live_processes *processes)
{
	struct profi_ranges missing = {0};
	uint64_t next = 0, ranks = 0;

	for (size_t i = 0; i < processes->count; i++) {
		const struct profi_live_process *process = &processes->items[i];

		if (process->is_forked)
			continue;
		if (process->rank > next)
			profi_ranges_add(&missing, next, process->rank - 1);
		next = (uint64_t)process->rank + 1;
		ranks = profi_max(ranks, process->ranks);
	}
	if (ranks > next)
		profi_ranges_add(&missing, next, ranks - 1);
	return missing;
}

static uint64_t outside_events_ns(const struct profi_profile *profile)
{
	uint64_t ns = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		if (row->kind == PROFI_ROW_STAGE)
			ns += row->values[PROFI_SELF].count;
	return ns;
}

/*
 * A live file's date is that of its first record, but its time counts from the fork or the last
 * reset. So a parent is taken to have seen its children begin, and a child to have outlived it
 * only by as much as its events prove.
 */
static void date_processes(struct profi_live_process *processes, size_t count)
{
	uint64_t parent_end_ns = 0;

	for (size_t i = 0; i < count; i++) {
		struct profi_run *run = processes[i].profile.runs.items;

		if (processes[i].is_forked)
			continue;
		parent_end_ns = profi_max(processes[i].start_date_ns + run->elapsed_ns,
					  processes->start_date_ns);
		run->start_date_ns = parent_end_ns - run->elapsed_ns;
		run->end_date_ns = parent_end_ns;
	}
	for (size_t i = 0; i < count; i++) {
		struct profi_run *run = processes[i].profile.runs.items;
		uint64_t proven_ns =
			profi_since(run->elapsed_ns, outside_events_ns(&processes[i].profile));

		if (!processes[i].is_forked)
			continue;
		run->start_date_ns = processes[i].start_date_ns;
		run->end_date_ns =
			profi_min(run->start_date_ns + run->elapsed_ns,
				  profi_max(run->start_date_ns + proven_ns, parent_end_ns));
	}
}

static int merge_rank(struct profi_profile *into, struct profi_live_process *processes,
		      size_t count)
{
	const struct profi_profile **parts;
	struct profi_profile rank = {0};
	int error;

	if (count == 1)
		return profi_profile_merge(into, &processes->profile);
	parts = calloc(count, sizeof(void *));
	for (size_t i = 0; parts && i < count; i++)
		parts[i] = &processes[i].profile;
	date_processes(processes, count);
	error = parts ? profi_same_rank_merge(&rank, parts, count) : -ENOMEM;
	/* They are too rough to tell this run from a JSON profile with its id. */
	PROFI_EACH_ITEM (struct profi_run, run, rank.runs)
		run->start_date_ns = run->end_date_ns = 0;
	if (!error)
		error = profi_profile_merge(into, &rank);
	profi_profile_free(&rank);
	free((void *)parts);
	return error;
}

/* The first word of its command. */
static struct profi_phrase path_of_program(const struct profi_live_process *process)
{
	const char *command = profi_profile_find_metadata(&process->profile, "command");

	return profi_phrase_of("%.*s", command ? (int)strcspn(command, " ") : 0,
			       command ? command : "");
}

static int name_programs(const struct profi_live_processes *processes)
{
	const struct profi_phrase first = path_of_program(processes->items);
	bool are_several = false;
	int error = 0;

	for (size_t i = 1; i < processes->count && !are_several; i++)
		are_several = strcmp(path_of_program(&processes->items[i]).text, first.text) != 0;
	for (size_t i = 0; are_several && i < processes->count && !error; i++) {
		struct profi_live_process *process = &processes->items[i];
		const struct profi_phrase path = path_of_program(process);

		error = profi_profile_add_program(
			&process->profile, basename(path.text),
			(uint32_t)profi_hash_bytes(path.text, strlen(path.text)), process->rank);
	}
	return error;
}

static int merge_processes(struct profi_live_job *job)
{
	struct profi_live_process *all = job->processes.items;
	char message[sizeof(struct profi_phrase) + 64];

	/* The choice of the run may have given it an id of its own. */
	for (size_t i = 0; i < job->processes.count; i++)
		if (profi_profile_join_runs(&all[i].profile, all[i].run_id))
			return -ENOMEM;
	if (name_programs(&job->processes))
		return -ENOMEM;
	for (size_t first = 0, end = 0; first < job->processes.count; first = end) {
		while (end < job->processes.count && all[end].rank == all[first].rank)
			end++;
		if (merge_rank(&job->profile, &all[first], end - first))
			return -ENOMEM;
	}
	job->missing_ranks = missing_ranks(&job->processes);
	if (!job->missing_ranks.count)
		return 0;
	PROFI_EACH_ITEM (struct profi_run, run, job->profile.runs)
		run->job_ranks = run->ranks + job->missing_ranks.count;
	(void)snprintf(message, sizeof message, "the folder has no readable file of %s",
		       profi_ranges_text(&job->missing_ranks, "rank").text);
	return profi_profile_add_problem(&job->profile, PROFI_RANK_MISSING, "", message,
					 job->missing_ranks.count);
}

static bool fill(struct profi_live_job *job, const struct profi_source *source)
{
	int error = read_files(job, source);

	if (!error && !job->processes.count) {
		if (!job->unreadable_files)
			profi_remark(source,
				     "it holds no live profile; a job makes one if PROF_LIVE "
				     "names this folder");
		return false;
	}
	if (!error && !profi_choose_run(&job->processes, source))
		return false;
	if (!error)
		error = merge_processes(job);
	if (error)
		profi_remark(source, "%s", strerror(-error));
	return !error;
}

bool profi_live_job_read(struct profi_live_job *job, const struct profi_source *source)
{
	*job = (struct profi_live_job){0};
	if (fill(job, source))
		return true;
	profi_live_job_free(job);
	return false;
}

bool profi_live_job_has_ranks(const struct profi_live_job *job)
{
	return job->missing_ranks.count || job->processes.items[job->processes.count - 1].rank;
}

void profi_live_job_free(struct profi_live_job *job)
{
	for (size_t i = 0; i < job->processes.count; i++)
		profi_live_process_free(&job->processes.items[i]);
	free(job->processes.items);
	profi_profile_free(&job->profile);
	*job = (struct profi_live_job){0};
}
