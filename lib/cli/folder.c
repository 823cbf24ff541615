/* SPDX-License-Identifier: MIT */
#include "cli/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/state/problems.h"

void cli_remark(const struct cli_source *source, const char *format, ...)
{
	char remark[1024];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(remark, sizeof remark, format, arguments);
	va_end(arguments);
	if (!source->is_quiet)
		cli_complain("%s: %s", cli_show(source->folder).text, remark);
}

static int is_live_file(const struct dirent *entry)
{
	return fnmatch("*.live", entry->d_name, 0) == 0;
}

static int note_unreadable(struct cli_job *job, const struct cli_source *source, const char *name,
			   const char *why)
{
	job->unreadable_files++;
	cli_remark(source, "cannot read \"%s\": %s", cli_show(name).text, why);
	return profi_profile_add_problem(&job->profile, "live_failed", name, why, 1);
}

/* There is room for it among the processes. Fails only for want of memory. */
static int read_file(struct cli_job *job, const struct cli_source *source, const char *name)
{
	struct profi_live_process *process = &job->processes.items[job->processes.count];
	const char *why = NULL;
	char *path;
	int error;

	if (asprintf(&path, "%s/%s", source->folder, name) < 0)
		return -ENOMEM;
	error = profi_live_read(path, process, &why);
	free(path);
	if (error)
		return note_unreadable(job, source, name, why ? why : strerror(-error));
	if (process->is_forked && !process->profile.rows.count)
		profi_live_process_free(process);
	else
		job->processes.count++;
	return 0;
}

static int read_files(struct cli_job *job, const struct cli_source *source)
{
	struct dirent **entries;
	int count = scandir(source->folder, &entries, is_live_file, alphasort);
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

static struct cli_numbers missing_ranks(const struct cli_processes *processes)
{
	struct cli_numbers missing = {0};
	uint64_t next = 0, ranks = 0;

	for (size_t i = 0; i < processes->count; i++) {
		const struct profi_live_process *process = &processes->items[i];

		if (process->is_forked)
			continue;
		if (process->rank > next)
			cli_numbers_add(&missing, next, process->rank - 1);
		next = (uint64_t)process->rank + 1;
		ranks = profi_max(ranks, process->ranks);
	}
	if (ranks > next)
		cli_numbers_add(&missing, next, ranks - 1);
	return missing;
}

/* The children of a fork add to their parent's rank, like threads, and are no ranks themselves. */
static int merge_rank(struct profi_profile *into, const struct profi_live_process *processes,
		      size_t count)
{
	struct profi_profile rank = {0};
	int error = 0;

	if (count == 1)
		return profi_profile_merge(into, &processes->profile);
	for (size_t i = 0; i < count && !error; i++)
		error = profi_profile_merge(&rank, &processes[i].profile);
	for (uint32_t i = 0; i < rank.rows.count; i++) {
		struct profi_row *row = (struct profi_row *)rank.rows.items + i;

		if (row->values[PROFI_RANKS].count)
			profi_row_seal_rank(row, processes->rank);
	}
	for (uint32_t i = 0; i < rank.runs.count; i++)
		((struct profi_run *)rank.runs.items)[i].ranks = 1;
	if (!error)
		error = profi_profile_merge(into, &rank);
	profi_profile_free(&rank);
	return error;
}

static int merge_processes(struct cli_job *job)
{
	const struct profi_live_process *all = job->processes.items;
	char message[sizeof(struct cli_text) + 64];

	for (size_t first = 0, end = 0; first < job->processes.count; first = end) {
		while (end < job->processes.count && all[end].rank == all[first].rank)
			end++;
		if (merge_rank(&job->profile, &all[first], end - first))
			return -ENOMEM;
	}
	job->missing_ranks = missing_ranks(&job->processes);
	if (!job->missing_ranks.count)
		return 0;
	(void)snprintf(message, sizeof message, "the folder has no readable file of %s",
		       cli_numbers_text(&job->missing_ranks, "rank").text);
	return profi_profile_add_problem(&job->profile, PROFI_RANK_MISSING, "", message,
					 job->missing_ranks.count);
}

static bool fill(struct cli_job *job, const struct cli_source *source)
{
	int error = read_files(job, source);

	if (!error && !job->processes.count) {
		if (!job->unreadable_files)
			cli_remark(source, "it holds no live profile; a job makes one if PROF_LIVE "
					   "names this folder");
		return false;
	}
	if (!error && !cli_choose_run(&job->processes, source))
		return false;
	if (!error)
		error = merge_processes(job);
	if (error)
		cli_remark(source, "%s", strerror(-error));
	return !error;
}

bool cli_job_read(struct cli_job *job, const struct cli_source *source)
{
	*job = (struct cli_job){0};
	if (fill(job, source))
		return true;
	cli_job_free(job);
	return false;
}

bool cli_job_has_ranks(const struct cli_job *job)
{
	return job->missing_ranks.count || job->processes.items[job->processes.count - 1].rank;
}

void cli_job_free(struct cli_job *job)
{
	for (size_t i = 0; i < job->processes.count; i++)
		profi_live_process_free(&job->processes.items[i]);
	free(job->processes.items);
	profi_profile_free(&job->profile);
	*job = (struct cli_job){0};
}
